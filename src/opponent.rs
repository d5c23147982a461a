//! A player that varies its moves, and can be beaten if it is asked to be.

use core::fmt;
use core::str::FromStr;

use crate::random::Random;
use crate::rules::Scoring;
use crate::table::playable::Playable;
use crate::{Error, GameError, MAX_VALUE, Move, Side, Table, Worth};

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

    /// Its move, or `None` where [`Table::best_move`] has none. Moves that look alike to it are
    /// equally likely. At a throw it throws the dice.
    ///
    /// # Errors
    ///
    /// As for [`Table::value`].
    pub fn choose<G: Playable<Value: Into<Worth>>>(
        &mut self,
        table: &Table<'_, G>,
        position: G::Position,
    ) -> Result<Option<Move<G>>, Error> {
        let mut moves = table.moves(position.clone())?;
        let Some(best) = moves.next() else {
            return Ok(None);
        };
        if best.probability.is_some() {
            return Ok(self.throw(core::iter::once(best).chain(moves)));
        } else if !best.best {
            return Ok(None);
        }
        let range = [best.value, moves.last().unwrap_or(best).value].map(Into::into);
        let (mover, horizon) = (
            table.game().mover(&position),
            self.skill.horizon(&mut self.random),
        );
        let (mut chosen, mut greatest, mut ties) = (None, i64::MIN, 0);
        for each in table.moves(position)? {
            let appeal = match horizon {
                None if each.best => traps(table, mover, &each.next)?,
                None => break,
                Some(horizon) => mover.orient(self.guess(table, &each, mover, horizon, range)),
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

    /// The score that a move seems to have, to one who sees so many plies ahead. `range` has the
    /// values of the best move and the worst.
    fn guess<G: Playable<Value: Into<Worth>>>(
        &mut self,
        table: &Table<'_, G>,
        each: &Move<G>,
        mover: Side,
        horizon: u32,
        [best, worst]: [Worth; 2],
    ) -> i64 {
        match each.value.into() {
            Worth::Win { winner, plies } if plies <= horizon => {
                winner.orient(1 + i64::from(horizon - plies))
            }
            Worth::Sum(sum) => {
                let mut line = table.best_line(each.next.clone());
                let is_far = line.nth(horizon as usize - 1).is_some();
                let spread = best.number().abs_diff(worst.number()).min(MAX_VALUE as u64);
                let doubt = u64::from(is_far) * spread * 4 / u64::from(horizon);
                let error = self.random.below(doubt + 1) as i64 - doubt as i64 / 2;
                sum.saturating_add(mover.orient(error))
            }
            Worth::Expected(mean) => {
                // Dice often leave two moves, and only a doubt wider than their gap can swap them.
                let doubt = (best.real() - worst.real()).abs() * 6.0 / f64::from(horizon);
                Scoring::of_mean(mean + (self.random.fraction() - 0.5) * doubt)
            }
            _ => 0,
        }
    }

    fn throw<G: Playable>(&mut self, outcomes: impl Iterator<Item = Move<G>>) -> Option<Move<G>> {
        let (mut left, mut thrown) = (self.random.fraction(), None);
        for outcome in outcomes {
            left -= outcome.probability?;
            thrown = Some(outcome);
            if left < 0.0 {
                break;
            }
        }
        thrown
    }
}

/// The other side's replies in `next` that change who wins, or by how much.
fn traps<G: Playable<Value: Into<Worth>>>(
    table: &Table<'_, G>,
    mover: Side,
    next: &G::Position,
) -> Result<i64, Error> {
    if table.game().mover(next) == mover || table.game().scoring() == Scoring::Expected {
        return Ok(0);
    }
    let replies = table.moves(next.clone())?;
    let mut results = replies.map(|reply| reply.value.into().number());
    let best = results.next();
    Ok(results.filter(|&result| Some(result) != best).count() as i64)
}
