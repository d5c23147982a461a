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
mod reached;

use std::ops::{ControlFlow, Range};

use retrotab::internal::Random;
use retrotab::internal::block::StoredBlocks;
use retrotab::play::Playable;
use retrotab::{AnyTable, Game, GridGame, Index, Table, TableFile, tictactoe};

use crate::Progress;
use crate::progress::Watcher;
use crate::workers::Workers;
use blocks::Blocks;
use boards::StoredBoards;

const SLOTS_A_TASK: u64 = 1 << 14;
const BLOCKS_A_TASK: u64 = 1 << 7;
const MARKINGS_A_TASK: u64 = 1 << 7;
const SAMPLES_A_TASK: u64 = 1 << 10;
const TASKS_A_THREAD: usize = 16;
/// Ends a random game that goes round in circles.
const LONGEST_GAME: u64 = 1 << 11;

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
        "wrong value at position {position}: the table has score {found}, but the rules give {expected}; build it again"
    )]
    WrongValue {
        position: String,
        expected: i64,
        found: i64,
    },
    #[error(
        "wrong move at position {position}: the table's is not the first of the best; build it again"
    )]
    WrongMove { position: String },
    #[error("the proof was stopped")]
    Stopped,
    #[error("the table counts {found} {what}, but the rules give {expected}; build it again")]
    WrongCount {
        what: &'static str,
        expected: u64,
        found: u64,
    },
    #[error("not enough memory to go through the positions: it ran out after {listed} of them")]
    NotEnoughMemory { listed: u64 },
}

/// How a kind of game goes through its positions.
pub trait Provable<Kind>: Playable + Sync {
    fn prove_all(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError>;
}

/// Checks every byte against its checksum, and then proves every value from the rules, on all cores.
///
/// The game is a [`Game`], or [`Keyed`](retrotab::rules::Keyed) or [`Played`](retrotab::rules::Played)
/// rules, whose positions are then held in memory a few tiers at a time.
///
/// `watcher` is called on the calling thread as the proof goes on, and can stop it by breaking.
///
/// # Errors
///
/// [`VerifyError::Table`] for damage, [`VerifyError::WrongValue`] or [`VerifyError::WrongMove`] for
/// the first answer that does not follow, and [`VerifyError::Stopped`] if the watcher breaks.
/// For rules, also [`VerifyError::WrongCount`] and [`VerifyError::NotEnoughMemory`].
pub fn verify_deep<G: Provable<<G as Playable>::Kind> + Playable>(
    table: &Table<'_, G>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    table.verify()?;
    G::prove_all(table, &mut watcher)
}

impl<G: Game + Sync> Provable<Index> for G {
    fn prove_all(table: &Table<'_, G>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        prove_index(table, watcher)
    }
}

fn prove_index<G: Game + Sync>(
    table: &Table<'_, G>,
    watcher: &mut Watcher<'_>,
) -> Result<(), VerifyError> {
    let (game, file) = (table.game(), table.file());
    if let Some(proved) = prove_built_in(file.as_bytes(), watcher) {
        return proved;
    }
    let slots = (0..game.blocks()).map(|block| game.block_len(block)).sum();
    let tasks = (0..game.blocks()).flat_map(|block| {
        pieces(game.block_len(block), SLOTS_A_TASK).map(move |slots| (block, slots))
    });
    let work = |(block, slots): (u64, Range<u64>)| {
        let positions = game.positions_in(block, slots.clone());
        // An index may have slots for things that are no position, such as a board with two winners.
        let mut positions = positions.filter_map(|position| game.admit(position).ok());
        positions.try_for_each(|position| prove(table, position))?;
        Ok(slots.end - slots.start)
    };
    share_out(tasks, work, [slots, file.positions()], watcher)
}

/// `None` unless the game and the encoding have a quicker proof of their own.
fn prove_built_in(bytes: &[u8], watcher: &mut Watcher<'_>) -> Option<Result<(), VerifyError>> {
    let table = TableFile::from_bytes(bytes).and_then(AnyTable::new).ok()?;
    Some(match (&table, table.file().encoding().packed_blocks()) {
        (AnyTable::TicTacToe(table), None) => prove_stored_boards(table, watcher),
        (AnyTable::TicTacToe(table), Some(StoredBlocks::All)) => {
            prove_blocks(table, Blocks::of_boards(table)?, watcher)
        }
        (AnyTable::Staircase(table), Some(StoredBlocks::All)) => {
            prove_blocks(table, Blocks::of_staircase(table), watcher)
        }
        _ => return None,
    })
}

fn prove_blocks<G: GridGame>(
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
/// is drawn from a game of random moves from `start`, and the same call draws the same ones.
///
/// # Errors
///
/// As for [`verify_deep`], but only what is probed is looked at.
pub fn verify_sample<G: Playable<Position: Sync> + Sync>(
    table: &Table<'_, G>,
    start: G::Position,
    count: u64,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    let start = table.game().admit(start).map_err(retrotab::Error::from)?;
    let work = |seeds: Range<u64>| {
        let mut positions = seeds.clone().map(|seed| drawn(table.game(), start, seed));
        positions.try_for_each(|position| prove(table, position))?;
        Ok(seeds.end - seeds.start)
    };
    share_out(
        pieces(count, SAMPLES_A_TASK),
        work,
        [count; 2],
        &mut watcher,
    )
}

/// Any one position of a random game.
fn drawn<G: Playable>(game: &G, start: G::Position, seed: u64) -> G::Position {
    let (mut position, mut kept, mut random) = (start, start, Random(seed));
    for ply in 1..LONGEST_GAME {
        let count = game.moves(position).count().max(1) as u64;
        let Some(step) = game.moves(position).nth(random.below(count) as usize) else {
            break;
        };
        position = step.next;
        if random.below(ply + 1) == 0 {
            kept = position;
        }
    }
    kept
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

/// Checks that an admitted position has its final score, or the best of its moves, and that a
/// stored move is the first of the best.
#[inline]
fn prove<G: Playable>(table: &Table<'_, G>, position: G::Position) -> Result<(), VerifyError> {
    proved_score(table, position).map(drop)
}

#[inline(always)]
fn proved_score<G: Playable>(
    table: &Table<'_, G>,
    position: G::Position,
) -> Result<i64, VerifyError> {
    let game = table.game();
    let mover = game.to_move(position);
    let (mut best, mut first_best) = (None, None);
    for step in game.moves(position) {
        let score = game.score_through(step.score, G::look_up(table, step.next)?);
        let worth = Some(mover.orient(score));
        first_best = if worth > best {
            Some(step.action)
        } else {
            first_best
        };
        best = best.max(worth);
    }
    let expected = best.map_or_else(|| game.final_score(position), |best| mover.orient(best));
    let found = table.score(position)?;
    if found != expected {
        let position = format!("{position:?}");
        return Err(VerifyError::WrongValue {
            position,
            expected,
            found,
        });
    }
    if G::stored_best_action(table, position)?.is_some_and(|stored| Some(stored) != first_best) {
        let position = format!("{position:?}");
        return Err(VerifyError::WrongMove { position });
    }
    Ok(found)
}
