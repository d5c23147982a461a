//! The equations of one tier. Each *slot* has bounds, and a *row* that says how they follow from
//! those of other slots. The tier's stored positions have the first slots, in the order of their
//! keys. The other slots are transient positions, or constants for what is known already.

use super::bounds::{self, Bounds, NO_MOVE, Scale};

/// A slot, and whether its mover is the other side.
#[derive(Clone, Copy, Debug)]
pub struct Operand(u32);

impl Operand {
    pub const MOST_SLOTS: usize = 1 << 31;

    #[inline]
    pub fn new(slot: usize, changes_mover: bool) -> Operand {
        Operand((slot as u32) << 1 | u32::from(changes_mover))
    }

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize / 2
    }

    /// Makes it the operand so many slots later.
    #[inline]
    pub fn advance(&mut self, slots: usize) {
        self.0 += 2 * slots as u32;
    }

    /// Its bounds, for the mover of the row that it is in.
    #[inline(always)]
    pub fn read(self, bounds: &[Bounds]) -> Bounds {
        let (both, side) = (&bounds[self.slot()], self.0 as usize % 2);
        [both[side], both[1 - side]]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub operand: Operand,
    /// In a choice, the bits of the move's score. In a throw, a weight as [`bounds::mean`] takes it.
    pub number: u32,
}

impl Term {
    /// The bounds after it, in a choice.
    #[inline(always)]
    pub fn of_move(self, bounds: &[Bounds], scale: Scale) -> Bounds {
        let score = i64::from(self.number.cast_signed()) << scale.0;
        bounds::through(score, self.operand.read(bounds))
    }
}

/// A constant has no terms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    pub first_term: usize,
    pub terms: u32,
    pub is_throw: bool,
}

#[derive(Debug, Default)]
pub struct Equations {
    pub rows: Vec<Row>,
    pub terms: Vec<Term>,
}

impl Equations {
    #[inline(always)]
    pub fn terms_of(&self, slot: u32) -> &[Term] {
        let row = &self.rows[slot as usize];
        &self.terms[row.first_term..][..row.terms as usize]
    }

    /// What a slot's row gives.
    #[inline(always)]
    pub fn evaluate(&self, slot: u32, bounds: &[Bounds], scale: Scale) -> Bounds {
        let terms = self.terms_of(slot).iter();
        if self.rows[slot as usize].is_throw {
            return bounds::mean(terms.map(|term| (term.operand.read(bounds), term.number)));
        }
        let moves = terms.map(|term| term.of_move(bounds, scale));
        moves.fold(NO_MOVE, bounds::better)
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.rows) + size_of_val(&*self.terms)) as u64
    }
}
