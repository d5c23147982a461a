//! `retrotab judge` against a good contestant's program.

use retrotab_benches::{board_cases, grid, grid_text};

use crate::programs::{
    BOARD_BASELINE, Case, EMPTY_BASELINE, RETROTAB, STAIRCASE_BASELINE, STATIC_RETROTAB,
};
use crate::report::{faster, slower};
use crate::timing::{best_of, race};

pub fn run() {
    let case = Case::new(&grid_text(&grid(10, 10, 1)));
    let [ours, contour, nothing] = race(
        301,
        [
            &mut || case.time(RETROTAB, &["judge", "staircase"]),
            &mut || case.time(STAIRCASE_BASELINE, &["contour"]),
            &mut || Case::new("").time("/bin/true", &[]),
        ],
    );
    let [map] = race(21, [&mut || case.time(STAIRCASE_BASELINE, &["map"])]);
    let work = "`judge staircase`, 10×10";
    faster(work, ours, "map", map);
    faster(work, ours, "contour", contour);
    slower(work, ours, "a process that does nothing", nothing);

    let query = ["query", "tables/staircase-10x10.rtab", "3,1"];
    let [ours, linked, empty, nothing] = race(
        301,
        [
            &mut || Case::new("").time(RETROTAB, &query),
            &mut || Case::new("").time(STATIC_RETROTAB, &query),
            &mut || Case::new("").time(EMPTY_BASELINE, &[]),
            &mut || Case::new("").time("/bin/true", &[]),
        ],
    );
    for (work, time) in [
        ("One `query`", ours),
        ("The same, linked statically", linked),
        ("An empty Rust program", empty),
    ] {
        slower(work, time, "a process that does nothing", nothing);
    }

    let case = Case::new(&grid_text(&grid(15, 15, 1)));
    let [ours, sweep] = best_of(
        9,
        [
            &mut || case.time(RETROTAB, &["judge", "staircase"]),
            &mut || case.time(STAIRCASE_BASELINE, &["sweep"]),
        ],
    );
    faster("`judge staircase`, 15×15", ours, "sweep", sweep);

    let case = Case::new(&board_cases());
    let [ours, memo] = race(
        301,
        [
            &mut || case.time(RETROTAB, &["judge", "tictactoe"]),
            &mut || case.time(BOARD_BASELINE, &["memo"]),
        ],
    );
    faster("`judge tictactoe`, 39,366 cases", ours, "memo", memo);
}
