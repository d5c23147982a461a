//! A game with dice that is given as a list of its positions.

use retrotab::internal::Random;
use retrotab::rules::{Chance, Rules, Scoring};
use retrotab::{Side, Step};

#[derive(Clone, Debug)]
pub struct Spot {
    pub mover: Side,
    pub is_throw: bool,
    pub is_transient: bool,
    pub tier: u64,
    pub result: i64,
    /// Each move's score or each outcome's weight, and the spot that it leads to.
    pub ways: Vec<(i64, usize)>,
}

pub fn choice(mover: Side, ways: &[(i64, usize)]) -> Spot {
    Spot {
        mover,
        is_throw: false,
        is_transient: false,
        tier: 0,
        result: 0,
        ways: ways.to_vec(),
    }
}

pub fn throw(ways: &[(i64, usize)]) -> Spot {
    Spot {
        is_throw: true,
        ..choice(Side::Max, ways)
    }
}

pub fn end(result: i64) -> Spot {
    Spot {
        result,
        ..choice(Side::Max, &[])
    }
}

pub fn transient(spot: Spot) -> Spot {
    Spot {
        is_transient: true,
        ..spot
    }
}

/// Every spot is a start.
#[derive(Clone, Debug)]
pub struct Network {
    pub spots: Vec<Spot>,
}

impl Network {
    pub fn of(spots: impl IntoIterator<Item = Spot>) -> Network {
        let spots = spots.into_iter().collect();
        Network { spots }
    }

    /// Up to nine spots with any cycles. One move in `scored_in` has a score.
    pub fn random(seed: u64, scored_in: u64) -> Network {
        let mut random = Random(seed);
        let mut below = |bound: u64| random.below(bound) as usize;
        let (len, players, tiers) = (4 + below(6), 1 + below(4).min(1), 1 + below(4) / 2 * 2);
        let mut spots = Vec::from_iter((0..len).map(|at| Spot {
            mover: [Side::Max, Side::Min][below(players as u64)],
            is_throw: below(5) < 2,
            is_transient: below(4) == 0,
            tier: (at * tiers / len) as u64,
            ..end(below(13) as i64 - 6)
        }));
        for at in 0..len - 2 {
            let may_follow = |&to: &usize| {
                let is_cycle = to <= at && spots[to].is_transient && spots[at].is_transient;
                spots[to].tier >= spots[at].tier && !is_cycle
            };
            let next = Vec::from_iter((0..len).filter(may_follow));
            for _ in 0..1 + below(5).div_ceil(2) {
                let number = match spots[at].is_throw {
                    true => 1 + below(5) as i64,
                    false if below(scored_in) == 0 => below(9) as i64 - 4,
                    false => 0,
                };
                spots[at]
                    .ways
                    .push((number, next[below(next.len() as u64)]));
            }
        }
        Network { spots }
    }

    fn ways(&self, at: usize, is_throw: bool) -> impl Iterator<Item = (usize, &(i64, usize))> {
        let spot = &self.spots[at];
        spot.ways
            .iter()
            .enumerate()
            .filter(move |_| spot.is_throw == is_throw)
    }
}

impl Rules for Network {
    type Position = usize;
    type Action = usize;
    type Key = u32;

    const NAME: &'static str = "network";
    const SCORING: Scoring = Scoring::Expected;

    fn start(&self) -> usize {
        0
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        0..self.spots.len()
    }

    fn to_move(&self, at: usize) -> Side {
        self.spots[at].mover
    }

    fn moves(&self, at: usize) -> impl Iterator<Item = Step<usize, usize>> {
        (self.ways(at, false)).map(|(action, &(score, next))| Step {
            action,
            score,
            next,
        })
    }

    fn chances(&self, at: usize) -> impl Iterator<Item = Chance<usize, usize>> {
        self.ways(at, true).map(|(action, &(weight, next))| Chance {
            action,
            weight: weight as u32,
            next,
        })
    }

    fn result(&self, at: usize) -> i64 {
        self.spots[at].result
    }

    fn key(&self, at: usize) -> u32 {
        at as u32
    }

    fn position(&self, key: u32) -> usize {
        key as usize
    }

    fn tier(&self, at: usize) -> u64 {
        self.spots[at].tier
    }

    fn is_transient(&self, at: usize) -> bool {
        self.spots[at].is_transient
    }
}
