//! Why a build failed.

use std::path::PathBuf;

use retrotab::internal::MOST_LINKS;
use retrotab::{Encoding, Index, MAX_VALUE, PositionError};

use crate::ByteCount;
use crate::indexed::board::kernel::MOST_CELLS;

/// A failure to solve a game or to write its table. An earlier table at the same path is intact.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum BuildError {
    #[error("cannot write {}: {error}", path.display())]
    Io {
        path: PathBuf,
        error: std::io::Error,
    },
    #[error("another build is writing {}; wait for it, or choose another output", path.display())]
    Busy { path: PathBuf },
    #[error("{} {}; choose another output", path.display(), match unreadable {
        true => "cannot be read, so it may not be a table",
        false => "exists and is not a table",
    })]
    NotATable { path: PathBuf, unreadable: bool },
    #[error("the build was stopped")]
    Stopped,
    #[error("not enough memory: the build needs {} and {} is available", ByteCount(*needed), ByteCount(*available))]
    NotEnoughMemory { needed: u64, available: u64 },
    #[error("not enough memory: the build needs {} and the system refused it", ByteCount(*needed))]
    AllocationFailed { needed: u64 },
    #[error("not enough disk: the table needs at least {} and {} is available", ByteCount(*needed), ByteCount(*available))]
    NotEnoughDisk { needed: u64, available: u64 },
    #[error("a game's name is 1 to 32 printable ASCII characters, found {name:?}")]
    BadName { name: &'static str },
    #[error("the game has no positions")]
    NoPositions,
    #[error("block {block} is in level {level}, but the game has {levels} levels")]
    LevelOutOfRange { block: u64, level: u64, levels: u64 },
    #[error("at position {position}: {fault}")]
    BrokenGame { position: String, fault: Fault },
    #[error(transparent)]
    Position(#[from] PositionError),
    /// A call to an erased game failed, most often with [`retrotab::Error::Rules`].
    #[error(transparent)]
    Game(#[from] retrotab::Error),
    #[error(
        "not enough memory: the game outgrew the {} available, with {found} positions found; it needs room for a byte a position of a tier with cycles, and for the list of its tiers",
        ByteCount(*available)
    )]
    Outgrown { found: u64, available: u64 },
    #[error(
        "tier {tier} has moves within it and {positions} unfinished positions, which is past the limit; give the game more tiers"
    )]
    TierTooLarge { tier: u64, positions: u64 },
    #[error(
        "not enough memory: a game with dice is solved in memory, and at tier {tier}, of {positions} unfinished positions, it outgrew the {} available; more tiers or transient positions would take less",
        ByteCount(*available)
    )]
    DiceOutgrown {
        tier: u64,
        positions: u64,
        available: u64,
    },
    #[error("a game with dice cannot be solved over MPI; build it in one process")]
    DiceOnSeveralMachines,
    #[error(
        "rank {rank} {difference}, unlike rank 0; start the same program with the same arguments on every machine"
    )]
    RanksDiffer {
        rank: usize,
        difference: &'static str,
    },
    #[error("expected a finite tolerance above 0, found {tolerance}")]
    BadTolerance { tolerance: f64 },
    #[error("a tolerance is only for a game with dice; the values of this one are exact")]
    NeedlessTolerance,
    #[error(
        "cannot prove the values to within {tolerance:e}: rounding leaves an error of up to {least:.1e}, most of all at position {position}; ask for a tolerance above that"
    )]
    ToleranceTooFine {
        tolerance: f64,
        least: f64,
        position: String,
    },
    #[error("the build's working files were changed while it ran")]
    WorkChanged,
    #[error("{game} has no `{encoding}` encoding; use `{instead}`")]
    UnsuitedEncoding {
        game: String,
        encoding: Encoding,
        instead: Encoding,
    },
    #[error("a board of more than {MOST_CELLS} cells can be solved only into a `tiny` table")]
    OnlyTiny,
}

impl BuildError {
    /// Whether the same build may get further another time, so that its work is worth keeping.
    pub(crate) fn is_resumable(&self) -> bool {
        matches!(
            self,
            BuildError::Stopped
                | BuildError::Io { .. }
                | BuildError::AllocationFailed { .. }
                | BuildError::NotEnoughDisk { .. }
                | BuildError::Outgrown { .. }
        )
    }
}

/// A way in which an implementation of [`Game`](retrotab::Game) or of
/// [`Rules`](retrotab::rules::Rules) breaks the trait's contract.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Fault {
    #[error("it is the position of {expected:?}, but its index is {found:?}")]
    IndexMismatch { expected: Index, found: Index },
    #[error("a move leads to {next}, whose {index:?} is out of range")]
    IndexOutOfRange { next: String, index: Index },
    #[error("a move goes backward, from level {from} to {next} in level {to}")]
    Backward { next: String, from: u64, to: u64 },
    #[error("a move skips a level, from level {from} to {next} in level {to}")]
    SkipsLevel { next: String, from: u64, to: u64 },
    #[error("the game has a cycle: a move leads to {next}, and play from there leads back here")]
    Cycle { next: String },
    #[error("its value or a score is past the limit of -{MAX_VALUE} to {MAX_VALUE}")]
    ValueTooLarge,
    #[error(
        "the move to {next} keeps the turn, but `small` needs turns that alternate; use `fast`"
    )]
    KeepsTurn { next: String },
    #[error(
        "it and its successor {next} are both in odd blocks, which `small` leaves out; use `fast`"
    )]
    BothLeftOut { next: String },
    #[error("it is the position of key {expected}, but its key is {found}")]
    KeyMismatch { expected: u128, found: u128 },
    #[error("it is in tier {found}, but another position with its key is in tier {expected}")]
    TierMismatch { expected: u64, found: u64 },
    #[error("a move lowers the tier, from {from} to {next} in tier {to}")]
    TierFalls { next: String, from: u64, to: u64 },
    #[error("under `sum` play may not come back to a position, but it {}", cycle(*moves, through))]
    CycleUnderSum { moves: usize, through: Vec<String> },
    #[error("positions with its key differ in their moves, or the rules change from call to call")]
    Unsteady,
    #[error("dice are thrown here, so the scoring must be `expected`")]
    ThrowWithoutDice,
    #[error("it is transient, which only a game with the scoring `expected` may be")]
    TransientWithoutDice,
    #[error("it is transient, and play can come back to it through transient positions alone")]
    TransientCycle,
    #[error("the transient positions that follow it have more than {MOST_LINKS} moves")]
    TurnTooLong,
    #[error("expected a weight from 1 to {}, found {weight}", u32::MAX)]
    BadWeight { weight: i64 },
    #[error(
        "a move's score is past the limit of -{0} to {0} for a game with dice",
        i32::MAX
    )]
    ScoreTooLargeForDice,
    #[error("the sum of the scores has no limit: from here one side can gain for ever")]
    EndlessGain,
    #[error(
        "its value cannot be bounded: best play from here goes round for ever with a sum that has no limit, or it lasts too long to solve"
    )]
    Unsettled,
    #[error("a move scores {score}, but {WHICH_SCORING}")]
    UnstatedScore { score: i64 },
    #[error("its result is {result} and that of {other} is {other_result}, but {WHICH_SCORING}")]
    UnstatedResults {
        result: i64,
        other: String,
        other_result: i64,
    },
    #[error(
        "it shares its key with position {other}, but they are not the same game to their movers: {difference}"
    )]
    SharedKey { other: String, difference: String },
    #[error(
        "it shares its slot with position {other}, but they are not the same game to their movers: {difference}"
    )]
    SharedSlot { other: String, difference: String },
    #[error("two of its moves are named {name}, so nobody could choose between them")]
    SameName { name: String },
    #[error("one of its moves has an empty name")]
    NamelessMove,
    #[error(
        "the module differs from the program's own rules in the {what}; compile it again from the same source"
    )]
    OtherModule { what: &'static str },
}

const WHICH_SCORING: &str = "the rules name no scoring; set it to `sum` if the players play for \
                             points, or to `outcome` if only the winner counts";

/// `through` has the first of the positions on the way.
fn cycle(moves: usize, through: &[String]) -> String {
    let more = if through.len() + 1 < moves {
        ", and more"
    } else {
        ""
    };
    match moves {
        1 => "does so in one move".into(),
        _ => format!(
            "does so in {moves} moves, through {}{more}",
            through.join(", then ")
        ),
    }
}
