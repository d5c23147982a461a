//! Exact values of small games, with no iteration: every pair of strategies is tried, and the
//! Markov chain of each pair is solved by elimination in rational numbers.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

use retrotab::Side;

use super::network::{Network, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(i128, i128);

const ZERO: Ratio = Ratio(0, 1);

impl Ratio {
    fn new(top: i128, bottom: i128) -> Ratio {
        let (mut a, mut b) = (top.abs(), bottom.abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Ratio(top / a * bottom.signum(), bottom.abs() / a)
    }

    pub fn real(self) -> f64 {
        self.0 as f64 / self.1 as f64
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident: |$a:ident, $b:ident| $top:expr, $bottom:expr;)*) => {$(
        impl $name for Ratio {
            type Output = Ratio;

            fn $method(self, $b: Ratio) -> Ratio {
                let $a = self;
                Ratio::new($top, $bottom)
            }
        }
    )*};
}

arithmetic! {
    Add add: |a, b| a.0 * b.1 + b.0 * a.1, a.1 * b.1;
    Sub sub: |a, b| a.0 * b.1 - b.0 * a.1, a.1 * b.1;
    Mul mul: |a, b| a.0 * b.0, a.1 * b.1;
    Div div: |a, b| a.0 * b.1, a.1 * b.0;
}

impl Ord for Ratio {
    fn cmp(&self, other: &Ratio) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Ratio) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An expected sum, from the first player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Total {
    FallsForEver,
    Finite(Ratio),
    RisesForEver,
}

/// Where play goes from each spot and how likely that is, with what the spot adds.
struct Chain {
    odds: Vec<Vec<Ratio>>,
    gains: Vec<Ratio>,
}

impl Chain {
    fn of(network: &Network, strategy: &[usize]) -> Chain {
        let len = network.spots.len();
        let (mut odds, mut gains) = (vec![vec![ZERO; len]; len], vec![ZERO; len]);
        for (at, spot) in network.spots.iter().enumerate() {
            let total: i64 = spot.ways.iter().map(|way| way.0).sum();
            if spot.ways.is_empty() {
                gains[at] = Ratio(spot.result.into(), 1);
            } else if spot.is_throw {
                for &(weight, to) in &spot.ways {
                    odds[at][to] = odds[at][to] + Ratio::new(weight.into(), total.into());
                }
            } else {
                let (score, to) = spot.ways[strategy[at]];
                (gains[at], odds[at][to]) = (Ratio(score.into(), 1), Ratio(1, 1));
            }
        }
        Chain { odds, gains }
    }

    /// The expected sum from each spot until play arrives at one where it `stops`.
    fn sums(&self, stops: impl Fn(usize) -> bool) -> Vec<Ratio> {
        let len = self.gains.len();
        let row = |at: usize| {
            let odds = |to| if stops(to) { ZERO } else { self.odds[at][to] };
            let left = (0..len).map(|to| Ratio((to == at).into(), 1) - odds(to));
            Vec::from_iter(left.chain([self.gains[at]]))
        };
        let mut rows = Vec::from_iter((0..len).map(row));
        for at in 0..len {
            let pivot = Vec::from_iter(rows[at].iter().map(|&it| it / rows[at][at]));
            for row in rows.iter_mut().filter(|row| row[at] != ZERO) {
                let factor = row[at];
                (row.iter_mut().zip(&pivot)).for_each(|(it, &by)| *it = *it - factor * by);
            }
            rows[at] = pivot;
        }
        rows.iter().map(|row| row[len]).collect()
    }

    /// `None` if some sum swings for ever, or can both rise and fall for ever.
    fn totals(&self) -> Option<Vec<Total>> {
        let spots = 0..self.gains.len();
        let step = |odds: &Vec<Ratio>| Vec::from_iter(odds.iter().map(|&it| it != ZERO));
        let mut leads = Vec::from_iter(self.odds.iter().map(step));
        for via in spots.clone() {
            for (from, to) in spots
                .clone()
                .flat_map(|a| spots.clone().map(move |b| (a, b)))
            {
                leads[from][to] |= leads[from][via] && leads[via][to];
            }
        }
        let reached = |from: usize| Vec::from_iter(spots.clone().filter(|&to| leads[from][to]));
        // A root is the first spot of a set that play never leaves.
        let is_root = |at: usize| {
            reached(at).first() == Some(&at) && reached(at).iter().all(|&to| leads[to][at])
        };
        let is_root = Vec::from_iter(spots.clone().map(is_root));
        let sums = self.sums(|at| is_root[at]);
        let total = |from: usize| {
            let roots = Vec::from_iter(reached(from).into_iter().filter(|&at| is_root[at]));
            let has_scores = |root| reached(root).iter().any(|&at| self.gains[at] != ZERO);
            let laps = roots.into_iter().filter(|&root| has_scores(root));
            let laps = Vec::from_iter(laps.map(|root| sums[root]));
            if laps.is_empty() {
                Some(Total::Finite(sums[from]))
            } else if laps.iter().all(|&lap| lap > ZERO) {
                Some(Total::RisesForEver)
            } else {
                (laps.iter().all(|&lap| lap < ZERO)).then_some(Total::FallsForEver)
            }
        };
        spots.clone().map(total).collect()
    }
}

/// Each way to change `base` at the spots where `side` chooses.
fn strategies(network: &Network, side: Side, base: &[usize]) -> Vec<Vec<usize>> {
    let mut all = vec![base.to_vec()];
    let chooses = |spot: &Spot| !spot.is_throw && spot.mover == side && !spot.ways.is_empty();
    for (at, spot) in network.spots.iter().enumerate().filter(|it| chooses(it.1)) {
        let vary = |strategy: Vec<usize>| {
            (0..spot.ways.len())
                .map(move |way| [&strategy[..at], &[way], &strategy[at + 1..]].concat())
        };
        all = all.into_iter().flat_map(vary).collect();
    }
    all
}

/// What is best for `side` at each spot, among some lists of totals.
fn best(side: Side, lists: impl Iterator<Item = Option<Vec<Total>>>) -> Option<Vec<Total>> {
    let pick = if side == Side::Max {
        Total::max
    } else {
        Total::min
    };
    let better = |a: Vec<Total>, b| a.into_iter().zip(b).map(|(a, b)| pick(a, b)).collect();
    lists
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .reduce(better)
}

/// The totals when `side` keeps to `strategy`, and the other side answers as well as it can.
pub fn against_best(network: &Network, side: Side, strategy: &[usize]) -> Option<Vec<Total>> {
    let answers = strategies(network, !side, strategy).into_iter();
    best(!side, answers.map(|it| Chain::of(network, &it).totals()))
}

/// The value of each spot, if it is the same whichever side has to show its strategy first.
pub fn values(network: &Network) -> Option<Vec<Total>> {
    let [max, min] = [Side::Max, Side::Min].map(|side| {
        let own = strategies(network, side, &vec![0; network.spots.len()]).into_iter();
        best(side, own.map(|it| against_best(network, side, &it)))
    });
    max.filter(|max| Some(max) == min.as_ref())
}
