//! The table named on the command line.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use retrotab::any::printable;
use retrotab::tictactoe::Convention;
use retrotab::{AnyTable, Error, TableFile};

use super::opened::Opened;
use super::watch::Watch;
use crate::analysis::AnalysisError;

#[derive(clap::Args)]
pub struct TablePath {
    /// A table that `build` wrote
    #[arg(value_hint = clap::ValueHint::FilePath)]
    table: PathBuf,
    #[arg(skip)]
    pub watch: Watch,
}

type Join<'j> = dyn Fn(TableFile<'static>) -> Result<AnyTable<'j>> + 'j;

/// How a program opens tables.
pub struct Opener<'o> {
    /// Gives a file the program's own game. With none, the file must hold its game by itself.
    pub join: Option<&'o Join<'o>>,
    /// How the user writes boards, if the flags say.
    pub convention: Option<Convention>,
}

impl Opener<'_> {
    pub const STOCK: Opener<'static> = Opener {
        join: None,
        convention: None,
    };
}

impl TablePath {
    /// Opens the file for `work`, and puts its name before any error that is the table's. `work`
    /// prints through [`Watch::guard`].
    pub fn with_file(&self, work: impl FnOnce(TableFile<'static>) -> Result<()>) -> Result<()> {
        let file = self.watch.map(&self.table);
        let Err(error) = work(file.with_context(|| self.to_string())?) else {
            return Ok(());
        };
        // Whatever went wrong, a change of the file is its cause.
        self.watch.check().with_context(|| self.to_string())?;
        let error = match error.downcast() {
            Ok(AnalysisError::Table(error)) => error.into(),
            Ok(refusal) => refusal.into(),
            Err(error) => error,
        };
        Err(match error.downcast_ref() {
            Some(Error::NoRules { game }) => anyhow!(
                "{self}: the table does not carry the rules of {game:?}, so only `info` and \
                 plain `verify` work on it here; for the rest, use that game's own command, or \
                 build the table with its rules"
            ),
            Some(_) => error.context(self.to_string()),
            None if error.is::<crate::VerifyError>() => error.context(self.to_string()),
            None => error,
        })
    }

    /// The same with the file joined to its game. Probes are checked, so no answer comes from damage.
    pub fn open(
        &self,
        opener: &Opener<'_>,
        work: impl FnOnce(&Opened) -> Result<()>,
    ) -> Result<()> {
        self.with_file(|file| {
            let table = match opener.join {
                Some(join) => join(file)?,
                None => AnyTable::try_from(file)?,
            };
            work(&Opened::new(table.checked(), opener.convention)?)
        })
    }
}

impl fmt::Display for TablePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.table.to_string_lossy()))
    }
}
