//! `retrotab completions`

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

/// Print the script that completes this command in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab completions bash > ~/.local/share/bash-completion/completions/retrotab
  retrotab completions fish > ~/.config/fish/completions/retrotab.fish")]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // The generator would panic on a closed pipe.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
