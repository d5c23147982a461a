//! Proving a table right. This goes through the public probes and the game's rules, and shares
//! nothing with the kernels.
//!
//! If every finished position has its final score and every other has the best of its moves, then
//! by induction from the end of the game every value is exact.
//!
//! That holds with cycles too, because the score of a win counts its plies. A win in *n* needs a
//! move to a win in *n* - 1, so no loop of wins can support itself. And a true win cannot pass for
//! a draw, by induction on its plies.

mod boards;
mod reached;

use std::ops::{ControlFlow, Range};

use fearless_simd::Level;
use retrotab::internal::Random;
use retrotab::internal::header::SECTIONS_VERSION;
use retrotab::play::Playable;
use retrotab::{Game, Index, Table, tictactoe};

use crate::Progress;
use crate::kernel::dispatch;
use crate::progress::Watcher;
use crate::workers::Workers;
use boards::StoredBoards;

const SLOTS_A_TASK: u64 = 1 << 15;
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
    if file.format_version() == SECTIONS_VERSION && file.game_name() == tictactoe::TicTacToe::NAME {
        return prove_stored_boards(file.as_bytes(), watcher);
    }
    let slots = (0..game.blocks()).map(|block| game.block_len(block)).sum();
    let mut runs = (0..game.blocks()).flat_map(|block| {
        pieces(game.block_len(block), SLOTS_A_TASK).map(move |slots| (block, slots))
    });
    let tasks = std::iter::from_fn(|| {
        let (mut task, mut len) = (Vec::new(), 0);
        while len < SLOTS_A_TASK
            && let Some((block, slots)) = runs.next()
        {
            len += slots.end - slots.start;
            task.push((block, slots));
        }
        (len > 0).then_some((task, len))
    });
    let vectors = Level::new();
    let work = |(task, len): (Vec<(u64, Range<u64>)>, u64)| {
        // For the instructions that count and find bits.
        dispatch!(vectors, _ => {
            for (block, slots) in task {
                prove_slots(table, block, slots)?;
            }
            Ok(len)
        })
    };
    share_out(tasks, work, [slots, file.positions()], watcher)
}

#[inline(always)]
fn prove_slots<G: Game>(
    table: &Table<'_, G>,
    block: u64,
    slots: Range<u64>,
) -> Result<(), VerifyError> {
    for position in table.game().positions_in(block, slots) {
        // An index may have slots for things that are no position, such as a board with two winners.
        if let Ok(position) = table.game().admit(position)
            && follows_from_stored(table, position) != Some(true)
        {
            prove(table, position)?;
        }
    }
    Ok(())
}

/// The quick way to prove a position, where it and its moves are in the directory.
#[inline(always)]
fn follows_from_stored<G: Game>(table: &Table<'_, G>, position: G::Position) -> Option<bool> {
    let (game, found) = (table.game(), table.stored_score(position)?);
    let (mover, mut best) = (game.to_move(position), None);
    for step in game.moves(position) {
        let worth = mover.orient(step.score.wrapping_add(table.stored_score(step.next)?));
        best = Some(worth.max(best.unwrap_or(i64::MIN)));
    }
    Some(found == best.map_or_else(|| game.final_score(position), |best| mover.orient(best)))
}

fn prove_stored_boards(
    bytes: &[u8],
    watcher: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), VerifyError> {
    let table = tictactoe::Table::from_bytes(bytes)?;
    let boards = StoredBoards::of(&table)?;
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
#[inline(never)]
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
