//! The two kinds of game that get the command, and the face that both have there.

use std::io::{self, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use retrotab::play::Playable;
use retrotab::rules::{Played, Reached, Rules};
use retrotab::{Error, Table, Worth};

use super::Notation;
use super::export::Selection;
use super::face::{Face, Label};
use super::notation::quoted;
use super::picture;
use super::rows::Rows;
use crate::progress::Watcher;
use crate::{Buildable, Solvable, VerifyError, verify_deep, walk};

type Runs<Position> = Result<Vec<Position>, VerifyError>;

/// A kind of game that [`run`](super::run) serves: how it is read, proved and listed.
pub trait Served:
    Playable<Position: Send + Sync, Value: Into<Worth>>
    + Notation<Self::Position, Self::Action>
    + Buildable
    + Sync
{
    const NAME: &'static str;

    fn read(table: &Table<'_, Self>, text: &str) -> Result<Self::Position>;

    fn prove(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError>;

    /// What `export` prints: all that play reaches. An index may have slots that no play does.
    fn list(&self, start: Self::Position) -> impl Iterator<Item = Runs<Self::Position>>;
}

impl<G> Served for G
where
    G: Solvable<Position: Send + Sync, Value: Into<Worth>> + Notation<G::Position, G::Action>,
{
    const NAME: &'static str = G::NAME;

    fn read(table: &Table<'_, G>, text: &str) -> Result<G::Position> {
        let position = table.game().parse(text).map_err(|it| anyhow!(it))?;
        Ok(Playable::admit(table.game(), position)?)
    }

    fn prove(table: &Table<'_, G>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        verify_deep(table, watcher)
    }

    fn list(&self, start: G::Position) -> impl Iterator<Item = Runs<G::Position>> {
        walk::reached(self, start, |position| (0, position))
    }
}

impl<R> Served for Played<R>
where
    R: Rules<Position: Send + Sync> + Notation<R::Position, R::Action> + Sync,
{
    const NAME: &'static str = R::NAME;

    /// The game's own notation comes first, and then the moves from the start.
    fn read(table: &Table<'_, Self>, text: &str) -> Result<Self::Position> {
        let game = table.game();
        if text == "start" {
            return Ok(game.start());
        }
        let (position, played) = (game.rules().parse(text), after_moves(game, text));
        let position = match (position, &played) {
            (Ok(position), _) => position,
            (Err(refusal), Err((0, _))) if !refusal.is_empty() => bail!(refusal),
            (Err(_), Err((made, rest))) => bail!(
                "move {} is not legal, at {}; expected start, or the moves from there",
                made + 1,
                quoted(rest)
            ),
            (Err(_), &Ok(reached)) => return Ok(reached),
        };
        let mut proofs = played.into_iter().chain([game.start()]);
        match proofs.find(|reached| reached.get() == position) {
            Some(reached) => Ok(reached),
            None => table.find(position).map_err(|error| match error {
                Error::NoKeys => anyhow!("{error}, or give the moves in place of the position"),
                error => error.into(),
            }),
        }
    }

    fn prove(table: &Table<'_, Self>, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        verify_deep(table, watcher)
    }

    fn list(&self, start: Self::Position) -> impl Iterator<Item = Runs<Self::Position>> {
        walk::reached(self, start, |reached| self.keyed().place(reached.get()))
    }
}

/// The position after the moves that a text names, in either case and with or without spaces or
/// commas between them. The error has the count of legal moves, and the text after them.
fn after_moves<'t, R: Rules + Notation<R::Position, R::Action>>(
    game: &Played<R>,
    text: &'t str,
) -> Result<Reached<R::Position>, (usize, &'t str)> {
    let (mut position, mut rest, mut made) = (game.start(), text, 0);
    while made == 0 || !rest.is_empty() {
        let named = game.moves(position).filter_map(|step| {
            let name = game.print_move(step.action);
            let start = rest.get(..name.len()).filter(|start| !start.is_empty())?;
            let rank = (name.len(), start == name);
            start
                .eq_ignore_ascii_case(&name)
                .then_some((rank, step.next))
        });
        let ((len, _), next) = named.max_by_key(|named| named.0).ok_or((made, rest))?;
        rest = rest[len..].trim_start_matches(|it: char| it == ',' || it.is_whitespace());
        (position, made) = (next, made + 1);
    }
    Ok(position)
}

/// The face of a game that has only a notation.
pub struct Plain<G: Served> {
    table: Table<'static, G>,
    start: G::Position,
}

impl<G: Served> Plain<G> {
    pub fn new(table: Table<'static, G>) -> Result<Self> {
        let start = G::read(&table, "start").context("the game's notation must read \"start\"")?;
        Ok(Plain { table, start })
    }
}

impl<G: Served> Face for Plain<G> {
    type Position = G::Position;
    type Action = G::Action;
    type Game = G;

    fn table(&self) -> &Table<'_, G> {
        &self.table
    }

    fn start(&self) -> G::Position {
        self.start
    }

    fn parse(&self, text: &str) -> Result<G::Position> {
        G::read(&self.table, text.trim())
    }

    fn write_position(&self, position: G::Position, text: &mut String) {
        *text += &self.game().print(position);
    }

    fn write_move(&self, action: G::Action, text: &mut String) {
        *text += &self.game().print_move(action);
    }

    fn draw(
        &self,
        out: &mut impl Write,
        position: G::Position,
        labels: &[Label<G::Action>],
    ) -> io::Result<()> {
        writeln!(out, "\n{}\n", self.game().draw(position).trim_end())?;
        let legal = self.game().moves(position).map(|step| step.action);
        let legal = Vec::from_iter(legal.map(|action| (self.move_name(action), action)));
        picture::draw_list(out, &legal, labels)
    }

    fn export(&self, selection: &Selection, rows: Rows<'_, Self>) -> Result<()> {
        ensure!(
            !selection.goes_by_ply(),
            "--ply, --distinct and --sample are only for the built-in games"
        );
        rows.print(self.game().list(self.start).map(|run| Ok(run?)), |run| run)
    }

    fn prove(&self, watcher: &mut Watcher<'_>) -> Result<(), VerifyError> {
        G::prove(&self.table, watcher)
    }

    fn standing(&self, position: G::Position) -> i64 {
        match self.game().moves(position).next() {
            Some(_) => 0,
            None => self.game().final_score(position),
        }
    }
}
