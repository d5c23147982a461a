//! `retrotab query`

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use retrotab::tictactoe::Convention;

use super::convention::ConventionArgs;
use super::face::Face;
use super::gather;
use super::json::{self, Answer};
use super::table_path::{Games, TablePath, View};

/// Print the value of each position
///
/// A value is from the side of O, or of the first player, whoever is to move. Each position on
/// standard input is answered before the next is waited for. A board may also be a list or a drawing.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab query ttt.rtab .OO/X.O/OXO:x
  retrotab query grid.rtab 0 3,1 --json
  retrotab query grid.rtab < positions.txt")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A board, as .OO/X.O/OXO:x, or row lengths, as 3,1 [default: one a line on standard input]
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Print an object for each position, with its moves and its best line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    convention: ConventionArgs,
}

pub fn run(args: Args, games: &impl Games) -> Result<()> {
    args.table.visit(games, &args)
}

impl View for &Args {
    fn convention(&self) -> Option<Convention> {
        self.convention.given()
    }

    fn view(self, face: &impl Face) -> Result<()> {
        // Dropping it on an error writes out the earlier answers.
        let out = self.table.watch.guard(io::stdout().lock());
        let mut out = BufWriter::with_capacity(1 << 16, out);
        if self.positions.is_empty() {
            return self.converse(face, &mut out);
        }
        for text in &self.positions {
            self.answer(face, &[face.read(text)?], &mut out)?;
        }
        Ok(out.flush()?)
    }
}

impl Args {
    /// Answers the lines that have arrived as one batch, and only then waits for more.
    fn converse(&self, face: &impl Face, out: &mut impl Write) -> Result<()> {
        let read = |text: &str| face.read(text);
        let rows_begun = |text: &str| face.rows_begun(text);
        gather::in_batches(&read, &rows_begun, |batch| {
            self.answer(face, batch, out)?;
            Ok(out.flush()?)
        })
    }

    fn answer<F: Face>(
        &self,
        face: &F,
        positions: &[F::Position],
        out: &mut impl Write,
    ) -> Result<()> {
        if self.json {
            for &position in positions {
                json::write_line(out, &Answer::new(face, position)?)?;
            }
        } else {
            let mut digits = itoa::Buffer::new();
            for value in face.table().values(positions.iter().copied()) {
                out.write_all(digits.format(value?.into().number()).as_bytes())?;
                out.write_all(b"\n")?;
            }
        }
        Ok(())
    }
}
