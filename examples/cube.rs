//! The 2×2×2 cube, a puzzle of 3,674,160 positions. A half turn counts as one move.
//!
//! One corner stays where it is, so only the faces up, right and front ever turn. The solved cube
//! is the start, and a scramble is the moves from there.
//!
//! ```sh
//! cargo run --release --example cube -- build -o cube.rtab
//! cargo run --release --example cube -- show cube.rtab "R U2 F' R2"
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::Notation;
use retrotab::rules::Puzzle;

/// The puzzle.
pub struct Cube;

/// Five bits for each of the seven places: the corner that is there, plus 8 times its twist.
type Corners = u64;

const SOLVED: Corners = 1 << 5 | 2 << 10 | 3 << 15 | 4 << 20 | 5 << 25 | 6 << 30;
const PLACES: [&str; 7] = ["URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DRB"];

/// For each face, the places in clockwise order, with the twist that a corner gets as it leaves one.
const FACES: [[(u32, u64); 4]; 3] = [
    [(0, 0), (1, 0), (2, 0), (3, 0)],
    [(0, 1), (3, 2), (6, 1), (4, 2)],
    [(0, 2), (4, 1), (5, 2), (1, 1)],
];
const MOVES: [&str; 9] = ["U", "U2", "U'", "R", "R2", "R'", "F", "F2", "F'"];

fn corner_at(corners: Corners, place: u32) -> u64 {
    corners >> (5 * place) & 31
}

#[inline(always)]
fn quarter_turn(corners: Corners, face: [(u32, u64); 4]) -> Corners {
    (0..4).fold(corners, |turned, nth| {
        let ((from, twist), (to, _)) = (face[nth], face[(nth + 1) % 4]);
        let twisted = corner_at(corners, from) + 8 * twist;
        turned & !(31 << (5 * to)) | twisted.min(twisted.wrapping_sub(24)) << (5 * to)
    })
}

impl Puzzle for Cube {
    type Position = Corners;
    /// A place in [`MOVES`].
    type Action = usize;
    type Key = u64;

    const NAME: &'static str = "cube";

    fn start(&self) -> Corners {
        SOLVED
    }

    fn moves(&self, corners: Corners) -> impl Iterator<Item = (usize, Corners)> {
        (0..9).scan(corners, move |turned, turn| {
            let before = if turn % 3 == 0 { corners } else { *turned };
            *turned = quarter_turn(before, FACES[turn / 3]);
            Some((turn, *turned))
        })
    }

    fn is_goal(&self, corners: Corners) -> bool {
        corners == SOLVED
    }

    fn key(&self, corners: Corners) -> u64 {
        corners
    }

    fn position(&self, key: u64) -> Corners {
        key
    }
}

/// A position names the corner in each place. A twisted corner has its letters turned round.
impl Notation<Corners, usize> for Cube {
    fn print(&self, corners: Corners) -> String {
        let name = |place| {
            let corner = corner_at(corners, place) as usize;
            let (front, back) = PLACES[corner % 8].split_at((3 - corner / 8) % 3);
            format!("{back}{front}")
        };
        Vec::from_iter((0..7).map(name)).join("-")
    }

    fn print_move(&self, turn: usize) -> String {
        MOVES[turn].into()
    }
}

retrotab::export_rules!(Cube);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules([], |[]| Ok(Cube))
}
