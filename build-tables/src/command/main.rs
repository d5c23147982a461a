//! The `retrotab` program.

fn main() -> std::process::ExitCode {
    retrotab_build::command::main()
}
