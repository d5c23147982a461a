//! Checking a user's keys on real positions.
//!
//! The solver sees one position for each key, so it cannot tell when a key leaves something out or
//! claims a false symmetry. This plays the game instead, and holds each position that it reaches
//! against the one that the solver takes for that key.

use std::collections::BTreeMap;

use retrotab::any::{AnyGame, Kind, Position, Successor};
use retrotab::internal::Random;
use retrotab::rules::Scoring;
use rustc_hash::FxHashSet;

use crate::{BuildError, Fault};

/// The moves that are looked at before a game is solved, which finds most slips at once.
const FIRST_MOVES: u64 = 1 << 16;
/// A game with up to so many keys has all its positions checked.
const SMALL_GAME: u64 = 1 << 19;
/// That check gives up after so many moves a key, as it must where positions hold their history.
const MOVES_A_KEY: u64 = 1 << 8;
/// The most moves that either check looks at.
const MOST_MOVES: u64 = 1 << 23;
/// A larger game is sampled with one move for so many keys, which costs about 2% of its build.
const KEYS_A_MOVE: u64 = 64;
/// Interpreted rules get this much less of each of the above.
const INTERPRETED: u64 = 16;
/// Random games start from among so many of the starts.
const STARTS: usize = 1 << 12;
/// A random game is cut off here, in case it goes round in circles.
pub const LONGEST_GAME: u64 = 1 << 11;

pub struct Audit<'g> {
    game: &'g dyn AnyGame,
    extra_starts: &'g [Position],
    scoring: Scoring,
    /// The positions that have been checked.
    checked: u64,
}

/// Checks every distinct position that play reaches against the others with its key, however many
/// there are. A build does this for a small game, and samples a large one.
///
/// # Errors
///
/// [`BuildError::BrokenGame`] shows two positions that share a key but are not the same game.
pub fn audit_keys(game: &dyn AnyGame) -> Result<(), BuildError> {
    Audit::new(game, &[]).walk(u64::MAX).map(drop)
}

/// The moves that a check of every position may look at. A large game has no such check.
pub fn moves_to_walk(keys: u64) -> u64 {
    match keys {
        ..=SMALL_GAME => MOST_MOVES.min(FIRST_MOVES + keys * MOVES_A_KEY),
        _ => 0,
    }
}

/// The moves of the random games that stand in for that check.
pub fn moves_to_sample(keys: u64) -> u64 {
    (keys / KEYS_A_MOVE).clamp(4 * FIRST_MOVES, MOST_MOVES)
}

/// What is wrong with the names of one position's moves.
pub fn name_fault(mut names: Vec<String>) -> Option<Fault> {
    names.sort_unstable();
    let repeated = names.windows(2).find(|pair| pair[0] == pair[1]);
    match names.first()?.is_empty() {
        true => Some(Fault::NamelessMove),
        false => repeated.map(|pair| Fault::SameName {
            name: retrotab::any::printable(&pair[0]),
        }),
    }
}

impl<'g> Audit<'g> {
    pub fn new(game: &'g dyn AnyGame, extra_starts: &'g [Position]) -> Self {
        Audit {
            game,
            extra_starts,
            scoring: game.identity().scoring,
            checked: 0,
        }
    }

    pub fn before_solving(&mut self) -> Result<(), BuildError> {
        if !self.game.decodes_keys() {
            return Ok(());
        }
        self.sample(FIRST_MOVES / self.thrift(), 0)
    }

    /// The rest of the audit, now that the count of keys says how much of it can be afforded.
    pub fn after_solving(&mut self, keys: u64) -> Result<(), BuildError> {
        if !self.game.decodes_keys() {
            return Ok(());
        }
        let thrift = self.thrift();
        match self.walk(moves_to_walk(keys.saturating_mul(thrift)) / thrift)? {
            true => Ok(()),
            false => self.sample(moves_to_sample(keys.saturating_mul(thrift)) / thrift, 1),
        }
    }

    fn thrift(&self) -> u64 {
        if self.game.is_interpreted() {
            INTERPRETED
        } else {
            1
        }
    }

    fn starts(&self) -> impl Iterator<Item = Result<Position, retrotab::Error>> + use<'g> {
        let extra = self.extra_starts.iter().cloned().map(Ok);
        [self.game.start()]
            .into_iter()
            .chain(extra)
            .chain(self.game.starts())
    }

    /// Checks each distinct position, depth first. False if that would take more than so many moves.
    fn walk(&mut self, mut moves: u64) -> Result<bool, BuildError> {
        let (game, mut seen, mut waiting) = (self.game, FxHashSet::default(), Vec::new());
        for start in self.starts() {
            waiting.push(start?);
            while let Some(position) = waiting.pop() {
                let Some(left) = moves.checked_sub(1) else {
                    return Ok(false);
                };
                moves = left;
                if seen.try_reserve(1).is_err() {
                    let needed = 2 * (seen.len() * size_of::<u128>()) as u64;
                    return Err(BuildError::AllocationFailed { needed });
                }
                if seen.insert(game.digest(&position)?) {
                    waiting.extend(self.check(&position)?.into_iter().map(|it| it.next));
                }
            }
        }
        Ok(true)
    }

    /// Checks the positions of random games, until so many moves have been looked at.
    fn sample(&mut self, mut moves: u64, seed: u64) -> Result<(), BuildError> {
        let (mut random, mut starts) = (Random(seed), Vec::new());
        // Each start that is looked at is as likely to be kept as any other.
        for (start, nth) in self.starts().zip(1..=moves) {
            match random.below(nth) as usize {
                _ if starts.len() < STARTS => starts.push(start?),
                place @ ..STARTS => starts[place] = start?,
                _ => {}
            }
        }
        while moves > 0 {
            let mut position = starts[random.below(starts.len() as u64) as usize].clone();
            for _ in 0..LONGEST_GAME {
                let mut successors = self.check(&position)?;
                moves = moves.saturating_sub(1 + successors.len() as u64);
                // Games that go on reach the late positions. The finished ones have been checked.
                successors.retain(|it| it.next.node().kind != Kind::Finished);
                if successors.is_empty() || moves == 0 {
                    break;
                }
                let chosen = random.below(successors.len() as u64);
                position = successors.swap_remove(chosen as usize).next;
            }
        }
        Ok(())
    }

    /// Checks one position, and returns its successors.
    fn check(&mut self, position: &Position) -> Result<Vec<Successor>, BuildError> {
        let successors = self.game.successors(position)?;
        // A wrong result is better shown where it is than at the move that leads to it.
        for finished in successors
            .iter()
            .filter(|it| it.next.node().kind.has_result())
        {
            self.twin_of(&finished.next)?;
        }
        if let Some(twin) = self.twin_of(position)? {
            let theirs = self.game.successors(&twin)?;
            self.compare_moves((position, &successors), (&twin, &theirs))?;
        }
        // Names take long to print, and a clash is seldom rare.
        if self.game.has_move_names()
            && (self.checked < FIRST_MOVES || self.checked.is_multiple_of(16))
        {
            self.check_names(position)?;
        }
        self.checked += 1;
        Ok(successors)
    }

    /// The position that the solver takes for this one, if that is another. It must end the same.
    fn twin_of(&self, position: &Position) -> Result<Option<Position>, BuildError> {
        let (game, node) = (self.game, position.node());
        let twin = game.position(node.key)?;
        let other = twin.node();
        if other.key != node.key {
            let (expected, found) = (node.key, other.key);
            return Err(self.broken(&twin, Fault::KeyMismatch { expected, found }));
        } else if other.tier != node.tier {
            let (expected, found) = (node.tier, other.tier);
            return Err(self.broken(&twin, Fault::TierMismatch { expected, found }));
        }
        let for_mover = [node, other].map(|it| it.mover.orient(it.result));
        let difference = if node.kind != other.kind {
            format!(
                "the first {}, and the second {}",
                fate(node.kind),
                fate(other.kind)
            )
        } else if node.is_transient != other.is_transient {
            "only one of them is transient".into()
        } else if self.scoring.of_result(for_mover[0]) != self.scoring.of_result(for_mover[1]) {
            format!(
                "their results are {} and {}, which for their movers are {} and {}; a result must \
                 be given from the first player's side",
                node.result, other.result, for_mover[0], for_mover[1]
            )
        } else {
            return Ok((game.digest(&twin)? != game.digest(position)?).then_some(twin));
        };
        Err(self.not_the_same(position, &twin, difference))
    }

    fn compare_moves(
        &self,
        first: (&Position, &[Successor]),
        second: (&Position, &[Successor]),
    ) -> Result<(), BuildError> {
        let (ours, theirs) = (self.edges(first), self.edges(second));
        for ((from, successors), edges, others, names) in [
            (first, &ours, &theirs, ["first", "second"]),
            (second, &theirs, &ours, ["second", "first"]),
        ] {
            let is_unmatched = |(edge, like): &(&Edge, &Like)| {
                others
                    .get(*edge)
                    .is_none_or(|other| (other.share - like.share).abs() > 1e-12)
            };
            let Some((_, &Like { nth, .. })) = edges.iter().find(is_unmatched) else {
                continue;
            };
            let name = self
                .game
                .move_names(from)?
                .into_iter()
                .nth(nth)
                .unwrap_or_default();
            let next = self.game.describe(&successors[nth].next);
            let difference = format!(
                "the {} has the move {name}, to {next}, and no move of the {} reaches that key with \
                 the same turn, score and result",
                names[0], names[1]
            );
            return Err(self.not_the_same(first.0, second.0, difference));
        }
        Ok(())
    }

    /// A position's moves, with those that are alike taken together.
    fn edges(&self, (from, successors): (&Position, &[Successor])) -> BTreeMap<Edge, Like> {
        let (node, mut edges) = (from.node(), BTreeMap::new());
        let total: f64 = successors.iter().map(|it| it.score as f64).sum();
        for (nth, Successor { score, next }) in successors.iter().enumerate() {
            let (score, share) = match node.kind {
                Kind::Chance => (0, *score as f64 / total),
                _ => (*score, 0.0),
            };
            let edge = node.edge_to(self.scoring, score, next.node());
            edges.entry(edge).or_insert(Like { nth, share: 0.0 }).share += share;
        }
        edges
    }

    fn check_names(&self, position: &Position) -> Result<(), BuildError> {
        let fault = name_fault(self.game.move_names(position)?);
        fault.map_or(Ok(()), |fault| Err(self.broken(position, fault)))
    }

    fn not_the_same(&self, first: &Position, second: &Position, difference: String) -> BuildError {
        let other = self.game.describe(second);
        self.broken(first, Fault::SharedKey { other, difference })
    }

    fn broken(&self, position: &Position, fault: Fault) -> BuildError {
        let position = self.game.describe(position);
        BuildError::BrokenGame { position, fault }
    }
}

/// What must be the same for two moves to be alike.
type Edge = [u64; 6];

/// Some moves that are alike.
struct Like {
    /// The place of the first among its position's successors.
    nth: usize,
    /// How likely they are together, if they are outcomes of a throw.
    share: f64,
}

fn fate(kind: Kind) -> &'static str {
    match kind {
        Kind::Choice => "has moves",
        Kind::Chance => "has a throw",
        Kind::Finished => "is finished",
        Kind::Goal => "is a goal",
    }
}
