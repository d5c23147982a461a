//! The slots whose values a `tiny` table stores.

use std::sync::OnceLock;

use retrotab::Side;
use retrotab::internal::staircase::{Band, Layout, patterns};
use retrotab::internal::tiny_staircase::stops::{PERIOD, remainder, remainder_in};

use super::low_moves::column;

/// The columns of the low parts that have each remainder, in ascending order of the low parts.
type ByRemainder = [Vec<u32>; PERIOD as usize];

/// The bands of one level and class all have the same stops.
pub struct Stops {
    layout: Layout,
    shapes: ByShape<ByRemainder>,
}

impl Stops {
    pub fn new(layout: Layout) -> Stops {
        let shapes = ByShape::new(&layout);
        Stops { layout, shapes }
    }

    pub(super) fn columns(&self, band: Band) -> &[u32] {
        let shape = self.shapes.get_or_init(band, || {
            let mut columns = ByRemainder::default();
            for low in patterns(band.width, band.ones) {
                columns[remainder(low) as usize].push(column(&self.layout, low));
            }
            columns
        });
        &shape[remainder_in(&self.layout, band) as usize]
    }

    /// Where each stop lies among the values of a band's two blocks.
    pub fn places(&self, band: Band) -> impl ExactSizeIterator<Item = usize> + Clone {
        let first_parity = self.layout.low_parity(band, Side::Max);
        let first_len = self.layout.block_len(band, Side::Max) as u32;
        let place = move |column: &u32| ((column % 2) ^ first_parity) * first_len + column / 2;
        self.columns(band)
            .iter()
            .map(move |column| place(column) as usize)
    }
}

/// A cache with one item for each width of a low part and each number of ones in it.
pub struct ByShape<T>(Vec<Vec<OnceLock<Box<T>>>>);

impl<T> ByShape<T> {
    pub fn new(layout: &Layout) -> Self {
        let of_a_width = |_| (0..=layout.ones).map(|_| OnceLock::new()).collect();
        ByShape((0..=layout.bits).map(of_a_width).collect())
    }

    pub fn get_or_init(&self, band: Band, make: impl FnOnce() -> T) -> &T {
        self.0[band.width as usize][band.ones as usize].get_or_init(|| Box::new(make()))
    }
}
