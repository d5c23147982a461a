//! Proving a table right. This goes through the reader and the game's rules, and shares
//! nothing with the kernels.
//!
//! If every finished position has its final score and every other has the best of its moves, then
//! by induction from the end of the game every value is exact.
//!
//! That holds with cycles too, because the score of a win counts its plies. A win in *n* needs a
//! move to a win in *n* - 1, so no loop of wins can support itself. And a true win cannot pass for
//! a draw, by induction on its plies.

mod blocks;
mod boards;
mod expected;
mod reached;
mod staircase;

use std::ops::{ControlFlow, Range};

use fearless_simd::Level;
use retrotab::any::{self, AnyIndex, Position};
use retrotab::built_in::BuiltInGame;
use retrotab::internal::block::StoredBlocks;
use retrotab::internal::header;
use retrotab::internal::shards::Tiers;
use retrotab::internal::{BitPatterns, Playable, Random, Recomputed};
use retrotab::rules::Scoring;
use retrotab::{AnyTable, Encoding, Side, Table, Worth, tictactoe};

use crate::audit::LONGEST_GAME;
use crate::context::BuildContext;
use crate::graph::{self, Alone, Exchange, Site};
use crate::output::Spill;
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Progress};
use blocks::Blocks;
use boards::StoredBoards;

const SLOTS_A_TASK: u64 = 1 << 14;
const BLOCKS_A_TASK: u64 = 1 << 7;
const MARKINGS_A_TASK: u64 = 1 << 7;
const SAMPLES_A_TASK: u64 = 1 << 10;
/// The random games of a sample begin at the first so many starts.
const SAMPLED_STARTS: usize = 1 << 16;
const TASKS_A_THREAD: usize = 16;

const LIKELY_CAUSE: &str = "the rules have probably changed since it was built, so build it again";

/// The units of work that a task has proved.
type Share = Result<u64, VerifyError>;

/// Why a table failed [`verify_deep`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum VerifyError {
    #[error(transparent)]
    Table(#[from] retrotab::Error),
    #[error(
        "wrong value at position {position}: the table gives {}, but the rules give {}; {LIKELY_CAUSE}",
        in_words(*found, *mover), in_words(*expected, *mover)
    )]
    WrongValue {
        position: String,
        mover: Side,
        expected: Worth,
        found: Worth,
    },
    #[error(
        "wrong move at position {position}: the table's is not the first of the best; it was probably altered after it was built, so build it again"
    )]
    WrongMove { position: String },
    #[error(
        "wrong value at position {position}: the table has {found} with an error of at most {error:e}, but the rules give {expected}; {LIKELY_CAUSE}"
    )]
    PastTheError {
        position: String,
        expected: f64,
        found: f64,
        error: f64,
    },
    #[error("the bounds that were found for position {position} do not follow from the rules")]
    BoundUnproven { position: String },
    /// The rules break their contract, or the memory or the disk ran out.
    #[error("cannot go through the game: {0}")]
    Unfinished(Box<BuildError>),
    #[error("the proof was stopped")]
    Stopped,
    #[error("the table counts {found} {what}, but the rules give {expected}; {LIKELY_CAUSE}")]
    WrongCount {
        what: &'static str,
        expected: u64,
        found: u64,
    },
    #[error("not enough memory to go through the positions: it ran out after {listed} of them")]
    NotEnoughMemory { listed: u64 },
}

impl From<BuildError> for VerifyError {
    fn from(error: BuildError) -> VerifyError {
        match error {
            BuildError::Stopped => VerifyError::Stopped,
            BuildError::Game(error) => error.into(),
            BuildError::Outgrown { found, .. } => VerifyError::NotEnoughMemory { listed: found },
            error => VerifyError::Unfinished(Box::new(error)),
        }
    }
}

fn in_words(worth: Worth, mover: Side) -> String {
    match worth {
        Worth::Win { winner, plies } => {
            let outcome = if winner == mover { "win" } else { "loss" };
            let unit = if plies == 1 { "ply" } else { "plies" };
            format!("the mover a {outcome} in {plies} {unit}")
        }
        Worth::Draw { .. } => "a draw".into(),
        _ => format!("the value {}", worth.real()),
    }
}

/// Checks every byte against its checksum, and then proves every value from the rules, on all cores.
///
/// The table may be typed, or an [`AnyTable`].
///
/// `watcher` is called on the calling thread as the proof goes on, and can stop it by breaking.
///
/// # Errors
///
/// [`VerifyError::Table`] for damage, [`VerifyError::WrongValue`] or [`VerifyError::WrongMove`] for
/// the first answer that does not follow, and [`VerifyError::Stopped`] if the watcher breaks.
/// For rules, also [`VerifyError::WrongCount`] and [`VerifyError::NotEnoughMemory`].
pub fn verify_deep<G: Playable + Sync>(
    table: &Table<'_, G>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    table.verify()?;
    G::with_erased(table, |table| prove_all(table, None, &Alone, &mut watcher))?
}

/// Proves the values of a table whose checksums hold. For a game from rules, that keeps within a cap
/// on the `memory`, and is shared with the other processes of an `exchange`.
pub(crate) fn prove_all(
    table: &AnyTable<'_>,
    memory: Option<u64>,
    exchange: &dyn Exchange,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let Some(index) = table.index() else {
        let site = Site {
            context: BuildContext {
                workers: &graph::workers(None, memory),
                vectors: Level::new(),
                watcher: &mut |progress| watcher(progress),
            },
            exchange,
            memory,
            spill: Spill::usual(),
            force: false,
            job: any::digest(&table.file().as_bytes()[..header::LEN]) as u64,
        };
        return match table.scoring() {
            Scoring::Expected => expected::prove(table, site),
            _ => reached::prove(table, site),
        };
    };
    // Some tables of the built-in games have a quicker proof of their own.
    match (table.built_in(), table.file().encoding().packed_blocks()) {
        (Ok(&BuiltInGame::TicTacToe(game)), None) => {
            prove_stored_boards(&table.typed(game)?, watcher)
        }
        (Ok(&BuiltInGame::TicTacToe(game)), Some(StoredBlocks::All)) => {
            let typed = table.typed(game)?;
            match Blocks::of_boards(&typed) {
                Some(blocks) => prove_blocks(&typed, blocks, watcher),
                None => prove_index(table, index, watcher),
            }
        }
        (Ok(BuiltInGame::Staircase(game)), Some(StoredBlocks::All)) => {
            let typed = table.typed(game.clone())?;
            prove_blocks(&typed, Blocks::of_staircase(&typed), watcher)
        }
        (Ok(BuiltInGame::Staircase(game)), None) => {
            match staircase::Levels::of(&table.typed(game.clone())?) {
                Some(levels) => levels.prove(watcher),
                None => prove_index(table, index, watcher),
            }
        }
        _ => prove_index(table, index, watcher),
    }
}

/// Compares what a table from rules says of its positions with what a proof has counted.
fn check_counts(
    table: &AnyTable<'_>,
    positions: u64,
    unfinished: u64,
    [wins, draws, losses]: [u64; 3],
) -> Result<(), VerifyError> {
    let (file, summary) = (table.file(), table.by_key()?.summary());
    let stored = match file.encoding() {
        Encoding::Tiny => unfinished,
        _ => Tiers::of(table.source())?.stored_keys()?,
    };
    let counts = [
        ("positions", positions, file.positions()),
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

fn prove_index(
    table: &AnyTable<'_>,
    index: &dyn AnyIndex,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let slots = (0..index.blocks())
        .map(|block| index.block_len(block))
        .sum();
    let tasks = (0..index.blocks()).flat_map(|block| {
        pieces(index.block_len(block), SLOTS_A_TASK).map(move |slots| (block, slots))
    });
    let work = |(block, slots): (u64, Range<u64>)| {
        if let Some(wrong) = index.first_wrong(table.source(), block, slots.clone())? {
            prove_position(table, &wrong)?;
        }
        Ok(slots.end - slots.start)
    };
    share_out(tasks, work, [slots, table.file().positions()], watcher)
}

fn prove_blocks<G: BitPatterns>(
    table: &Table<'_, G>,
    blocks: Blocks<'_, G>,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let game = table.game();
    let work = |numbers| blocks.prove(numbers);
    let sizes = [game.blocks(), table.file().positions()];
    share_out(pieces(game.blocks(), BLOCKS_A_TASK), work, sizes, watcher)
}

fn prove_stored_boards(
    table: &tictactoe::Table<'_>,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let boards = StoredBoards::of(table)?;
    let sizes = [boards.markings(), table.file().positions()];
    let tasks = pieces(boards.markings(), MARKINGS_A_TASK);
    share_out(tasks, |task| boards.prove(task), sizes, watcher)
}

/// A quick part of [`verify_deep`]: proves `count` positions from the values of their moves. Each
/// is drawn from a game of random moves from a start, and the same call draws the same ones.
///
/// With dice, it checks that each value is within twice the error of what its moves give. That
/// catches changed rules, but only [`verify_deep`] proves the error.
///
/// # Errors
///
/// As for [`verify_deep`], but only what is probed is looked at.
pub fn verify_sample<G: Playable + Sync>(
    table: &Table<'_, G>,
    count: u64,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    G::with_erased(table, |table| prove_sample(table, count, &mut watcher))?
}

fn prove_sample(
    table: &AnyTable<'_>,
    count: u64,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let starts = Result::<Vec<_>, _>::from_iter(table.starts().take(SAMPLED_STARTS))?;
    let work = |seeds: Range<u64>| {
        for seed in seeds.clone() {
            let start = &starts[(seed % starts.len() as u64) as usize];
            let position = drawn(table, start, seed)?;
            match table.scoring() {
                Scoring::Expected => expected::check_one_step(table, position)?,
                _ => drop(prove_position(table, &position)?),
            }
        }
        Ok(seeds.end - seeds.start)
    };
    share_out(pieces(count, SAMPLES_A_TASK), work, [count; 2], watcher)
}

/// Any one position of a random game.
fn drawn(table: &AnyTable<'_>, start: &Position, seed: u64) -> Result<Position, VerifyError> {
    let (mut position, mut kept, mut random) = (start.clone(), start.clone(), Random(seed));
    for ply in 1..LONGEST_GAME {
        let mut successors = Vec::from_iter(table.game().steps(&position)?);
        if successors.is_empty() {
            break;
        }
        position = successors
            .swap_remove(random.below(successors.len() as u64) as usize)
            .next;
        if random.below(ply + 1) == 0 {
            kept = position.clone();
        }
    }
    Ok(kept)
}

fn pieces(len: u64, piece_len: u64) -> impl Iterator<Item = Range<u64>> {
    let starts = (0..len).step_by(piece_len as usize);
    starts.map(move |start| start..len.min(start.saturating_add(piece_len)))
}

/// Does the tasks on all cores. They hold so many units of work, which stand for so many positions.
fn share_out<T: Send>(
    tasks: impl Iterator<Item = T>,
    work: impl Fn(T) -> Share + Sync,
    [units, positions]: [u64; 2],
    watcher: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    let mut done = 0;
    Workers::new(None).stream(tasks, TASKS_A_THREAD, work, |proved| {
        done += proved?;
        match watcher(Progress::of_slots(done, units, positions)).is_break() {
            true => Err(VerifyError::Stopped),
            false => Ok(()),
        }
    })
}

/// Checks that a position has its result, or the best of its moves, and that a stored move is the
/// first of the best. Returns its score.
fn prove_position(table: &AnyTable<'_>, position: &Position) -> Result<i64, VerifyError> {
    prove_described(table, position, || table.rules().describe(position))
}

/// The same for an admitted position of a built-in game.
fn prove<G: BitPatterns>(table: &Table<'_, G>, position: G::Position) -> Result<(), VerifyError> {
    prove_described(table, &position, || position.to_string()).map(drop)
}

fn prove_described<G: Playable<Value: Into<Worth>>>(
    table: &Table<'_, G>,
    position: &G::Position,
    describe: impl FnOnce() -> String,
) -> Result<i64, VerifyError> {
    let game = table.game();
    let recomputed = Recomputed::at(game, table.source(), position)?;
    let (expected, found) = (recomputed.expected, recomputed.found);
    if recomputed.holds() {
        return Ok(found);
    }
    Err(match found == expected {
        true => VerifyError::WrongMove {
            position: describe(),
        },
        false => VerifyError::WrongValue {
            position: describe(),
            mover: game.mover(position),
            expected: game.present(position, expected).into(),
            found: game.present(position, found).into(),
        },
    })
}
