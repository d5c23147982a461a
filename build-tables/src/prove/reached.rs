//! The proof for a game given by its rules. It plays its way to every key, so it takes neither the
//! solver's word for which there are, nor the rules' for which position a key stands for.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use retrotab::any::{Kind, Position};
use retrotab::internal::shards::Tiers;
use retrotab::rules::Summary;
use retrotab::{AnyTable, Encoding, Error};

use super::{VerifyError, prove_position, share_out};
use crate::analysis::{AnalysisError, Listing, Scope};
use crate::progress::Watcher;

pub fn prove(table: &AnyTable<'_>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
    let file = table.file();
    // The movers' losses, draws and wins, and the unfinished positions.
    let totals = [0; 4].map(AtomicU64::new);
    let work = |run: Result<Vec<Position>, VerifyError>| {
        let (run, mut counts) = (run?, [0; 4]);
        for position in &run {
            let score = position
                .node()
                .mover
                .orient(prove_position(table, position)?);
            counts[(1 + score.signum()) as usize] += 1;
            counts[3] += u64::from(position.node().kind != Kind::Finished);
        }
        for (total, count) in totals.iter().zip(counts) {
            total.fetch_add(count, Relaxed);
        }
        Ok(run.len() as u64)
    };
    let scope = Scope {
        only_reachable: true,
        ..Scope::default()
    };
    let mut walk = Listing::new(table, scope).map_err(failure)?;
    let runs = std::iter::from_fn(|| walk.next_run(table).transpose());
    let runs = runs.map(|run| Ok(run.map_err(failure)?.positions(table)?));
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

fn failure(error: AnalysisError) -> VerifyError {
    match error {
        AnalysisError::Table(error) => error.into(),
        AnalysisError::NotEnoughMemory { listed } => VerifyError::NotEnoughMemory { listed },
        refusal => unreachable!("a walk refuses nothing, but says that {refusal}"),
    }
}
