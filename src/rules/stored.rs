//! Joining rules to their table, and looking a position up in it. Every face of such a table, typed
//! or erased, goes through here.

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

/// The score of a position, from the first player's side. Only a transient one needs `expand`.
#[inline]
pub fn score(
    source: Source<'_>,
    scoring: Scoring,
    node: &Node,
    #[cfg(feature = "alloc")] expand: super::turn::Expand,
) -> Result<i64, Error> {
    if node.kind.has_result() {
        return Ok(scoring.of_result(node.result));
    }
    let tiers = Tiers::of(source)?;
    let stored = |node: &Node| tiers.score(node.tier, node.key);
    let for_mover = match scoring == Scoring::Expected && node.is_transient {
        false => stored(node)?,
        #[cfg(feature = "alloc")]
        true => super::turn::transient_score(node.key, expand, stored)?,
        #[cfg(not(feature = "alloc"))]
        true => return Err(Error::Transient),
    };
    Ok(node.mover.orient(for_mover))
}
