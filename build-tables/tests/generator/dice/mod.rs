//! Games with dice.

mod cycles;
mod exact;
mod network;
mod play;
mod published;
mod tables;

use std::ops::ControlFlow;

use retrotab::rules::{Keyed, Rules, Summary};
use retrotab::{Table, TableFile};
use retrotab_build::{BuildError, Builder, VerifyError, verify_deep};

fn build<R: Rules + Sync>(
    mut builder: Builder<'_>,
    rules: R,
) -> Result<Table<'static, Keyed<R>>, BuildError> {
    let game = Keyed(rules);
    let file = TableFile::from_vec(builder.to_vec(&game)?).unwrap();
    Ok(Table::new(file, game).unwrap())
}

/// A table that has passed the deep proof.
fn proved<R: Rules + Sync>(rules: R) -> Table<'static, Keyed<R>> {
    let table = build(Builder::new(), rules).unwrap();
    prove(&table).unwrap();
    table
}

fn prove<R: Rules + Sync>(table: &Table<'_, Keyed<R>>) -> Result<(), VerifyError> {
    verify_deep(table, |_| ControlFlow::Continue(()))
}

fn error_of(file: &TableFile<'_>) -> f64 {
    Summary::of(file).unwrap().unwrap().error
}

#[track_caller]
fn assert_value<R: Rules>(table: &Table<'_, Keyed<R>>, position: R::Position, expected: f64) {
    let (found, error) = (
        table.value(position).unwrap().real(),
        error_of(table.file()),
    );
    assert!(
        (found - expected).abs() <= error,
        "{position:?}: {found} for {expected}, ± {error}"
    );
}
