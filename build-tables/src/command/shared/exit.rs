//! Messages on standard error, and the exit code.

use std::ffi::OsString;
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

/// Prints what the parser of arguments has to say, which is help or a refusal.
pub fn refuse(refusal: &clap::Error, arguments: &[OsString]) -> ExitCode {
    // The parser repeats an argument as it is, among colours of its own.
    let is_plain = |argument: &OsString| {
        let argument = argument.to_string_lossy();
        printable(&argument) == argument
    };
    match arguments.iter().all(is_plain) || !refusal.use_stderr() {
        true => drop(refusal.print()),
        false => tell(refusal.render().to_string().trim_end()),
    }
    ExitCode::from(refusal.exit_code() as u8)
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

/// Writes a message to standard error, with no control character but the ends of its lines. Unlike
/// `eprintln!`, it does not panic if that is closed.
pub fn tell(message: impl std::fmt::Display) {
    for line in message.to_string().split('\n') {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}
