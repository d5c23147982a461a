//! Turning the rules' answers for some keys of a tier into bounds, or into rows of equations.

use std::collections::BTreeMap;

use retrotab::Side;
use retrotab::any::{AnyGame, Expansion, Kind, Node};
use retrotab::internal::{Link, Turn};

use super::bounds::{self, Bounds, LIMIT, NO_MOVE, Scale};
use super::equations::{Equations, Operand, Row, Term};
use super::slots::Slots;
use super::tolerance::Extremes;
use super::{Failure, SolvedTier, broken, turn_error};
use crate::Fault;
use crate::graph::expand::KEYS_A_CALL;

/// What the rows of one tier are made from.
pub(super) struct RowMaker<'m> {
    pub game: &'m dyn AnyGame,
    pub scale: Scale,
    pub higher: &'m BTreeMap<u64, SolvedTier>,
    pub tier: u64,
    /// The slots of the tier's keys, and their count, if it has moves within it.
    pub within: Option<(&'m Slots, usize)>,
}

/// The work of one task. With moves within the tier it has `rows`, and otherwise `bounds`.
#[derive(Default)]
pub struct RowBatch {
    pub movers: Vec<Side>,
    pub bounds: Vec<Bounds>,
    pub rows: Vec<Row>,
    /// Further slots, which the terms number from the end of the tier's stored positions.
    pub further: Vec<(Row, Bounds)>,
    pub terms: Vec<Term>,
    /// Of the finished positions.
    pub results: Extremes,
}

impl RowBatch {
    /// Adds it to what the earlier parts of a tier with so many stored positions gave.
    pub fn append_to(
        self,
        equations: &mut Equations,
        bounds: &mut Vec<Bounds>,
        movers: &mut Vec<Side>,
        stored: usize,
    ) {
        let (earlier_terms, earlier_slots) = (equations.terms.len(), equations.rows.len());
        let moved = |row: Row| Row {
            first_term: earlier_terms + row.first_term,
            ..row
        };
        for (slot, row) in (movers.len()..).zip(self.rows) {
            equations.rows[slot] = moved(row);
        }
        for (row, known) in self.further {
            equations.rows.push(moved(row));
            bounds.push(known);
        }
        equations
            .terms
            .extend(self.terms.into_iter().map(|mut term| {
                if term.operand.slot() >= stored {
                    term.operand.advance(earlier_slots - stored);
                }
                term
            }));
        bounds.extend(self.bounds);
        movers.extend(self.movers);
    }
}

/// Where an end of a turn has its value.
enum End {
    Known(Bounds),
    Slot(usize),
}

/// Memory for one turn at a time, with an item for each place.
#[derive(Default)]
struct Scratch {
    bounds: Vec<Bounds>,
    slots: Vec<usize>,
    uses: Vec<u8>,
}

impl RowMaker<'_> {
    pub fn part(&self, mut keys: &[u128]) -> Result<RowBatch, Failure> {
        let (mut part, mut scratch) = (RowBatch::default(), Scratch::default());
        let (mut expansion, mut turn) = (Expansion::default(), Turn::default());
        let expand = |keys: &[u128], out: &mut Expansion| self.game.expand(keys, out);
        while !keys.is_empty() {
            expand(&keys[..keys.len().min(KEYS_A_CALL)], &mut expansion)?;
            keys = &keys[expansion.nodes.len()..];
            for (node, edges) in expansion.iter() {
                let listed = turn.list(node, edges, &expand).and_then(|()| turn.sort());
                listed.map_err(|error| turn_error(self.game, node.key, error))?;
                part.movers.push(node.mover);
                match self.within {
                    Some((_, stored)) => self.add_rows(&turn, stored, &mut scratch, &mut part)?,
                    None => self.add_bounds(&turn, &mut scratch.bounds, &mut part)?,
                }
            }
        }
        Ok(part)
    }

    /// Works a turn out at once, because all its ends are known.
    fn add_bounds(
        &self,
        turn: &Turn,
        known: &mut Vec<Bounds>,
        part: &mut RowBatch,
    ) -> Result<(), Failure> {
        known.resize(turn.nodes().len(), [0; 2]);
        for (place, end) in turn.ends() {
            if let End::Known(bounds) = self.end(end, part)? {
                known[place] = bounds;
            }
        }
        for place in turn.backward() {
            let (node, links) = (&turn.nodes()[place], turn.links(place));
            self.check(node, links)?;
            let next = |it: &Link| Operand::new(it.to as usize, it.changes_mover).read(known);
            let bounds = match node.kind {
                Kind::Chance => bounds::mean(links.iter().map(|it| (next(it), it.score as u32))),
                Kind::Choice => (links.iter())
                    .map(|it| bounds::through(it.score << self.scale.0, next(it)))
                    .fold(NO_MOVE, bounds::better),
                Kind::Finished | Kind::Goal => self.result(node, part)?,
            };
            if bounds.iter().any(|bound| bound.abs() >= LIMIT) {
                return Err(Failure::Overflow(node.key));
            }
            known[place] = bounds.map(|bound| bounds::strict(bound, 1));
        }
        part.bounds.push(known[0]);
        Ok(())
    }

    /// A choice that only one throw leads to goes into that throw's row, so a usual turn has one.
    fn add_rows(
        &self,
        turn: &Turn,
        stored: usize,
        Scratch { slots, uses, .. }: &mut Scratch,
        part: &mut RowBatch,
    ) -> Result<(), Failure> {
        let nodes = turn.nodes();
        slots.resize(nodes.len(), 0);
        uses.clear();
        uses.resize(nodes.len(), 0);
        for place in turn.backward() {
            let is_throw = nodes[place].kind == Kind::Chance;
            for link in turn.links(place) {
                // Any other use counts double, which rules the merging out.
                let weight = if is_throw && !link.changes_mover {
                    1
                } else {
                    2
                };
                uses[link.to as usize] = uses[link.to as usize].saturating_add(weight);
            }
        }
        let is_merged = |place: usize| {
            let node = &nodes[place];
            (uses[place] == 1 && node.is_transient && node.kind == Kind::Choice)
                && turn.links(place).iter().all(|link| link.score == 0)
        };
        let further = |part: &mut RowBatch, row, bounds| {
            part.further.push((row, bounds));
            stored + part.further.len() - 1
        };

        for (place, end) in turn.ends() {
            slots[place] = match self.end(end, part)? {
                End::Slot(slot) => slot,
                End::Known(bounds) => further(part, Row::default(), bounds),
            };
        }
        for place in turn.backward().filter(|&place| !is_merged(place)) {
            let (node, links, first_term) = (&nodes[place], turn.links(place), part.terms.len());
            self.check(node, links)?;
            let term = |link: &Link, number| Term {
                operand: Operand::new(slots[link.to as usize], link.changes_mover),
                number,
            };
            for link in links {
                let merged = is_merged(link.to as usize).then(|| turn.links(link.to as usize));
                let (last, others) = merged.and_then(<[_]>::split_last).unwrap_or((link, &[]));
                part.terms.extend(others.iter().map(|link| term(link, 0)));
                part.terms.push(term(last, link.score as u32));
            }
            let row = Row {
                first_term,
                terms: (part.terms.len() - first_term) as u32,
                is_throw: node.kind == Kind::Chance,
            };
            match (place, links) {
                (0, []) => return Err(broken(self.game, node.key, Fault::Unsteady).into()),
                (0, _) => part.rows.push(row),
                (_, []) => {
                    let result = self.result(node, part)?;
                    slots[place] = further(part, row, result);
                }
                _ => slots[place] = further(part, row, [0; 2]),
            }
        }
        Ok(())
    }

    /// Checks that each weight fits a `u32`, and that each score fits an `i32` and the scale.
    #[inline]
    fn check(&self, node: &Node, links: &[Link]) -> Result<(), Failure> {
        let numbers = links.iter().map(|link| link.score);
        let (least, most) = numbers.fold((1, 1), |(a, b), it| (it.min(a), it.max(b)));
        let size = most.max(least.saturating_neg());
        let fault = match node.kind {
            Kind::Chance if least < 1 => Fault::BadWeight { weight: least },
            Kind::Chance if most > u32::MAX.into() => Fault::BadWeight { weight: most },
            Kind::Chance => return Ok(()),
            _ if size > i32::MAX.into() => Fault::ScoreTooLargeForDice,
            _ if self.scale.of_integer(size).is_none() => return Err(Failure::Overflow(node.key)),
            _ => return Ok(()),
        };
        Err(broken(self.game, node.key, fault).into())
    }

    #[inline]
    fn end(&self, end: &Node, part: &mut RowBatch) -> Result<End, Failure> {
        let found = match self.within {
            Some((slots, _)) if end.tier == self.tier => slots.get(end.key).map(End::Slot),
            _ => self.higher.get(&end.tier).and_then(|tier| {
                let bounds = tier.bounds_of(end.key)?;
                Some(End::Known(self.scale.of_bounds(bounds, tier.scale)))
            }),
        };
        if let Some(found) = found {
            return Ok(found);
        }
        // Only the unfinished positions are listed.
        match self.game.position(end.key)?.node() {
            node if node.kind == Kind::Finished => self.result(node, part).map(End::Known),
            _ => Err(broken(self.game, end.key, Fault::Unsteady).into()),
        }
    }

    fn result(&self, node: &Node, part: &mut RowBatch) -> Result<Bounds, Failure> {
        let units = self.scale.of_integer(node.result);
        let units = node.mover.orient(units.ok_or(Failure::Overflow(node.key))?);
        (part.results).add(Side::Max, node.result as f64, node.result as f64);
        Ok([units, -units])
    }
}
