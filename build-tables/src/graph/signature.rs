//! What must be the same for two processes to share work, whether they run side by side or one
//! resumes from the other.

use retrotab::any::{self, AnyGame, Code, Identity};

use super::exchange::Exchange;
use crate::BuildError;
use crate::output::program_hash;

/// A hash of each thing that can differ, in the order of [`PARTS`].
pub type Signature = [u64; PARTS.len()];

const PARTS: [&str; 4] = [
    "runs another game, or has other parameters",
    "runs another build of the program",
    "has rules that play differently",
    "was given another task or other options",
];

/// `job` is a hash of what is to be done with the game. The flag says whether the game's code could
/// be hashed.
pub fn of(game: &dyn AnyGame, job: u64) -> Result<(Signature, bool), BuildError> {
    let Identity {
        name,
        parameters,
        scoring,
        has_wide_keys,
        code,
    } = game.identity();
    let identity = any::digest(&(name.as_str(), parameters, scoring, has_wide_keys));
    let (type_name, hash) = match *code {
        Code::Program(type_name) => (type_name, program_hash()),
        Code::Hashed(hash) => ("", Some(hash)),
        Code::Unknown => ("", None),
    };
    let code = any::digest(&(env!("CARGO_PKG_VERSION"), type_name, hash));
    let signature = [identity as u64, code as u64, any::fingerprint(game)?, job];
    Ok((signature, hash.is_some()))
}

/// Processes that ran different games would make a table that is wrong for all of them.
pub fn check_ranks(
    game: &dyn AnyGame,
    job: u64,
    exchange: &dyn Exchange,
) -> Result<(), BuildError> {
    if exchange.rank().count == 1 {
        return Ok(());
    }
    let all = exchange.share(of(game, job)?.0.into())?;
    let all: &[Signature] = all.as_chunks().0;
    for (rank, theirs) in all.iter().enumerate() {
        if let Some(part) = (0..PARTS.len()).find(|&part| theirs[part] != all[0][part]) {
            let difference = PARTS[part];
            return Err(BuildError::RanksDiffer { rank, difference });
        }
    }
    Ok(())
}
