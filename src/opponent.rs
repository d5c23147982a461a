//! A player that varies its moves, and can be beaten if it is asked to be.

use core::fmt;
use core::str::FromStr;

use crate::play::Playable;
use crate::random::Random;
use crate::{Error, GameError, MAX_VALUE, Move, Table, Worth};

/// How well an [`Opponent`] plays.
///
/// Below `Perfect` it sees only so many plies of best play, a number that it draws afresh for each
/// move. So it misses deep wins and threats before shallow ones. In a game for points it guesses
/// any total that lies farther off, and the farther it sees the better it guesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skill {
    /// It sees at least its own move, and 2 plies on average.
    Easy,
    /// It sees at least 2 plies, and 4 on average.
    Medium,
    /// It sees at least 4 plies, and 11 on average.
    Hard,
    /// It plays a best move, and of those one that leaves the most replies which lose value.
    #[default]
    Perfect,
}

impl Skill {
    /// Every skill, weakest first.
    pub const ALL: &[Skill] = &[Skill::Easy, Skill::Medium, Skill::Hard, Skill::Perfect];

    /// The name that the command's `--level` takes, and that the skill prints as.
    pub fn name(self) -> &'static str {
        match self {
            Skill::Easy => "easy",
            Skill::Medium => "medium",
            Skill::Hard => "hard",
            Skill::Perfect => "perfect",
        }
    }

    /// The plies that it sees this time, unless it sees all.
    fn horizon(self, random: &mut Random) -> Option<u32> {
        let (mut plies, stops_once_in) = match self {
            Skill::Easy => (1, 2),
            Skill::Medium => (2, 3),
            Skill::Hard => (4, 8),
            Skill::Perfect => return None,
        };
        while random.below(stops_once_in) != 0 {
            plies += 1;
        }
        Some(plies)
    }
}

impl fmt::Display for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Skill {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Skill, GameError> {
        let mut all = Skill::ALL.iter().copied();
        let named = all.find(|skill| skill.name().eq_ignore_ascii_case(text));
        named.ok_or(GameError::UnknownSkill)
    }
}

/// Chooses moves from any table. The same seed and the same positions give the same moves.
///
/// ```
/// use retrotab::{Opponent, Skill, tictactoe::Table};
///
/// let table = Table::from_bytes(include_bytes!("../tables/tictactoe-classic.rtab"))?;
/// let mut opponent = Opponent::new(Skill::Perfect, 7);
/// let mut board = table.start();
/// while let Some(chosen) = opponent.choose(&table, board)? {
///     board = chosen.next;
/// }
/// assert_eq!(table.value(board)?.number(), 0);
/// # Ok::<(), retrotab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Opponent {
    skill: Skill,
    random: Random,
}

impl Opponent {
    /// An opponent at the start of the games that `seed` gives.
    pub fn new(skill: Skill, seed: u64) -> Opponent {
        let random = Random(seed);
        Opponent { skill, random }
    }

    /// The seed from which a new opponent of this skill would go on as this one will.
    pub fn seed(&self) -> u64 {
        self.random.0
    }

    /// Its move, or `None` if the game is over. Moves that look alike to it are equally likely.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn choose<G: Playable<Value: Into<Worth>>>(
        &mut self,
        table: &Table<'_, G>,
        position: G::Position,
    ) -> Result<Option<Move<G>>, Error> {
        let (spread, mover) = (spread(table, position)?, table.game().to_move(position));
        let horizon = self.skill.horizon(&mut self.random);
        let (mut chosen, mut greatest, mut ties) = (None, i64::MIN, 0);
        for each in table.moves(position)? {
            let appeal = match (horizon, each.value.into()) {
                (None, _) if each.best => traps(table, position, each.next)?,
                (None, _) => break,
                (Some(horizon), Worth::Win { winner, plies }) if plies <= horizon => {
                    mover.orient(winner.orient(1 + i64::from(horizon - plies)))
                }
                (Some(horizon), Worth::Sum(sum)) => {
                    let is_far = table
                        .best_line(each.next)
                        .nth(horizon as usize - 1)
                        .is_some();
                    let doubt =
                        u64::from(is_far) * spread.min(MAX_VALUE as u64) * 4 / u64::from(horizon);
                    let error = self.random.below(doubt + 1) as i64 - doubt as i64 / 2;
                    mover.orient(sum).saturating_add(error)
                }
                (Some(_), _) => 0,
            };
            if appeal > greatest {
                (greatest, ties) = (appeal, 0);
            }
            if appeal == greatest {
                ties += 1;
                if self.random.below(ties) == 0 {
                    chosen = Some(each);
                }
            }
        }
        Ok(chosen)
    }
}

/// The difference between the results of the best move and the worst.
fn spread<G: Playable<Value: Into<Worth>>>(
    table: &Table<'_, G>,
    position: G::Position,
) -> Result<u64, Error> {
    let mut results = table
        .moves(position)?
        .map(|each| each.value.into().number());
    let best = results.next().unwrap_or(0);
    Ok(results.last().map_or(0, |worst| worst.abs_diff(best)))
}

/// The other side's replies in `next` that change who wins, or by how much.
fn traps<G: Playable<Value: Into<Worth>>>(
    table: &Table<'_, G>,
    position: G::Position,
    next: G::Position,
) -> Result<i64, Error> {
    if table.game().to_move(next) == table.game().to_move(position) {
        return Ok(0);
    }
    let mut results = table.moves(next)?.map(|reply| reply.value.into().number());
    let best = results.next();
    Ok(results.filter(|&result| Some(result) != best).count() as i64)
}
