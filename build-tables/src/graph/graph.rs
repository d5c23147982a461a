//! The rules as the solver sees them. This is all that is compiled for each game.

use retrotab::internal::retrieval::mix;
use retrotab::play::Playable;
use retrotab::rules::{Keyed, Rules, Scoring};
use retrotab::{MAX_VALUE, Step};

use super::outbox::Outbox;
use crate::{BuildError, Fault};

const FINGERPRINT_PLIES: u32 = 1 << 12;

/// A key from its words, the low one first.
#[inline(always)]
pub fn wide<const N: usize>(words: [u64; N]) -> u128 {
    let join = |key: u128, &word| key << 64 | u128::from(word);
    words.iter().rev().fold(0, join)
}

#[inline(always)]
pub fn narrow<const N: usize>(key: u128) -> [u64; N] {
    std::array::from_fn(|nth| (key >> (64 * nth)) as u64)
}

/// The words of a *move* in a parcel: the key that it leads to; twice its own position's slot, plus
/// one if it keeps the turn; and under `sum` its score for the mover.
#[inline(always)]
pub const fn move_len(key_len: usize, scoring: Scoring) -> usize {
    key_len + 1 + matches!(scoring, Scoring::Sum) as usize
}

/// The positions that their movers win, draw and lose.
pub type Tally = [u64; 3];

#[inline(always)]
pub fn count(tally: &mut Tally, score: i64) {
    tally[(1 - score.signum()) as usize] += 1;
}

/// Some positions of one shard, with what is known of them.
pub struct Batch<'b, const N: usize> {
    pub tier: u64,
    pub first_slot: usize,
    pub keys: &'b [[u64; N]],
    /// The best score yet, for each position's mover.
    pub scores: &'b mut [i64],
    /// Each position's moves within the tier. It is empty if the tier has none.
    pub open: &'b mut [u32],
}

/// A game whose keys have `N` words.
pub trait Graph<const N: usize>: Sync {
    fn scoring(&self) -> Scoring;

    /// The tier and the key of the start.
    fn start(&self) -> (u64, u128);

    /// Posts the key after each move of the first positions, until the outbox is full. Brings the
    /// unfinished ones to the front. Returns their count, and the tally of the others.
    fn explore(
        &self,
        tier: u64,
        keys: &mut [[u64; N]],
        out: &mut Outbox,
    ) -> Result<(usize, Tally), BuildError>;

    /// Scores the first positions by their moves that end the game, and posts their other moves,
    /// until the outbox is full. Returns their count.
    fn weigh(&self, batch: Batch<'_, N>, out: &mut Outbox) -> Result<usize, BuildError>;

    /// A hash of some random games, which most changes of the rules would change.
    fn fingerprint(&self) -> u64;

    /// A key's position, for a message.
    fn describe(&self, key: u128) -> String;

    fn broken(&self, key: u128, fault: Fault) -> BuildError {
        let position = self.describe(key);
        BuildError::BrokenGame { position, fault }
    }
}

#[derive(Clone, Copy)]
pub enum AnyGraph<'g> {
    Narrow(&'g dyn Graph<1>),
    Wide(&'g dyn Graph<2>),
}

impl<'g> AnyGraph<'g> {
    pub fn of<R: Rules + Sync>(game: &'g Keyed<R>) -> Self {
        if const { size_of::<R::Key>() <= 8 } {
            AnyGraph::Narrow(game)
        } else {
            AnyGraph::Wide(game)
        }
    }

    pub fn fingerprint(self) -> u64 {
        match self {
            AnyGraph::Narrow(graph) => graph.fingerprint(),
            AnyGraph::Wide(graph) => graph.fingerprint(),
        }
    }
}

#[inline(always)]
fn position_of<R: Rules>(rules: &R, key: u128) -> Option<R::Position> {
    Some(rules.position(key.try_into().ok()?))
}

/// Finds the move again, so that the quick path need not keep whole positions.
#[cold]
fn fall<R: Rules>(rules: &R, key: u128, from: u64) -> Fault {
    let moves = position_of(rules, key)
        .into_iter()
        .flat_map(|it| rules.moves(it));
    let mut moves = moves.map(|step| (step.next, rules.tier(step.next)));
    match moves.find(|&(_, to)| to < from) {
        Some((next, to)) => Fault::TierFalls {
            next: format!("{next:?}"),
            from,
            to,
        },
        None => Fault::Unsteady,
    }
}

impl<R: Rules + Sync, const N: usize> Graph<N> for Keyed<R> {
    fn scoring(&self) -> Scoring {
        R::SCORING.in_effect()
    }

    fn start(&self) -> (u64, u128) {
        let start = self.0.start();
        (self.0.tier(start), self.0.key(start).into())
    }

    fn explore(
        &self,
        tier: u64,
        keys: &mut [[u64; N]],
        out: &mut Outbox,
    ) -> Result<(usize, Tally), BuildError> {
        let (rules, mut unfinished, mut tally) = (&self.0, 0, Tally::default());
        for at in 0..keys.len() {
            if out.is_full() {
                break;
            }
            let key = wide(keys[at]);
            let broken = |fault| Err(Graph::<N>::broken(self, key, fault));
            let Some(position) = position_of(rules, key) else {
                return broken(Fault::Unsteady);
            };
            let (expected, found) = (key, rules.key(position).into());
            if found != expected {
                return broken(Fault::KeyMismatch { expected, found });
            }
            let (expected, found) = (tier, rules.tier(position));
            if found != expected {
                return broken(Fault::TierMismatch { expected, found });
            }
            let (mut has_moves, mut lowest) = (false, tier);
            rules.moves(position).for_each(|step| {
                let (to, key) = (rules.tier(step.next), rules.key(step.next).into());
                out.post_by_key(to, key, &narrow::<N>(key));
                (has_moves, lowest) = (true, lowest.min(to));
            });
            if lowest < tier {
                return broken(fall(rules, key, tier));
            }
            if !has_moves {
                let score = self.final_score(position);
                if score.unsigned_abs() > MAX_VALUE as u64 {
                    return broken(Fault::ValueTooLarge);
                }
                count(&mut tally, rules.to_move(position).orient(score));
            }
            keys.swap(unfinished, at);
            unfinished += usize::from(has_moves);
        }
        Ok((unfinished, tally))
    }

    fn weigh(&self, batch: Batch<'_, N>, out: &mut Outbox) -> Result<usize, BuildError> {
        let (rules, mut unknown) = (&self.0, Vec::new());
        for (at, (&key, score)) in batch.keys.iter().zip(batch.scores).enumerate() {
            if out.is_full() {
                return Ok(at);
            }
            let broken = |fault| Err(Graph::<N>::broken(self, wide(key), fault));
            let Some(position) = position_of(rules, wide(key)) else {
                return broken(Fault::Unsteady);
            };
            let (mover, mut best, mut largest) = (rules.to_move(position), i64::MIN, 0);
            unknown.clear();
            let wins_at_once = self.moves(position).any(|Step { score, next, .. }| {
                largest = score.unsigned_abs().max(largest);
                if rules.moves(next).next().is_some() {
                    unknown.push((self.place(next), rules.to_move(next) == mover, score));
                    return false;
                }
                best = best.max(mover.orient(self.score_through(score, self.final_score(next))));
                R::SCORING.in_effect() == Scoring::Outcome && best > 0
            });
            if largest > MAX_VALUE as u64 {
                return broken(Fault::ValueTooLarge);
            }
            *score = best;
            if wins_at_once {
                continue;
            }
            for &((tier, key), keeps_turn, score) in &unknown {
                let key = key.into();
                if tier == batch.tier {
                    let Some(open) = batch.open.get_mut(at) else {
                        return broken(Fault::Unsteady);
                    };
                    *open += 1;
                }
                let origin = 2 * (batch.first_slot + at) + usize::from(keeps_turn);
                let mut words = [0; 4];
                words[..N].copy_from_slice(&narrow::<N>(key));
                (words[N], words[N + 1]) = (origin as u64, mover.orient(score) as u64);
                out.post_by_key(tier, key, &words[..move_len(N, R::SCORING.in_effect())]);
            }
        }
        Ok(batch.keys.len())
    }

    fn fingerprint(&self) -> u64 {
        let (rules, mut hash) = (&self.0, R::SCORING.in_effect() as u64);
        let mut position = rules.start();
        for _ in 0..FINGERPRINT_PLIES {
            let (tier, key) = (
                rules.tier(position),
                narrow::<2>(rules.key(position).into()),
            );
            let steps = Vec::from_iter(self.moves(position));
            let (next, score) = match (hash as u32 as usize).checked_rem(steps.len()) {
                Some(nth) => (steps[nth].next, steps[nth].score),
                None => (rules.start(), self.final_score(position)),
            };
            let facts = [tier, key[0], key[1], steps.len() as u64, score as u64];
            hash = (facts.into_iter().chain([rules.to_move(position) as u64]))
                .fold(hash, |hash, fact| mix(hash ^ fact).wrapping_add(1));
            position = next;
        }
        hash
    }

    #[cold]
    fn describe(&self, key: u128) -> String {
        match position_of(&self.0, key) {
            Some(position) => format!("{position:?}"),
            None => format!("with key {key}"),
        }
    }
}
