//! Rust programs written against the released manual. See ../README.md before you edit them.

mod built_in;
mod indexed;
mod rules;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

type Checked = Result<(), Box<dyn std::error::Error>>;

/// A game's command reads the arguments of its process, so this program runs itself as each game.
const GAME: &str = "FROZEN_GAME";

fn main() -> ExitCode {
    match env::var(GAME).as_deref() {
        Ok("torere") => return rules::torere::command(),
        Ok("coins") => return rules::command(),
        Ok("indexed") => return indexed::command(),
        _ => {}
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frozen");
    fs::create_dir_all(&folder).unwrap();
    built_in::check().unwrap();
    rules::torere::check(&folder).unwrap();
    rules::check(&folder).unwrap();
    indexed::check(&folder).unwrap();
    ExitCode::SUCCESS
}

/// Runs a game's command in `folder`, expects it to succeed, and returns what it printed.
fn run(game: &str, folder: &Path, arguments: &str) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(GAME, game).current_dir(folder);
    let output = command.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{game} {arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// Both `rules` and `indexed` have this game: take one or two coins and keep them. By induction,
/// the mover's lead repeats with every four coins that are left.
fn lead(coins_left: u64) -> i64 {
    [0, 1, 2, 1][coins_left as usize % 4]
}
