//! The proof for a game given by its rules. It plays its way to every key, so it takes neither the
//! solver's word for which there are, nor the rules' for which position a key stands for.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use retrotab::internal::shards::Tiers;
use retrotab::play::Playable;
use retrotab::rules::{Keyed, Played, Rules, Scoring, Summary};
use retrotab::{Encoding, Error, Table};

use super::{Provable, VerifyError, proved_score, share_out};
use crate::progress::Watcher;
use crate::walk;

impl<R: Rules<Position: Send> + Sync> Provable<Scoring> for Keyed<R> {
    fn prove_all(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        let game = table.game();
        prove(table, table.start(), |at| game.place(at), watcher)
    }
}

impl<R: Rules<Position: Send> + Sync> Provable<Scoring> for Played<R> {
    fn prove_all(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        let game = table.game().keyed();
        prove(table, table.start(), |at| game.place(at.get()), watcher)
    }
}

fn prove<G: Playable<Position: Send> + Sync, Key: Eq + Hash>(
    table: &Table<'_, G>,
    start: G::Position,
    place: impl Fn(G::Position) -> (u64, Key),
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let (game, file) = (table.game(), table.file());
    // The movers' losses, draws and wins, and the unfinished positions.
    let totals = [0; 4].map(AtomicU64::new);
    let work = |run: Result<Vec<G::Position>, VerifyError>| {
        let (run, mut counts) = (run?, [0; 4]);
        for &position in &run {
            let score = game
                .to_move(position)
                .orient(proved_score(table, position)?);
            counts[(1 + score.signum()) as usize] += 1;
            counts[3] += u64::from(game.moves(position).next().is_some());
        }
        for (total, count) in totals.iter().zip(counts) {
            total.fetch_add(count, Relaxed);
        }
        Ok(run.len() as u64)
    };
    let runs = walk::reached(game, start, place);
    share_out(runs, work, [file.positions(); 2], watcher)?;

    let [losses, draws, wins, unfinished] = totals.map(AtomicU64::into_inner);
    let summary = Summary::of(file)?.ok_or(Error::Unsupported)?;
    let stored = match file.encoding() {
        Encoding::Tiny => unfinished,
        _ => Tiers::of(table.source())?.stored_keys()?,
    };
    let counts = [
        ("positions", wins + draws + losses, file.positions()),
        ("unfinished positions", unfinished, stored),
        ("wins", wins, summary.wins),
        ("draws", draws, summary.draws),
        ("losses", losses, summary.losses),
    ];
    match counts.into_iter().find(|count| count.1 != count.2) {
        Some((what, expected, found)) => Err(VerifyError::WrongCount {
            what,
            expected,
            found,
        }),
        None => Ok(()),
    }
}
