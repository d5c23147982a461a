//! `retrotab man`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// Write the man pages: one for this command and one for each subcommand
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  retrotab man ~/.local/share/man/man1")]
pub struct Args {
    /// Where the pages go. It is made if it is missing
    #[arg(value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, command: clap::Command) -> Result<()> {
    fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(command, &folder))
        .with_context(|| format!("cannot write to {}", folder.display()))
}
