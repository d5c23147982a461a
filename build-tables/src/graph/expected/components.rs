//! The strongly connected components of a tier's equations, by Tarjan's method. Only a component
//! with a cycle needs iterating, and only after all those that it leads to are solved.

use super::equations::Equations;

/// The number of a slot that is in a finished component, or is a constant.
const DONE: u32 = u32::MAX;

/// Each component comes after those that it leads to.
pub struct Components {
    slots: Vec<u32>,
    lengths: Vec<u32>,
}

/// A slot on the path of the search.
struct Visit {
    slot: u32,
    terms_followed: u32,
    /// The lowest number that it is known to reach.
    lowest: u32,
}

impl Components {
    /// The most memory that finding them takes for each slot.
    pub const BYTES_A_SLOT: u64 = 4 * 4 + size_of::<Visit>() as u64;

    pub fn of(equations: &Equations) -> Components {
        let (mut slots, mut lengths) = (Vec::new(), Vec::new());
        // A slot's number is its height on the stack, and 0 until it is visited.
        let rows = equations.rows.iter();
        let mut numbers = Vec::from_iter(rows.map(|row| if row.terms == 0 { DONE } else { 0 }));
        let (mut stack, mut path) = (Vec::new(), Vec::<Visit>::new());
        for root in 0..numbers.len() {
            let mut next = (numbers[root] == 0).then_some(root);
            loop {
                if let Some(slot) = next.take() {
                    stack.push(slot as u32);
                    numbers[slot] = stack.len() as u32;
                    path.push(Visit {
                        slot: slot as u32,
                        terms_followed: 0,
                        lowest: numbers[slot],
                    });
                }
                let Some(visit) = path.last_mut() else { break };
                // The search comes back to the term that it left by, and then sees its number.
                for term in &equations.terms_of(visit.slot)[visit.terms_followed as usize..] {
                    match numbers[term.operand.slot()] {
                        0 => {
                            next = Some(term.operand.slot());
                            break;
                        }
                        number => visit.lowest = visit.lowest.min(number),
                    }
                    visit.terms_followed += 1;
                }
                if next.is_some() {
                    continue;
                }
                let (slot, lowest) = (visit.slot as usize, visit.lowest);
                path.pop();
                if lowest < numbers[slot] {
                    numbers[slot] = lowest;
                    continue;
                }
                let component = stack.drain(lowest as usize - 1..).rev();
                lengths.push(component.len() as u32);
                slots.extend(component.inspect(|&slot| numbers[slot as usize] = DONE));
            }
        }
        Components { slots, lengths }
    }

    /// The slots of each, with those that the search came to last in front.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [u32]> {
        let mut rest = &mut self.slots[..];
        (self.lengths.iter()).map_while(move |&len| rest.split_off_mut(..len as usize))
    }
}

pub fn has_cycle(equations: &Equations, component: &[u32]) -> bool {
    let &[slot] = component else { return true };
    let mut terms = equations.terms_of(slot).iter();
    terms.any(|term| term.operand.slot() == slot as usize)
}
