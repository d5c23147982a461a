//! `retrotab play`

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use retrotab::play::Playable;
use retrotab::tictactoe::Convention;
use retrotab::{Opponent, Side, Skill, Worth};

use super::build::named;
use super::convention::ConventionArgs;
use super::face::{Face, Label};
use super::interrupt;
use super::lines::Lines;
use super::notation::quoted;
use super::picture;
use super::record::Record;
use super::table_path::{Games, TablePath, View};
use super::words;
use crate::input;

/// Play against the table
///
/// Type a row and a column, as in 1 2, or hint, undo or quit. At the end you are told which of
/// your moves lost value.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrotab play ttt.rtab
  retrotab play ttt.rtab --as o --level medium
  retrotab play grid.rtab 3,1 --as second")]
pub struct Args {
    #[command(flatten)]
    table: TablePath,
    /// A board, as .OO/X.O/OXO:x, or row lengths, as 3,1 [default: the empty grid]
    #[arg(allow_negative_numbers = true)]
    position: Option<String>,
    /// Your side [default: the side to move]
    #[arg(long = "as", ignore_case = true, value_parser = ["o", "x", "first", "second"])]
    side: Option<String>,
    /// How well the table plays. With this or --seed it varies its moves [default: perfect]
    #[arg(long, ignore_case = true, value_parser = named(Skill::ALL, Skill::name))]
    level: Option<Skill>,
    /// The same seed gives the same replies [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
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
        let start = face.read_or_start(self.position.as_deref())?;
        let [max, min] = [Side::Max, Side::Min].map(|side| face.side_name(side));
        let you = match &self.side {
            None => face.game().to_move(start),
            Some(name) if name.eq_ignore_ascii_case(max) => Side::Max,
            Some(name) if name.eq_ignore_ascii_case(min) => Side::Min,
            Some(name) => bail!("expected {max} or {min} for --as in this game, found {name}"),
        };
        let mut out = self.table.watch.guard(anstream::stdout().lock());
        let mut opponent = None;
        if self.level.is_some() || self.seed.is_some() {
            let any_seed = || RandomState::new().hash_one(()) % 1_000_000;
            let (skill, seed) = (
                self.level.unwrap_or_default(),
                self.seed.unwrap_or_else(any_seed),
            );
            writeln!(out, "The table plays at --level {skill} --seed {seed}.")?;
            opponent = Some(Opponent::new(skill, seed));
        }
        let sitting = Sitting {
            face,
            opponent,
            record: Record::new(face, start, you),
            you,
            lines: Lines::stdin(),
            out,
        };
        // Ctrl-C ends the input, and so the game, with its review.
        interrupt::catch();
        sitting.play()
    }
}

/// One game at the terminal.
struct Sitting<'t, F: Face, W> {
    face: &'t F,
    /// With none, the table plays its first best move.
    opponent: Option<Opponent>,
    record: Record<'t, F>,
    you: Side,
    lines: Lines,
    out: W,
}

impl<F: Face, W: Write> Sitting<'_, F, W> {
    fn play(mut self) -> Result<()> {
        let (face, how) = (self.face, self.how());
        writeln!(
            self.out,
            "You are {}.\n{how}",
            words::player(face, self.you)
        )?;
        face.draw_points(&mut self.out)?;
        loop {
            let position = self.record.position();
            let best = face.table().best_move(position)?;
            let Some(best) = best.filter(|best| !self.goes_round(best.value.into())) else {
                face.draw(&mut self.out, position, &[])?;
                let verdict = words::verdict(face, self.record.result()?);
                writeln!(self.out, "The game is over: {verdict}.")?;
                break;
            };
            if face.game().to_move(position) != self.you {
                let action = match &mut self.opponent {
                    Some(opponent) => {
                        opponent
                            .choose(face.table(), position)?
                            .unwrap_or(best)
                            .action
                    }
                    None => best.action,
                };
                self.record.play(action)?;
                writeln!(self.out, "The table plays {}.", face.move_name(action))?;
            } else if !self.take_turn(position)? {
                break;
            }
        }
        Ok(self.record.review(&mut self.out)?)
    }

    /// A weaker opponent may come round by mistake, and then plays on.
    fn goes_round(&self, worth: Worth) -> bool {
        worth.winner().is_none() && self.record.goes_round()
    }

    fn how(&self) -> String {
        format!("Type {}, or hint, undo or quit.", self.face.how_to_move())
    }

    /// Asks until the position changes. False if the player leaves instead.
    fn take_turn(&mut self, position: F::Position) -> Result<bool> {
        self.draw(position)?;
        while let Some(text) = self.ask()? {
            let typed = input::normalized(&text).trim().to_lowercase();
            // A game may have a move named q, u or h, and then the whole word is needed.
            let answer = match (self.face.parse_move(position, &typed), typed.as_str()) {
                (Ok(action), _) => {
                    self.record.play(action)?;
                    return Ok(true);
                }
                (_, "quit" | "q") => break,
                (_, "undo" | "u") if self.record.undo() => return Ok(true),
                (_, "undo" | "u") => "You have no move to take back.".into(),
                (_, "hint" | "h") => self.hint(position)?,
                (_, "help" | "?" | "") => self.how(),
                (Err(Some(refusal)), _) => refusal,
                (Err(None), _) => format!("{} is not a move.\n{}", quoted(&text), self.how()),
            };
            writeln!(self.out, "{answer}")?;
        }
        Ok(false)
    }

    /// Shows what each open cell would score at once, which gives no value away.
    fn draw(&mut self, position: F::Position) -> io::Result<()> {
        let label = |action| {
            let text = format!("{:+}", self.face.points(self.you, action)?);
            let best = false;
            Some(Label { action, text, best })
        };
        let actions = self.face.game().moves(position).map(|step| step.action);
        let labels: Vec<_> = actions.filter_map(label).collect();
        self.face.draw(&mut self.out, position, &labels)?;
        match self.record.running_score() {
            Some(score) => writeln!(
                self.out,
                "Your score minus the table's: {}",
                self.you.orient(score)
            ),
            None => Ok(()),
        }
    }

    /// Draws the values of an unfinished position, and returns the advice.
    fn hint(&mut self, position: F::Position) -> Result<String> {
        let moves: Vec<_> = self.face.table().moves(position)?.collect();
        picture::draw_values(&mut self.out, self.face, position, &moves)?;
        let verdict = words::verdict(self.face, self.face.worth(position)?);
        let best = self.face.move_name(moves[0].action);
        Ok(format!("Try {best}. With best play {verdict}."))
    }

    /// `None` at the end of the input.
    fn ask(&mut self) -> Result<Option<String>> {
        write!(self.out, "Your move: ")?;
        self.out.flush()?;
        self.lines.wait()?;
        let text = self.lines.take()?.map(|(_, text)| text.to_owned());
        // What Ctrl-C cut short was never entered.
        let text = text.filter(|_| !interrupt::is_caught());
        // Only a terminal echoes what is typed, and not even that ends the line at Ctrl-D.
        if text.is_none() || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
            let text = text.as_deref().unwrap_or_default();
            writeln!(self.out, "{}", text.escape_debug())?;
        }
        Ok(text)
    }
}
