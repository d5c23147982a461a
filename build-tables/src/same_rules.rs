//! Checking that the rules which a table will carry are those that solve it.
//!
//! The usual slip is a module that was compiled before the last edit of the rules. Its table would
//! then answer for another game.

use retrotab::any::{AnyGame, Edge, Expansion, Node, Position};
use retrotab::internal::Random;
use rustc_hash::FxHashSet;

use crate::audit::LONGEST_GAME;
use crate::{BuildError, Fault};

/// The moves of up to so many keys are compared, which is all of a small game.
const WALKED_KEYS: usize = 1 << 19;
/// Random games reach the rest of a large one. They go on for up to so many positions in all.
const PLAYED_POSITIONS: u32 = 1 << 15;
/// Texts take longer than moves, so they are compared at one position in so many.
const POSITIONS_A_TEXT: u32 = 7;
const KEYS_AT_ONCE: usize = 1 << 8;

/// Refuses `carried` unless it plays as `game` does.
pub fn check(game: &dyn AnyGame, carried: &dyn AnyGame) -> Result<(), BuildError> {
    let (pair, start) = (Pair { game, carried }, game.start()?);
    let identity = |it: &dyn AnyGame| {
        let it = it.identity();
        (it.name.to_string(), it.parameters.clone(), it.scoring)
    };
    pair.compare(
        &start,
        "name, parameters and scoring",
        identity(game),
        identity(carried),
    )?;
    // A few games come first, since they find most slips at once.
    pair.play(PLAYED_POSITIONS / 64, 0)?;
    let walked = pair.walk(pair.starts(&start)?)? as u32;
    pair.play(PLAYED_POSITIONS.min(walked), 1)
}

struct Pair<'g> {
    game: &'g dyn AnyGame,
    carried: &'g dyn AnyGame,
}

impl Pair<'_> {
    fn compare<T: PartialEq>(
        &self,
        position: &Position,
        what: &'static str,
        expected: T,
        found: T,
    ) -> Result<(), BuildError> {
        if expected == found {
            return Ok(());
        }
        Err(BuildError::BrokenGame {
            position: self.game.describe(position),
            fault: Fault::OtherModule { what },
        })
    }

    /// Compares the starts, and returns the keys of the first.
    fn starts(&self, start: &Position) -> Result<Vec<u128>, BuildError> {
        let (mut ours, mut theirs) = (self.game.starts(), self.carried.starts());
        let mut keys = vec![start.node().key];
        loop {
            let (expected, found) = (ours.next().transpose()?, theirs.next().transpose()?);
            let place = expected.as_ref().unwrap_or(start);
            self.compare(place, "starts", &expected, &found)?;
            match expected {
                Some(start) if keys.len() < WALKED_KEYS => keys.push(start.node().key),
                Some(_) => {}
                None => return Ok(keys),
            }
        }
    }

    /// Compares the moves of the keys that play reaches, deepest first, and returns their count.
    fn walk(&self, mut waiting: Vec<u128>) -> Result<usize, BuildError> {
        let (mut seen, mut walked) = (FxHashSet::from_iter(waiting.iter().copied()), 0);
        while !waiting.is_empty() && walked < WALKED_KEYS {
            let keys = waiting.split_off(waiting.len().saturating_sub(KEYS_AT_ONCE));
            let (ours, theirs) = (expand(self.game, &keys)?, expand(self.carried, &keys)?);
            for (expected, found) in ours.iter().zip(&theirs) {
                if expected != found {
                    let position = self.game.position(expected.0.key)?;
                    self.compare(&position, "moves or result", expected, found)?;
                }
                let next = expected.1.iter().map(|edge| edge.to.key);
                waiting.extend(next.filter(|&key| seen.insert(key)));
            }
            walked += keys.len();
        }
        Ok(walked)
    }

    /// Plays random games under both rules side by side.
    fn play(&self, positions: u32, seed: u64) -> Result<(), BuildError> {
        let (mut random, mut played) = (Random(seed), 0);
        while played < positions {
            let (mut ours, mut theirs) = (self.game.start()?, self.carried.start()?);
            self.compare(&ours, "start", &ours, &theirs)?;
            for _ in 0..LONGEST_GAME {
                if played % POSITIONS_A_TEXT == 0 && self.game.has_move_names() {
                    self.compare_texts(&ours, &theirs)?;
                }
                played += 1;
                let mut lists = [
                    self.game.successors(&ours)?,
                    self.carried.successors(&theirs)?,
                ];
                let [expected, found] = (lists.each_ref())
                    .map(|list| Vec::from_iter(list.iter().map(|it| (it.score, *it.next.node()))));
                self.compare(&ours, "moves or result", &expected, &found)?;
                if expected.is_empty() {
                    break;
                }
                let chosen = random.below(expected.len() as u64) as usize;
                [ours, theirs] = lists.each_mut().map(|list| list.swap_remove(chosen).next);
            }
        }
        Ok(())
    }

    fn compare_texts(&self, ours: &Position, theirs: &Position) -> Result<(), BuildError> {
        let (game, carried, line) = (self.game, self.carried, self.game.print(ours)?);
        self.compare(ours, "text", &line, &carried.print(theirs)?)?;
        self.compare(
            ours,
            "`parse`",
            game.parse(&line).ok(),
            carried.parse(&line).ok(),
        )?;
        self.compare(
            ours,
            "names of moves",
            game.labels(ours)?,
            carried.labels(theirs)?,
        )?;
        self.compare(
            ours,
            "diagram",
            game.diagram(ours)?,
            carried.diagram(theirs)?,
        )
    }
}

/// The node and the edges of each key.
fn expand(game: &dyn AnyGame, keys: &[u128]) -> Result<Vec<(Node, Vec<Edge>)>, BuildError> {
    let (mut all, mut some) = (Vec::new(), Expansion::default());
    some.looks_ahead = true;
    while all.len() < keys.len() {
        game.expand(&keys[all.len()..], &mut some)?;
        all.extend(some.iter().map(|(node, edges)| (*node, edges.to_vec())));
    }
    Ok(all)
}
