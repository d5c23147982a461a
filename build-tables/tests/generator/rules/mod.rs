//! Games that are solved from their rules alone.

mod builds;
mod capped;
mod faults;
mod frozen;
mod graphs;
mod published;
mod slips;
mod tables;

use std::ops::ControlFlow;

use retrotab::rules::{Played, Rules};
use retrotab::{Encoding, Table, TableFile};
use retrotab_build::{Buildable, Builder, Progress};

const ENCODINGS: [Encoding; 2] = [Encoding::Fast, Encoding::Tiny];

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn bytes_of(game: &impl Buildable, encoding: Encoding) -> Vec<u8> {
    Builder::new().encoding(encoding).to_vec(game).unwrap()
}

fn solved<R: Rules + Sync>(rules: R, encoding: Encoding) -> Table<'static, Played<R>> {
    let game = Played::new(rules);
    let file = TableFile::from_vec(bytes_of(&game, encoding)).unwrap();
    Table::new(file, game).unwrap().checked()
}
