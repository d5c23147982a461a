//! The proof of the error that a table of expected values states.
//!
//! Rounded values cannot prove themselves: in a game with cycles, errors that are each too small to
//! see can add up to any size. So the solver is asked for fine bounds on every value, and is not
//! trusted. This file checks, with its own arithmetic and straight from the rules, that:
//!
//! - each lower bound is at most what one step of play gives from the lower bounds that follow, and
//!   strictly less if it is above 0;
//! - the same holds for each upper bound, the other way up;
//! - the table's value is within its error of both bounds.
//!
//! By the first, the mover can keep the sum so far plus the lower bound from falling on average. That
//! total even rises at every step where the bound is above 0, so endless play cannot leave a gain
//! outstanding. Hence the mover expects at least the lower bound, and by the second at most the upper.

use retrotab::any::{AnyGame, Edge, Expansion, Kind, Node, Position};
use retrotab::internal::shards::Tiers;
use retrotab::rules::Scoring;
use retrotab::{AnyTable, Encoding};
use rustc_hash::FxHashMap;

use super::{VerifyError, check_counts};
use crate::BuildError;
use crate::graph::expected::{Certificate, Precision};
use crate::graph::{self, Goal, Job, Site};
use crate::output::{Overflow, Writer};

/// The lower and the upper bound on a value for its mover, in the units of a certificate.
type Interval = (i128, i128);

const KEYS_A_TASK: usize = 1 << 8;

/// Checks a value against those that follow it. Each of the two may be out by the table's error.
pub fn check_one_step(table: &AnyTable<'_>, position: Position) -> Result<(), VerifyError> {
    let found = table.value(position.clone())?.real();
    let mut moves = table.moves(position.clone())?;
    let expected = match position.node().kind {
        Kind::Chance => (moves.filter_map(|it| Some(it.probability? * it.value.real()))).sum(),
        _ => moves.next().map_or(found, |best| best.value.real()),
    };
    let error = table.by_key()?.summary().error;
    match (found - expected).abs() <= 2.0 * error {
        true => Ok(()),
        false => Err(VerifyError::PastTheError {
            position: table.rules().describe(&position),
            expected,
            found,
            error,
        }),
    }
}

/// Proves the table of a game with dice.
pub fn prove(table: &AnyTable<'_>, site: Site<'_>) -> Result<(), VerifyError> {
    let (game, error) = (table.rules(), table.by_key()?.summary().error);
    let extra_starts = &Result::<Vec<_>, _>::from_iter(table.added_starts())?;
    let stored = Tiers::of(table.source())?;
    let (step, workers, mut failure) = (stored.step()?, site.context.workers, None);
    let (mut tally, mut unfinished) = ([0; 3], 0);
    let mut add = |counts: [u64; 3]| (0..3).for_each(|nth| tally[nth] += counts[nth]);
    let mut inspect = |certificate: &Certificate<'_>, report: &mut dyn FnMut() -> _| {
        add(certificate.finished);
        unfinished += certificate.keys.len() as u64;
        let work = |keys| check(game, certificate, keys, stored, error);
        workers.stream(certificate.keys.chunks(KEYS_A_TASK), 4, work, |counts| {
            add(counts.map_err(|wrong| {
                failure = Some(wrong);
                BuildError::Stopped
            })?);
            report()
        })
    };
    let (name, mut keys) = (game.identity().name, Overflow::default());
    let job = Job {
        extra_starts,
        tolerance: Some(Precision { step, error }.tolerance_of_proof()),
        keyed: &mut Writer::new(name, [].into_iter(), Encoding::Fast, &mut keys, None),
        goal: Goal::Bounds(&mut inspect),
    };
    let solved = graph::solve(game, job, site);
    let positions = solved.map_err(|error| failure.unwrap_or_else(|| error.into()))?;
    check_counts(table, positions, unfinished, tally)
}

/// Checks the positions of some of a certificate's keys against a table with this `error`. Returns
/// how many of their values are above, at and below 0.
fn check(
    game: &dyn AnyGame,
    certificate: &Certificate<'_>,
    keys: &[u128],
    table: Tiers<'_>,
    error: f64,
) -> Result<[u64; 3], VerifyError> {
    let mut checker = Checker {
        game,
        certificate,
        transient: FxHashMap::default(),
        spare: Vec::new(),
    };
    let (unit, mut counts) = (checker.unit() as f64, [0; 3]);
    for &key in keys {
        let (low, high) = checker.claimed(certificate.tier, key)?;
        let follows = checker.one_step(key)?;
        if low > follows.0 || high < follows.1 {
            return Err(checker.unproven(key));
        }
        let score = table.score(certificate.tier, key)?;
        let (found, low, high) = (
            Scoring::mean_of(score),
            low as f64 / unit,
            high as f64 / unit,
        );
        let rounding = 4.0 * f64::EPSILON * low.abs().max(high.abs());
        if (found - low).max(high - found) + rounding > error {
            let mover = game.position(key)?.node().mover.orient(1) as f64;
            return Err(VerifyError::PastTheError {
                position: game.describe_key(key),
                found: mover * found,
                expected: mover * (low + high) / 2.0,
                error,
            });
        }
        counts[(1 - score.signum()) as usize] += 1;
    }
    Ok(counts)
}

struct Checker<'c> {
    game: &'c dyn AnyGame,
    certificate: &'c Certificate<'c>,
    /// The transient positions of this turn. One that is still being worked out has `None`.
    transient: FxHashMap<u128, Option<Interval>>,
    spare: Vec<Pending>,
}

/// A position, and the intervals of the first of its successors.
#[derive(Default)]
struct Pending {
    expansion: Expansion,
    next: Vec<Interval>,
}

impl Checker<'_> {
    fn unit(&self) -> i128 {
        1 << self.certificate.fraction_bits()
    }

    fn unproven(&self, key: u128) -> VerifyError {
        let position = self.game.describe_key(key);
        VerifyError::BoundUnproven { position }
    }

    fn claimed(&self, tier: u64, key: u128) -> Result<Interval, VerifyError> {
        let bounds = self.certificate.interval(tier, key);
        let (low, high) = bounds.ok_or_else(|| self.unproven(key))?;
        Ok((low.into(), high.into()))
    }

    fn result(&self, node: &Node) -> Interval {
        let result = i128::from(node.mover.orient(1)) * i128::from(node.result) * self.unit();
        (result, result)
    }

    fn expand(&mut self, key: u128) -> Result<Pending, VerifyError> {
        let mut pending = self.spare.pop().unwrap_or_default();
        pending.next.clear();
        pending.expansion.looks_ahead = true;
        self.game.expand(&[key], &mut pending.expansion)?;
        Ok(pending)
    }

    /// What follows for a stored position from the bounds of the next stored ones.
    fn one_step(&mut self, key: u128) -> Result<Interval, VerifyError> {
        self.transient.clear();
        let mut path = vec![self.expand(key)?];
        loop {
            let Pending { expansion, next } = path.last_mut().expect("it ends when this is empty");
            let node = expansion.nodes[0].0;
            let mut unknown = None;
            for Edge { to, .. } in &expansion.edges[next.len()..] {
                let (low, high) = if to.kind == Kind::Finished {
                    self.result(to)
                } else if !to.is_transient {
                    self.claimed(to.tier, to.key)?
                } else if let Some(known) = self.transient.get(&to.key) {
                    known.ok_or_else(|| self.unproven(to.key))?
                } else {
                    unknown = Some(to.key);
                    break;
                };
                next.push(if to.mover == node.mover {
                    (low, high)
                } else {
                    (-high, -low)
                });
            }
            if let Some(key) = unknown {
                self.transient.insert(key, None);
                path.push(self.expand(key)?);
                continue;
            }
            let interval = self.combine(&node, &expansion.edges, next);
            let interval = interval.ok_or_else(|| self.unproven(node.key))?;
            self.spare.extend(path.pop());
            if path.is_empty() {
                return Ok(interval);
            }
            self.transient.insert(node.key, Some(interval));
        }
    }

    /// The widest interval that a position may claim, given those of its successors.
    fn combine(&self, node: &Node, edges: &[Edge], next: &[Interval]) -> Option<Interval> {
        let steps = edges.iter().map(|edge| i128::from(edge.score)).zip(next);
        let (low, high) = if node.kind == Kind::Chance {
            let (mut low, mut high, mut total) = (0, 0, 0);
            for (weight, next) in steps {
                (low, high) = (low + weight * next.0, high + weight * next.1);
                total += weight;
            }
            (
                low.checked_div_euclid(total)?,
                -(-high).checked_div_euclid(total)?,
            )
        } else {
            let unit = i128::from(node.mover.orient(1)) * self.unit();
            let moves = steps.map(|(score, next)| (score * unit + next.0, score * unit + next.1));
            moves.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))?
        };
        // Such a choice only hands a bound on, and the position that it came from has been charged.
        let is_free = node.is_transient && edges.iter().all(|edge| edge.score == 0);
        Some(match is_free {
            true => (low, high),
            false => (low - i128::from(low > 0), high + i128::from(high < 0)),
        })
    }
}
