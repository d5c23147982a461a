//! Rectangular boards whose sets of cells are the bits of an integer.

#[cfg(feature = "alloc")]
use alloc::{format, string::String, vec::Vec};

use crate::bits::low_ones;
#[cfg(feature = "alloc")]
use crate::{Diagram, Look, Point, Side};

/// A board of up to 64 cells. They are numbered from 0 in reading order, and a set of them has
/// that bit for each.
///
/// ```
/// use retrotab::kit::Grid;
///
/// const GRID: Grid = Grid::new(3, 3);
/// let corner = GRID.parse(".../.O./..X", ['X', 'O'])?;
/// let [x, o] = GRID.least_image(corner);
/// assert_eq!(GRID.print(Grid::marks([(x, 'X'), (o, 'O')])), "X../.O./...");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    columns: u32,
    rows: u32,
    /// The set of the cells in the left column.
    left: u64,
}

impl Grid {
    /// The board of this width and height.
    ///
    /// # Panics
    ///
    /// Unless it has 1 to 26 columns and 1 to 64 cells.
    pub const fn new(columns: u32, rows: u32) -> Grid {
        let cells = columns.saturating_mul(rows);
        assert!(
            matches!((columns, cells), (1..=26, 1..=64)),
            "a grid has 1 to 26 columns and 1 to 64 cells"
        );
        Grid {
            columns,
            rows,
            left: low_ones(cells) / low_ones(columns),
        }
    }

    /// A set with left and right exchanged.
    #[inline]
    pub fn mirrored(self, set: u64) -> u64 {
        let column = |nth| (set >> nth & self.left) << (self.columns - 1 - nth);
        (0..self.columns).map(column).sum()
    }

    /// A set with top and bottom exchanged.
    #[inline]
    pub fn flipped(self, set: u64) -> u64 {
        self.mirrored(self.half_turned(set))
    }

    #[inline]
    fn half_turned(self, set: u64) -> u64 {
        set.reverse_bits() >> (64 - self.columns * self.rows)
    }

    /// A set on a square with rows and columns exchanged. Each diagonal moves as a whole.
    #[inline]
    fn transposed(self, set: u64) -> u64 {
        let size = self.columns;
        let main: u64 = (0..size).map(|nth| 1 << (nth * (size + 1))).sum();
        (1..size).fold(set & main, |image, nth| {
            let above = main << nth & low_ones(size * (size - nth));
            let distance = nth * (size - 1);
            image | (set & above) << distance | set >> distance & above
        })
    }

    /// The least of the images of some sets, which all move together, under every turn and
    /// reflection of the board. A square has eight, and any other board four.
    #[inline]
    pub fn least_image<const N: usize>(self, sets: [u64; N]) -> [u64; N] {
        let least_of_four = |sets: [u64; N]| {
            let turned = |sets: [u64; N]| sets.min(sets.map(|set| self.half_turned(set)));
            turned(sets).min(turned(sets.map(|set| self.mirrored(set))))
        };
        match self.columns == self.rows {
            true => least_of_four(sets).min(least_of_four(sets.map(|set| self.transposed(set)))),
            false => least_of_four(sets),
        }
    }

    /// Gives each cell the mark of the first set that has it, or else a dot.
    pub fn marks<const N: usize>(sets: [(u64, char); N]) -> impl Fn(u32) -> char {
        move |cell| {
            let holder = sets.iter().find(|(set, _)| set >> cell & 1 == 1);
            holder.map_or('.', |&(_, mark)| mark)
        }
    }
}

#[cfg(feature = "alloc")]
impl Grid {
    /// A cell's column as a letter and its row from the top, so that cell 0 is `a1`.
    pub fn name(self, cell: u32) -> String {
        let (column, row) = (cell % self.columns, cell / self.columns);
        format!("{}{}", letter(column), row + 1)
    }

    fn row(self, row: u32, mark: impl Fn(u32) -> char) -> String {
        let cells = row * self.columns..(row + 1) * self.columns;
        cells.map(mark).collect()
    }

    /// The mark of each cell, with a slash between rows.
    pub fn print(self, mark: impl Fn(u32) -> char) -> String {
        Vec::from_iter((0..self.rows).map(|row| self.row(row, &mark))).join("/")
    }

    /// The mark of each cell, on a line for each row, with the letters and numbers of its name.
    pub fn draw(self, mark: impl Fn(u32) -> char) -> String {
        let width = self.rows.ilog10() as usize + 1;
        let letters = String::from_iter((0..self.columns).map(letter));
        let rows =
            (0..self.rows).map(|row| format!("\n{:width$} {}", row + 1, self.row(row, &mark)));
        format!("{:width$} {letters}{}", "", String::from_iter(rows))
    }

    /// Reads what [`Grid::print`] writes, or the same with no slashes, as the set of the cells that
    /// have each of `marks`. A dot is an empty cell.
    ///
    /// # Errors
    ///
    /// What is wrong with the text, in words for whoever typed it.
    pub fn parse<const N: usize>(self, text: &str, marks: [char; N]) -> Result<[u64; N], String> {
        let Grid { columns, rows, .. } = self;
        let lengths = Vec::from_iter(text.trim().split('/').map(|row| row.chars().count()));
        let is_whole = lengths == [(columns * rows) as usize];
        if !is_whole && lengths != alloc::vec![columns as usize; rows as usize] {
            let empty = self.print(|_| '.');
            return Err(format!(
                "expected {rows} rows of {columns} cells, as {empty}"
            ));
        }
        let mut sets = [0; N];
        for (found, cell) in text.trim().chars().filter(|&it| it != '/').zip(0..) {
            match marks.iter().position(|&mark| mark == found) {
                Some(nth) => sets[nth] |= 1 << cell,
                None if found == '.' => {}
                None => {
                    let (marks, cell) = (String::from_iter(marks), self.name(cell));
                    return Err(format!("expected one of {marks}. at {cell}, found {found}"));
                }
            }
        }
        Ok(sets)
    }

    /// A diagram with a point for each cell, in their order. `piece` gives a cell's owner and label.
    pub fn diagram(self, look: Look, piece: impl Fn(u32) -> (Option<Side>, String)) -> Diagram {
        let point = |cell| {
            let (x, y) = ((cell % self.columns) as u8, (cell / self.columns) as u8);
            let (owner, label) = piece(cell);
            Point { x, y, owner, label }
        };
        Diagram {
            look,
            points: (0..self.columns * self.rows).map(point).collect(),
            lines: Vec::new(),
        }
    }

    /// A diagram of plain pieces, from the set of each side's. The first player's comes first.
    pub fn diagram_of_sets(self, look: Look, sets: [u64; 2]) -> Diagram {
        self.diagram(look, |cell| {
            let mut sides = [Side::Max, Side::Min].into_iter();
            let owner = sides.find(|&side| sets[side as usize] >> cell & 1 == 1);
            (owner, String::new())
        })
    }
}

#[cfg(feature = "alloc")]
fn letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}
