//! Solves a game that is given by its rules on the ranks of an MPI job.
//!
//! This is only the exchange between the solver's shards. Call [`run_rules`] in place of
//! [`retrotab_build::command::run_rules`], and start `build` with `mpirun`.

mod ranks;

use std::process::ExitCode;

use mpi::Threading;
use retrotab::rules::Rules;
use retrotab_build::command::{self, Notation};

use ranks::Ranks;

/// Gives a game the whole command, with `build` and `verify --deep` shared among the ranks of the
/// job. Every other subcommand runs as it does without MPI.
///
/// It starts and ends MPI, so call it once, from `main`.
pub fn run_rules<R, const N: usize>(
    parameters: [(&'static str, i64); N],
    new: impl Fn([i64; N]) -> Result<R, String>,
) -> ExitCode
where
    R: Rules + Notation<R::Position, R::Action> + Send,
{
    let arguments = Vec::from_iter(std::env::args_os());
    let is_shared = arguments.get(1).is_some_and(|subcommand| {
        subcommand == "build" || (subcommand == "verify" && arguments.contains(&"--deep".into()))
    });
    if !is_shared {
        return command::run_rules(parameters, new);
    }
    // The solver has threads, but only the one that started it calls the exchange.
    let Some((universe, Threading::Funneled | Threading::Serialized | Threading::Multiple)) =
        mpi::initialize_with_threading(Threading::Funneled)
    else {
        eprintln!("error: MPI has been started already, or it does not allow threads");
        return ExitCode::FAILURE;
    };
    let ranks = Ranks::new(universe.world());
    command::Process::new(arguments, &ranks).run_rules(parameters, new)
}
