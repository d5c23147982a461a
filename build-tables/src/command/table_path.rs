//! The table named on the command line.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use retrotab::{AnyTable, Table, TableFile};

use super::built_in::BuiltIn;

#[derive(clap::Args)]
pub struct TablePath {
    /// A table that `retrotab build` wrote
    #[arg(value_hint = clap::ValueHint::FilePath)]
    table: PathBuf,
}

/// A subcommand that works on the table of any built-in game.
pub trait View {
    fn view<G: BuiltIn>(&self, table: &Table<'_, G>) -> Result<()>;
}

impl TablePath {
    /// Maps the table, and checks its header and its parameters.
    pub fn open(&self) -> Result<AnyTable<'static>> {
        #[allow(unsafe_code)]
        // SAFETY: `build` replaces a table by renaming, and the manual forbids changing one in place.
        let file = unsafe { TableFile::map(&self.table) };
        file.and_then(AnyTable::new)
            .with_context(|| self.to_string())
    }

    /// Hands the table to `view`, and puts its name before any error that is the table's. Its
    /// probes are checked, so no answer comes from damaged bytes.
    pub fn visit(&self, view: &impl View) -> Result<()> {
        let viewed = match self.open()?.checked() {
            AnyTable::TicTacToe(table) => view.view(&table),
            AnyTable::Staircase(table) => view.view(&table),
            other => return Err(self.not_built_in(other.file())),
        };
        viewed.map_err(|error| match error.is::<retrotab::Error>() {
            true => error.context(self.to_string()),
            false => error,
        })
    }

    pub fn not_built_in(&self, file: &TableFile<'_>) -> anyhow::Error {
        anyhow!(
            "{self}: the command does not know the rules of {:?}, so only `info` and plain \
             `verify` work on this table; for the rest, open it with the retrotab library",
            file.game_name()
        )
    }
}

impl fmt::Display for TablePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.display().fmt(f)
    }
}
