//! Lists the markings of the inner cells, grouped into orbits, and the moves between them.

use std::ops::Range;

use retrotab::internal::boards::symmetry::{MAX_IMAGES, Symmetries};
use retrotab::internal::boards::{MAX_INNER, Sides, halves, sides};
use retrotab::internal::{places, subsets};
use rustc_hash::FxHashMap;

const _: () = assert!(
    3_u32.pow(MAX_INNER) <= 1 << u16::BITS,
    "a move holds an orbit's number"
);

/// A move from each image of one orbit to an image of another.
#[derive(Clone, Copy)]
pub struct Move {
    pub orbit: u16,
    /// The image of that orbit which the first image leads to.
    pub image: u16,
}

/// The orbits that have a given number of marks of each side.
#[derive(Clone, Default)]
pub struct Ply {
    pub orbits: Range<usize>,
    /// For the starter and for the other side: a move for each empty cell of each orbit.
    pub moves: [Vec<Move>; 2],
}

pub struct Inner {
    pub cells: u32,
    /// The images of each orbit, in the order of the starter's lead in marks.
    pub orbits: Vec<[Sides; MAX_IMAGES]>,
    /// A bit for each image of an orbit that differs from those before it.
    pub distinct: Vec<u8>,
    /// Indexed by the number of the starter's marks, and then by the other side's.
    plies: Vec<Vec<Ply>>,
    /// The first orbit of each lead in ascending order, followed by the number of orbits.
    lead_starts: Vec<usize>,
}

impl Inner {
    pub fn new(cells: u32, symmetries: &Symmetries) -> Inner {
        let lead = |marks| {
            let [first, second] = halves(marks).map(u32::count_ones);
            (cells.count_ones() + first - second) as usize
        };
        let markings = subsets(cells)
            .flat_map(|first| subsets(cells ^ first).map(move |second| sides(first, second)));
        let mut firsts: Vec<_> = markings
            .filter(|&marks| symmetries.least(marks, 0) == marks)
            .collect();
        firsts.sort_by_key(|&marks| (lead(marks), marks.count_ones()));
        let orbits: Vec<_> = firsts
            .iter()
            .map(|&marks| symmetries.images(marks))
            .collect();

        let (mut found, mut distinct) = (FxHashMap::default(), vec![0; orbits.len()]);
        for (orbit, images) in (0..).zip(&orbits) {
            for (image, &marks) in (0..).zip(images) {
                found.entry(marks).or_insert_with(|| {
                    distinct[usize::from(orbit)] |= 1 << image;
                    Move { orbit, image }
                });
            }
        }
        let most = cells.count_ones() as usize;
        let mut plies = vec![vec![Ply::default(); most + 1]; most + 1];
        for (orbit, &marks) in firsts.iter().enumerate() {
            let [first, second] = halves(marks);
            let ply = &mut plies[first.count_ones() as usize][second.count_ones() as usize];
            ply.orbits = orbit - ply.orbits.len()..orbit + 1;
            for (side, moves) in ply.moves.iter_mut().enumerate() {
                let empty = places((cells ^ first ^ second).into());
                moves.extend(empty.map(|cell| found[&(marks | 1 << cell << (32 * side))]));
            }
        }
        let start = |least| firsts.partition_point(|&marks| lead(marks) < least);
        Inner {
            cells,
            lead_starts: (0..2 * most + 2).map(start).collect(),
            orbits,
            distinct,
            plies,
        }
    }

    /// The orbits in which the starter has `lead` more marks than the other side.
    #[inline(always)]
    pub fn with_lead(&self, lead: i32) -> Range<usize> {
        let most = self.cells.count_ones() as i32;
        let start = |lead: i32| self.lead_starts[(lead + most).clamp(0, 2 * most + 1) as usize];
        start(lead)..start(lead + 1)
    }

    /// The orbits that have a given number of marks and a given lead.
    #[inline(always)]
    pub fn ply(&self, marks: u32, lead: i32) -> Option<&Ply> {
        let first = marks.checked_add_signed(lead)? / 2;
        Some(&self.plies.get(first as usize)?[marks.checked_sub(first)? as usize])
    }
}
