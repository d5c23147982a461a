//! The table named on the command line.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use retrotab::tictactoe::Convention;
use retrotab::{Error, TableFile};

use super::face::Face;
use super::watch::Watch;

#[derive(clap::Args)]
pub struct TablePath {
    /// A table that `retrotab build` wrote
    #[arg(value_hint = clap::ValueHint::FilePath)]
    table: PathBuf,
    #[arg(skip)]
    pub watch: Watch,
}

/// A subcommand that works on the table of any game that the program knows.
pub trait View {
    /// How the user writes boards, if the flags say.
    fn convention(&self) -> Option<Convention> {
        None
    }

    fn view(self, face: &impl Face) -> Result<()>;
}

/// The games that a program knows.
pub trait Games {
    /// Joins a file to its game for `view`, with checked probes: no answer comes from damage.
    fn open(&self, file: TableFile<'static>, view: impl View) -> Result<()>;
}

impl TablePath {
    /// Maps the table for `work`, and puts its name before any error that is the table's. `work`
    /// prints through [`Watch::guard`].
    pub fn with_file(&self, work: impl FnOnce(TableFile<'static>) -> Result<()>) -> Result<()> {
        let file = self.watch.map(&self.table);
        let Err(error) = work(file.with_context(|| self.to_string())?) else {
            return Ok(());
        };
        // Whatever went wrong, a change of the file is its cause.
        self.watch.check().with_context(|| self.to_string())?;
        Err(match error.downcast_ref() {
            Some(Error::NotBuiltIn { game }) => anyhow!(
                "{self}: the command does not know the rules of {game:?}, so only `info` and \
                 plain `verify` work on this table; for the rest, use that game's own \
                 command, or open it with the retrotab library in Rust"
            ),
            Some(_) => error.context(self.to_string()),
            None if error.is::<crate::VerifyError>() => error.context(self.to_string()),
            None => error,
        })
    }

    pub fn visit(&self, games: &impl Games, view: impl View) -> Result<()> {
        self.with_file(|file| games.open(file, view))
    }
}

impl fmt::Display for TablePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.display().fmt(f)
    }
}
