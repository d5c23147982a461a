//! The size of the files.

use retrotab::tictactoe::TicTacToe;
use retrotab::{Encoding, Game};
use retrotab_benches::grid;
use retrotab_build::Builder;

use crate::report::{Rounded, row};
use crate::solve::OBLONGS;
use crate::timing::median;

/// The bits a position of the median random grid.
fn bits(rows: usize, columns: usize, encoding: Encoding) -> f64 {
    median(bits_of_each(rows, columns, encoding))
}

fn bits_of_each(rows: usize, columns: usize, encoding: Encoding) -> Vec<f64> {
    let grids = if grid(rows, columns, 0).positions() < 1 << 24 {
        21
    } else {
        3
    };
    let of_seed = |seed| {
        let game = grid(rows, columns, seed);
        let bytes = Builder::new().encoding(encoding).to_vec(&game).unwrap();
        8.0 * bytes.len() as f64 / game.positions() as f64
    };
    (0..grids).map(of_seed).collect()
}

pub fn run_tiny() {
    for (rows, columns) in [(10, 10), (13, 13), (16, 16), (6, 40)] {
        let each = bits_of_each(rows, columns, Encoding::Tiny);
        let most = Rounded(each.iter().copied().fold(0.0, f64::max));
        let (work, most) = (
            format!("{rows}×{columns}, `tiny`"),
            format!("at most {most} bits"),
        );
        row(&work, most, "", (median(each), " bits a position"));
    }
}

pub fn run() {
    for encoding in [Encoding::Fast, Encoding::Small] {
        for side in [10, 13, 16] {
            let bits = (bits(side, side, encoding), " bits a position");
            row(&format!("{side}×{side}, `{encoding}`"), "", "", bits);
        }
    }
    for (rows, columns, side) in OBLONGS {
        let [oblong, square] = [(rows, columns), (side, side)]
            .map(|(rows, columns)| bits(rows, columns, Encoding::Fast));
        row(
            &format!("{rows}×{columns}, `fast`"),
            format!("{} bits", Rounded(oblong)),
            format!("{side}×{side}, {} bits", Rounded(square)),
            (oblong / square, "× its bits"),
        );
    }
    for encoding in [Encoding::Fast, Encoding::Small] {
        let bytes = Builder::new()
            .encoding(encoding)
            .to_vec(&TicTacToe::default())
            .unwrap();
        let size = (bytes.len() as f64 / 1e3, " kB");
        row(&format!("3×3 board, `{encoding}`"), "", "", size);
    }
}
