//! Joining rules to their table, and looking a position up in it. Every such table, typed or
//! erased, goes through here.

#[cfg(feature = "alloc")]
use {super::expansion::Expansion, super::turn_values::TurnValues, alloc::boxed::Box};

use super::node::Node;
use super::{Scoring, Summary};
use crate::format::shards::{SAMPLE, Tiers};
use crate::table::source::Source;
use crate::{Error, TableFile};

/// Refuses a table that other rules made. `fingerprint` is asked only if the table has one.
pub fn check_rules(
    file: &TableFile<'_>,
    name: &str,
    parameters: impl Iterator<Item = i64>,
    scoring: Scoring,
    fingerprint: impl FnOnce() -> Result<u64, Error>,
) -> Result<(), Error> {
    check_identity(file, name, parameters, scoring)?;
    match Source::unchecked(file).optional_section(SAMPLE)? {
        Some(stored) if stored.verified()? != fingerprint()?.to_le_bytes() => {
            let game = file.header.game;
            Err(Error::ChangedRules { game })
        }
        _ => Ok(()),
    }
}

/// The same for what the rules say of themselves, without playing them.
pub fn check_identity(
    file: &TableFile<'_>,
    name: &str,
    parameters: impl Iterator<Item = i64>,
    scoring: Scoring,
) -> Result<(), Error> {
    let game = file.header.game;
    let summary = Summary::of(file)?.ok_or(Error::NotByKey { game })?;
    if game.as_str() != name || !file.parameters().eq(parameters) {
        return Err(Error::OtherRules { game });
    }
    let is_same = summary.scoring == scoring.in_effect();
    is_same.then_some(()).ok_or(Error::ChangedRules { game })
}

/// Gives scores from the first player's side: that of the position of `key`, and those of its
/// successors. The transient ones among them are all worked out at once, through `expand`.
#[inline]
pub fn scores_near(
    source: Source<'_>,
    scoring: Scoring,
    #[cfg(feature = "alloc")] key: u128,
    #[cfg(feature = "alloc")] expand: impl Fn(&[u128], &mut Expansion) -> Result<(), Error>,
) -> impl FnMut(&Node) -> Result<i64, Error> {
    #[cfg(feature = "alloc")]
    let mut turn = None;
    move |node| {
        if node.kind.has_result() {
            return Ok(scoring.of_result(node.result));
        }
        let stored = |node: &Node| Tiers::of(source)?.score(node.tier, node.key);
        let for_mover = match scoring == Scoring::Expected && node.is_transient {
            false => stored(node)?,
            #[cfg(feature = "alloc")]
            true => match &mut turn {
                Some(known) => known,
                None => turn.insert(Box::new(TurnValues::at(key, &expand, &stored)?)),
            }
            .score(node.key)?,
            #[cfg(not(feature = "alloc"))]
            true => return Err(Error::Transient),
        };
        Ok(node.mover.orient(for_mover))
    }
}
