//! Messages on standard error, and the exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use retrotab::any::printable;

use super::interrupt;

/// Reports how a subcommand ended.
pub fn finish(outcome: anyhow::Result<()>) -> ExitCode {
    let code = match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            let place = if is_full_output(&error) {
                "standard output: "
            } else {
                ""
            };
            tell(printable(&format!("error: {place}{error:#}")));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    };
    interrupt::pass_on();
    code
}

/// Whoever read the answers has all they want.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A failure to write any other file comes with that file's name.
fn is_full_output(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next().and_then(|it| it.downcast_ref());
    outermost.map(io::Error::kind) == Some(io::ErrorKind::StorageFull)
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
