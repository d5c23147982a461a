//! Keeping best moves from going round for ever.
//!
//! A side that is ahead may have a move, such as a pass, that keeps its value and brings the end no
//! nearer. In a table of rounded values that move can look as good as the right one, or better. The
//! bounds tell the two apart, because each step of play costs them a margin. So where such moves
//! can form a loop, the table's step is made fine enough to show the margin.

use super::bounds::{Bounds, Scale};
use super::equations::{Equations, Term};

/// Whether play can stay in a component for ever, by moves that lose at most `slack`. `is_in` has
/// a false for each slot of the tier, before and after.
pub fn can_stall(
    equations: &Equations,
    component: &[u32],
    (bounds, scale): (&[Bounds], Scale),
    slack: i64,
    is_in: &mut [bool],
) -> bool {
    let mut left = component.to_vec();
    left.iter().for_each(|&slot| is_in[slot as usize] = true);
    loop {
        let before = left.len();
        left.retain(|&slot| {
            let (terms, is_throw) = (
                equations.terms_of(slot),
                equations.rows[slot as usize].is_throw,
            );
            let value = |term: &Term| match is_throw {
                true => term.operand.read(bounds)[0],
                false => term.of_move(bounds, scale)[0],
            };
            let can_stay = |moves: &[Term]| {
                let staying = moves.iter().filter(|term| is_in[term.operand.slot()]);
                staying.map(value).max().is_some_and(|staying| {
                    moves
                        .iter()
                        .all(|term| value(term).saturating_sub(slack) <= staying)
                })
            };
            let stays = match is_throw {
                true => terms.split_inclusive(|term| term.number != 0).all(can_stay),
                false => can_stay(terms),
            };
            is_in[slot as usize] = stays;
            stays
        });
        if left.len() == before {
            left.iter().for_each(|&slot| is_in[slot as usize] = false);
            return !left.is_empty();
        }
    }
}
