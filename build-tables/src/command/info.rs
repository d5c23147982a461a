//! `retrotab info`

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::HumanCount;
use retrotab::AnyTable;
use retrotab::built_in::BuiltInGame;
use retrotab::internal::shards::{MODULE, RECORD};
use retrotab::rules::Scoring;
use serde::Serialize;

use super::shared::json;
use super::shared::table_path::{Opener, TablePath};

/// Describe a table: its game, its size and its encoding
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// Print one object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    args.table.open(&Opener::STOCK, |opened| {
        let (info, mut out) = (
            Info::of(&opened.table),
            args.table.watch.guard(io::stdout().lock()),
        );
        match args.json {
            true => Ok(json::write_line(&mut out, &info)?),
            false => Ok(info.write(&mut out)?),
        }
    })
}

#[derive(Serialize)]
struct Info<'t> {
    game: &'t str,
    /// Null for a game that is not built in.
    rows: Option<usize>,
    columns: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    /// All that is known of a game that is not built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<Vec<i64>>,
    positions: u64,
    /// Only for a game that was solved from its rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    for_mover: Option<Outcomes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scoring: Option<&'static str>,
    /// Only for a game with dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<f64>,
    /// The form in which the table carries its rules, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<&'static str>,
    encoding: &'static str,
    bytes: u64,
    format_version: u32,
}

#[derive(Serialize)]
struct Outcomes {
    wins: u64,
    draws: u64,
    losses: u64,
}

impl<'t> Info<'t> {
    fn of(table: &'t AnyTable<'_>) -> Info<'t> {
        let (file, grid) = (table.file(), table.built_in().ok().map(BuiltInGame::grid));
        let summary = table.by_key().ok().map(|table| table.summary());
        let has = |name| matches!(table.source().optional_section(name), Ok(Some(_)));
        let forms = [(MODULE, "module"), (RECORD, "record")];
        Info {
            game: file.game_name(),
            rows: grid.map(|grid| grid.rows),
            columns: grid.map(|grid| grid.columns),
            line: grid.and_then(|grid| grid.line),
            rule: grid.and_then(|grid| grid.rule),
            parameters: grid.is_none().then(|| file.parameters().collect()),
            positions: file.positions(),
            for_mover: summary.map(|it| Outcomes {
                wins: it.wins,
                draws: it.draws,
                losses: it.losses,
            }),
            scoring: summary.map(|it| it.scoring.name()),
            error: summary.and_then(|it| (it.scoring == Scoring::Expected).then_some(it.error)),
            rules: forms.iter().find(|it| has(it.0)).map(|it| it.1),
            encoding: file.encoding().name(),
            bytes: file.as_bytes().len() as u64,
            format_version: file.format_version(),
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut row = |name: &str, value: &dyn Display| writeln!(out, "{name:<11} {value}");
        row("game", &self.game)?;
        if let Some((rows, columns)) = self.rows.zip(self.columns) {
            row("size", &format!("{rows}x{columns}"))?;
        }
        if let Some((line, rule)) = self.line.zip(self.rule) {
            row("line", &line)?;
            row("rule", &rule)?;
        }
        if let Some(parameters) = &self.parameters {
            row("parameters", &format!("{parameters:?}"))?;
        }
        row("positions", &HumanCount(self.positions))?;
        if let Some(it) = &self.for_mover {
            let [wins, draws, losses] = [it.wins, it.draws, it.losses].map(HumanCount);
            let (name, counts) = if self.scoring == Some(Scoring::Puzzle.name()) {
                ("solvable", format!("{wins}, and {draws} are not"))
            } else if self.error.is_some() {
                let counts = format!("a gain in {wins}, nothing in {draws}, a loss in {losses}");
                ("the mover", format!("expects {counts}"))
            } else {
                (
                    "the mover",
                    format!("wins {wins}, draws {draws}, loses {losses}"),
                )
            };
            row(name, &counts)?;
        }
        if let Some(scoring) = self.scoring {
            row("scoring", &scoring)?;
        }
        if let Some(error) = self.error {
            row("error", &format!("at most {error:e}"))?;
        }
        if let Some(form) = self.rules {
            row("rules", &format!("carried as a {form}"))?;
        }
        row("encoding", &self.encoding)?;
        let (bytes, bits) = (self.bytes, 8.0 * self.bytes as f64 / self.positions as f64);
        let size = format!("{} ({bits:.2} bits a position)", HumanCount(bytes));
        row("bytes", &size)?;
        row("format", &format!("version {}", self.format_version))
    }
}
