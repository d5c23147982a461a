//! The tools for a user's rules, against the same work done cell by cell.

use retrotab::internal::Random;
use retrotab::kit::{Fields, Grid};
use retrotab::{Diagram, Look, Notation, Side};

/// The image of a set when each cell moves to the column and row that `to` gives.
fn moved(set: u64, columns: u32, to: impl Fn(u32, u32) -> (u32, u32)) -> u64 {
    let cells = (0..64).filter(|cell| set >> cell & 1 == 1);
    let places = cells.map(|cell| to(cell % columns, cell / columns));
    places.map(|(x, y)| 1 << (y * columns + x)).sum()
}

#[test]
fn images_agree_with_moving_each_cell() {
    let mut random = Random(1);
    for (columns, rows) in
        (1..=26).flat_map(|columns| (1..=64 / columns).map(move |it| (columns, it)))
    {
        let grid = Grid::new(columns, rows);
        for _ in 0..20 {
            let sets = [(); 2].map(|()| random.below(u64::MAX) >> (64 - columns * rows));
            let image = |way: u32| {
                sets.map(|set| {
                    moved(set, columns, |x, y| {
                        let x = if way & 1 == 0 { x } else { columns - 1 - x };
                        let y = if way & 2 == 0 { y } else { rows - 1 - y };
                        if way & 4 == 0 { (x, y) } else { (y, x) }
                    })
                })
            };
            let ways = if columns == rows { 8 } else { 4 };
            assert_eq!(Some(grid.least_image(sets)), (0..ways).map(image).min());
            assert_eq!(sets.map(|set| grid.mirrored(set)), image(1));
            assert_eq!(sets.map(|set| grid.flipped(set)), image(2));
        }
    }
}

#[test]
fn a_grid_reads_what_it_prints_and_no_other_shape() {
    let grid = Grid::new(3, 2);
    let marks = || Grid::marks([(0b000_001, 'X'), (0b110_000, 'O')]);
    assert_eq!(grid.print(marks()), "X../.OO");
    assert_eq!(grid.draw(marks()), "  abc\n1 X..\n2 .OO");
    let parse = |text| grid.parse(text, ['X', 'O']);
    for text in ["X../.OO", " X...OO\n"] {
        assert_eq!(parse(text), Ok([0b000_001, 0b110_000]));
    }
    for text in ["", "X./../OO", "X../.OO/", "X.../OO", "X...OO."] {
        assert_eq!(
            parse(text).unwrap_err(),
            "expected 2 rows of 3 cells, as .../..."
        );
    }
    assert_eq!(
        parse("X../.é.").unwrap_err(),
        "expected one of XO. at b2, found é"
    );
}

#[test]
fn a_game_with_a_diagram_is_drawn_from_it() {
    struct Pictured;
    impl Notation<u64, ()> for Pictured {
        fn print(&self, _: u64) -> String {
            unreachable!()
        }
        fn print_move(&self, (): ()) -> String {
            unreachable!()
        }
        fn diagram(&self, set: u64) -> Option<Diagram> {
            let mut diagram = Grid::new(2, 2).diagram_of_sets(Look::Dots, [set, 8]);
            assert_eq!(diagram.points[3].owner, Some(Side::Min));
            (diagram.points[1].x, diagram.points[1].label) = (2, "12".into());
            Some(diagram)
        }
    }
    assert_eq!(Pictured.draw(1), "  X    12\n  .  O\n");
}

#[test]
fn fields_fill_a_wide_key() {
    let fields = Fields::new([63, 1, 64]);
    let key = 5 << 65 | u128::from(u64::MAX);
    assert_eq!(fields.pack::<u128>([5, 0, u64::MAX]), key);
    assert_eq!(fields.unpack(key), [5, 0, u64::MAX]);
}

#[test]
#[should_panic = "overflows its field"]
fn a_value_never_spills_into_the_next_field() {
    Fields::new([4, 4]).pack::<u8>([0, 16]);
}
