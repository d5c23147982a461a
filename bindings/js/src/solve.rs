//! Building a table in memory and proving one, on the caller's thread.

use std::ops::ControlFlow;

use js_sys::{Function, Uint8Array};
use retrotab::TableFile;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::TicTacToe;
use retrotab_build::{BuildError, Builder, ByteCount, Progress, Solvable, verify_deep};
use wasm_bindgen::prelude::*;

use crate::error::{Code, Failure, Result};
use crate::table::Handle;

#[wasm_bindgen]
extern "C" {
    /// The `Settings` of `lib/build.ts`.
    pub type Settings;

    #[wasm_bindgen(method, getter)]
    fn encoding(this: &Settings) -> Option<String>;

    #[wasm_bindgen(method, getter, js_name = maxBytes)]
    fn max_bytes(this: &Settings) -> f64;

    #[wasm_bindgen(method, getter)]
    fn report(this: &Settings) -> Function;
}

#[wasm_bindgen(js_name = solveTicTacToe)]
pub fn solve_tictactoe(
    rows: usize,
    columns: usize,
    line: usize,
    rule: &str,
    settings: &Settings,
) -> Result<Handle> {
    let game = TicTacToe::new(rows, columns, line, rule.parse()?)?;
    solve(&game, settings)
}

/// The scores are whole numbers that a float holds exactly.
#[wasm_bindgen(js_name = solveStaircase)]
pub fn solve_staircase(
    rows: usize,
    columns: usize,
    first: &[f64],
    second: &[f64],
    settings: &Settings,
) -> Result<Handle> {
    let whole = |scores: &[f64]| Vec::from_iter(scores.iter().map(|&score| score as i64));
    let game = Staircase::new(rows, columns, &whole(first), &whole(second))?;
    solve(&game, settings)
}

fn solve(game: &impl Solvable, settings: &Settings) -> Result<Handle> {
    let mut builder = Builder::new().threads(1);
    if let Some(name) = settings.encoding() {
        builder = builder.encoding(name.parse()?);
    }
    let cost = builder.cost(game)?;
    let needed = cost.memory.saturating_add(cost.disk);
    let allowed = settings.max_bytes() as u64;
    if needed > allowed {
        return Err(Code::TooLarge.because(format_args!(
            "the build needs about {} of memory, past the limit of {}",
            ByteCount(needed),
            ByteCount(allowed)
        )));
    }

    let (report, mut thrown) = (settings.report(), None);
    let watcher = |progress: Progress| {
        let [done, total] = [progress.done, progress.total].map(|count| (count as f64).into());
        thrown = report.call2(&JsValue::UNDEFINED, &done, &total).err();
        match thrown {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    };
    let bytes = builder.on_progress(watcher).to_vec(game);
    match thrown {
        Some(value) => Err(Failure::Thrown(value)),
        None => Handle::of(TableFile::from_vec(bytes?)?),
    }
}

#[wasm_bindgen]
pub fn prove(source: &Uint8Array, len: f64) -> Result<()> {
    let table = Handle::open(source, len)?.0;
    let proof = verify_deep(&table, |_| ControlFlow::Continue(()));
    proof.map(drop).map_err(|error| Code::Table.because(error))
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Failure {
        match error {
            BuildError::AllocationFailed { .. } => Code::TooLarge.because(error),
            other => Code::Game.because(other),
        }
    }
}
