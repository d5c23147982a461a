//! Questions about a whole game, held against published counts and against plain searches.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../../examples/connect_four.rs"]
#[allow(dead_code, reason = "its main")]
mod connect_four;
#[path = "../../../examples/cube.rs"]
#[allow(dead_code, reason = "its main")]
mod cube;
#[path = "../../../examples/kalah.rs"]
#[allow(dead_code, reason = "its main")]
mod kalah;
#[path = "../subcommands/program.rs"]
mod program;
#[path = "../../../examples/tapatan.rs"]
#[allow(dead_code, reason = "its main")]
mod tapatan;
#[path = "../../../examples/ur.rs"]
#[allow(dead_code, reason = "its main")]
mod ur;

mod boards;
mod command;
mod counts;
mod games;
mod limits;
mod strategies;

use std::ops::ControlFlow;

use retrotab::any::from_rules;
use retrotab::rules::Rules;
use retrotab::{AnyTable, Encoding, Notation, TableFile};
use retrotab_build::{Builder, Progress, Solvable};

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn solved<R>(rules: R, encoding: Encoding) -> AnyTable<'static>
where
    R: Rules + Notation<R::Position, R::Action> + Send + 'static,
{
    let game: Box<dyn retrotab::any::AnyGame> = Box::new(from_rules(rules).unwrap());
    let bytes = Builder::new().encoding(encoding).to_vec(&*game).unwrap();
    AnyTable::with_rules(TableFile::from_vec(bytes).unwrap(), game).unwrap()
}

fn built_in(game: &impl Solvable, encoding: Encoding) -> AnyTable<'static> {
    AnyTable::from_vec(Builder::new().encoding(encoding).to_vec(game).unwrap()).unwrap()
}
