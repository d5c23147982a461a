//! `retrotab play`

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use retrotab::any::{Kind, Position, find_move, quoted};
use retrotab::built_in::BuiltInGame;
use retrotab::rules::Scoring;
use retrotab::{Opponent, Side, Skill};

use super::shared::flags::{FOR_TWO, named, sides};
use super::shared::game_record::GameRecord;
use super::shared::lines::Lines;
use super::shared::opened::Opened;
use super::shared::picture::{self, Note};
use super::shared::table_path::{Opener, TablePath};
use super::shared::{cells, interrupt, words};
use crate::input;

/// A game with dice is given up after so many plies in which you had no move.
const LONGEST_WAIT: usize = 100_000;

/// Play against the table
///
/// Type a move, or hint, undo or quit. At the end you are told which of your moves lost value.
#[derive(clap::Args)]
pub struct Args<const HAS_BOARDS: bool> {
    #[command(flatten)]
    table: TablePath,
    /// The position to play from
    #[arg(allow_negative_numbers = true, default_value = "start")]
    position: String,
    /// Your side [default: the side to move]
    #[arg(long = "as", help_heading = FOR_TWO, ignore_case = true, value_parser = sides(HAS_BOARDS))]
    side: Option<String>,
    /// How well the table plays. With this or --seed it varies its moves [default: perfect]
    #[arg(long, help_heading = FOR_TWO, ignore_case = true, value_parser = named(Skill::ALL, Skill::name))]
    level: Option<Skill>,
    /// The same seed gives the same replies and throws [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run<const HAS_BOARDS: bool>(args: Args<HAS_BOARDS>, opener: &Opener<'_>) -> Result<()> {
    args.table.open(opener, |opened| {
        let start = opened.read(&args.position)?;
        // A table that cannot answer says so before the first move.
        opened.table.value(start.clone())?;
        opened.table.best_move(start.clone())?;
        ensure!(
            !opened.is_puzzle() || (args.side.is_none() && args.level.is_none()),
            "a puzzle has no sides and no opponent, so it takes neither --as nor --level"
        );
        let you = match &args.side {
            None => start.node().mover,
            Some(name) => opened.side(name, "--as")?,
        };
        let mut out = args.table.watch.guard(anstream::stdout().lock());
        let any_seed = || RandomState::new().hash_one(()) % 1_000_000;
        let (skill, seed) = (
            args.level.unwrap_or_default(),
            args.seed.unwrap_or_else(any_seed),
        );
        let has_dice = opened.table.scoring() == Scoring::Expected;
        let varies = args.level.is_some() || args.seed.is_some() || has_dice;
        if has_dice && args.level.is_none() {
            writeln!(out, "The dice are thrown with --seed {seed}.")?;
        } else if varies && !opened.is_puzzle() {
            writeln!(out, "The table plays at --level {skill} --seed {seed}.")?;
        }
        let sitting = Sitting {
            opened,
            opponent: varies.then(|| Opponent::new(skill, seed)),
            dice: Opponent::new(skill, !seed),
            record: GameRecord::new(opened, start),
            you,
            lines: Lines::stdin(),
            out: &mut out,
        };
        // Ctrl-C ends the input, and so the game, with its review.
        interrupt::catch();
        sitting.play()
    })
}

/// One game at the terminal.
struct Sitting<'t> {
    opened: &'t Opened<'t>,
    /// With none, the table plays its first best move.
    opponent: Option<Opponent>,
    /// The throws have their own random numbers, so that they do not depend on the level.
    dice: Opponent,
    record: GameRecord<'t>,
    you: Side,
    lines: Lines,
    out: &'t mut dyn Write,
}

impl Sitting<'_> {
    fn play(mut self) -> Result<()> {
        self.greet()?;
        // What the table has played through since anything else happened.
        let (mut seen, mut waited) = (HashSet::new(), 0);
        while !interrupt::is_caught() {
            let (table, position) = (&self.opened.table, self.record.position().clone());
            let node = *position.node();
            if node.kind == Kind::Choice && node.mover == self.you {
                (seen, waited) = (HashSet::new(), 0);
                match self.take_turn(&position)? {
                    true => continue,
                    false => break,
                }
            }
            // A weaker opponent may come round by mistake, and then plays on.
            let is_endless = waited > LONGEST_WAIT
                || (!seen.insert(node.key) && table.value(position.clone())? == 0);
            let (chosen, deed) = match (node.kind, &mut self.opponent) {
                _ if is_endless => (None, ""),
                (Kind::Chance, _) => {
                    seen.clear();
                    (self.dice.choose(table, position.clone())?, "The dice give")
                }
                (_, Some(opponent)) => {
                    (opponent.choose(table, position.clone())?, "The table plays")
                }
                (_, None) => (table.best_move(position.clone())?, "The table plays"),
            };
            let Some(chosen) = chosen else {
                self.say_result(&position)?;
                break;
            };
            self.record.play(chosen.action)?;
            writeln!(
                self.out,
                "{deed} {}.",
                self.opened.move_name(&position, chosen.action)?
            )?;
            waited += 1;
        }
        self.review()
    }

    fn greet(&mut self) -> Result<()> {
        if !self.opened.is_puzzle() {
            writeln!(
                self.out,
                "You are {}.",
                words::player(self.opened, self.you)
            )?;
        }
        writeln!(self.out, "{}", self.how())?;
        for side in [Side::Max, Side::Min] {
            if let Some(game) = self.opened.built_in()
                && let Some(points) = game.matrix(side)
            {
                writeln!(
                    self.out,
                    "\nWhat {} scores:",
                    words::player(self.opened, side)
                )?;
                picture::draw_matrix(&mut self.out, &points, game.grid().columns)?;
            }
        }
        Ok(())
    }

    fn how(&self) -> String {
        let form = match self.opened.built_in() {
            Some(_) => "a row and a column, as in 1 2",
            None => "a move",
        };
        format!("Type {form}, or hint, undo or quit.")
    }

    fn say_result(&mut self, position: &Position) -> Result<()> {
        match position.node().kind {
            Kind::Goal => writeln!(
                self.out,
                "\n{}\n",
                self.opened.table.rules().picture(position)?
            )?,
            _ => picture::draw(&mut self.out, self.opened, position, &[])?,
        }
        let verdict = words::verdict(self.opened, self.record.result()?);
        Ok(match (self.opened.is_puzzle(), self.record.plies()) {
            (true, []) => writeln!(
                self.out,
                "There is nothing to play, as {verdict}; give another position."
            ),
            (true, _) => writeln!(self.out, "The puzzle is over: {verdict}."),
            _ => writeln!(self.out, "The game is over: {verdict}."),
        }?)
    }

    /// Lists your moves that lost value.
    fn review(&mut self) -> Result<()> {
        let yours = self.record.plies().iter();
        let yours = Vec::from_iter(yours.filter(|ply| ply.chooser() == Some(self.you)));
        let mut is_faultless = !yours.is_empty();
        for (number, ply) in (1..).zip(yours) {
            if let Some(mistake) = words::mistake(self.opened, ply)? {
                writeln!(self.out, "Your move {number}, {mistake}.")?;
                is_faultless = false;
            }
        }
        if is_faultless {
            writeln!(self.out, "None of your moves lost value.")?;
        }
        Ok(())
    }

    /// Asks until the position changes. False if the player leaves instead.
    fn take_turn(&mut self, position: &Position) -> Result<bool> {
        self.draw(position)?;
        while let Some(text) = self.ask()? {
            let word = input::normalized(&text).trim().to_lowercase();
            // A game may have a move named q, u or h, and then the whole word is needed.
            let answer = match (self.parse_move(position, &text)?, word.as_str()) {
                (Ok(action), _) => {
                    self.record.play(action)?;
                    return Ok(true);
                }
                (_, "quit" | "q") => break,
                (_, "undo" | "u") if self.record.undo(self.you) => return Ok(true),
                (_, "undo" | "u") => "You have no move to take back.".into(),
                (_, "hint" | "h") => self.hint(position)?,
                (_, "help" | "?" | "") => self.how(),
                (Err(refusal), _) => refusal,
            };
            writeln!(self.out, "{answer}")?;
        }
        Ok(false)
    }

    /// The action of the move that a text names, or else what is wrong with it.
    fn parse_move(&self, position: &Position, text: &str) -> Result<Result<usize, String>> {
        let (table, plain) = (&self.opened.table, input::normalized(text));
        let refusal = |why: &str| format!("{} is not a move{why}.\n{}", quoted(text), self.how());
        let legal = || table.legal_moves_in_words(position);
        let Some(game) = self.opened.built_in() else {
            let names = table.rules().move_names(position)?;
            let found = find_move(&names, text.trim()).or_else(|| find_move(&names, plain.trim()));
            return Ok(match found {
                Some(action) => Ok(action),
                None => Err(refusal(&format!(": {}", legal()?))),
            });
        };
        let Some(cell) = cells::cell(&plain.trim().to_lowercase()) else {
            return Ok(Err(refusal("")));
        };
        let [row, column] = cells::from_one(cell);
        let action = game.cells(position)?.iter().position(|&it| it == cell);
        Ok(match game.play(position, cell) {
            Ok(_) => action.ok_or_else(|| refusal("")),
            Err(why) => Err(format!("Not r{row}c{column}: {why}.\nHere {}.", legal()?)),
        })
    }

    /// On a staircase it shows what each open cell would score at once, which gives no value away.
    fn draw(&mut self, position: &Position) -> Result<()> {
        let mut notes = Vec::new();
        if let Some(BuiltInGame::Staircase(_)) = self.opened.built_in() {
            let successors = self.opened.table.rules().successors(position)?;
            notes.extend(successors.iter().map(|it| Note {
                text: format!("{:+}", self.you.orient(it.score)),
                best: false,
            }));
        }
        picture::draw(&mut self.out, self.opened, position, &notes)?;
        let score = self.record.running_score().map(|it| self.you.orient(it));
        Ok(match (score, self.opened.table.scoring()) {
            (None, _) | (Some(0), Scoring::Expected) => Ok(()),
            // A game with dice may have no second player.
            (Some(score), Scoring::Expected) => writeln!(self.out, "Your net score: {score}"),
            (Some(score), _) => writeln!(self.out, "Your score minus the table's: {score}"),
        }?)
    }

    /// Draws the values of an unfinished position, and returns the advice.
    fn hint(&mut self, position: &Position) -> Result<String> {
        let (opened, table) = (self.opened, &self.opened.table);
        let moves = Vec::from_iter(table.moves(position.clone())?);
        picture::draw_values(&mut self.out, opened, position, &moves)?;
        let verdict = words::verdict(opened, table.value(position.clone())?);
        Ok(match moves.first().filter(|first| first.best) {
            Some(best) => format!(
                "Try {}. With best play {verdict}.",
                opened.move_name(position, best.action)?
            ),
            None => format!("From here {verdict}; try undo."),
        })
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
