//! A game with an index, as docs/own-game.md and examples/dots_and_boxes.rs write one.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use retrotab::{Game, Index, Side, Step, Table, TableFile};
use retrotab_build::command::{self, Notation};
use retrotab_build::search::{Method, Search, Searchable};
use retrotab_build::{Builder, Solvable, verify_deep};

use crate::{Checked, lead, run};

struct Coins(u64);
/// The coins that are left, and who moves.
type Pile = (u64, Side);

/// Each pile is a block, and two blocks make a level.
impl Game for Coins {
    type Position = Pile;
    type Action = u64;
    type Value = i64;

    const NAME: &'static str = "indexed-coins";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.0 as i64].into_iter()
    }

    fn to_move(&self, (_, mover): Pile) -> Side {
        mover
    }

    fn moves(&self, (left, mover): Pile) -> impl Iterator<Item = Step<u64, Pile>> {
        (1..=left.min(2)).map(move |action| Step {
            action,
            score: mover.orient(action as i64),
            next: (left - action, !mover),
        })
    }

    fn final_score(&self, _: Pile) -> i64 {
        0
    }

    fn value(&self, _: Pile, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        self.0 / 2 + 1
    }

    fn blocks(&self) -> u64 {
        self.0 + 1
    }

    fn level_of(&self, block: u64) -> u64 {
        block / 2
    }

    fn block_len(&self, _: u64) -> u64 {
        1
    }

    fn index(&self, (left, _): Pile) -> Index {
        let block = self.0 - left;
        Index { block, slot: 0 }
    }

    fn position(&self, index: Index) -> Pile {
        (self.0 - index.block, Side::Max)
    }
}

impl Solvable for Coins {}
impl Searchable for Coins {}

impl Notation<Pile, u64> for Coins {
    fn parse(&self, text: &str) -> Result<Pile, String> {
        match text {
            "start" => Ok((self.0, Side::Max)),
            _ => Err("expected start".into()),
        }
    }

    fn print(&self, (left, mover): Pile) -> String {
        format!("{left} for {mover:?}")
    }

    fn print_move(&self, taken: u64) -> String {
        taken.to_string()
    }
}

pub fn command() -> ExitCode {
    command::run([("coins", 4)], |[coins]| Ok(Coins(coins as u64)))
}

pub fn check(folder: &Path) -> Checked {
    let (game, path) = (Coins(10), folder.join("indexed.rtab"));
    let report = Builder::new().to_file(&game, &path)?;
    let bytes = std::fs::metadata(&path)?.len();
    assert_eq!((report.positions, report.bytes), (11, bytes));

    let table = Table::new(TableFile::read(&path)?, game)?;
    verify_deep(&table, |_| ControlFlow::Continue(()))?;
    for left in 0..=10 {
        assert_eq!(table.value((left, Side::Max))?, lead(left));
        let searched = Search::new(table.game(), Method::AlphaBeta).value((left, Side::Min))?;
        assert_eq!(searched, -lead(left));
    }
    let first = table.best_line((10, Side::Max)).next().expect("a move")?;
    assert_eq!((first.action, first.score), (2, 2));
    assert_eq!(first.next, (8, Side::Min));

    let coins = |arguments| run("indexed", folder, arguments);
    coins("build --coins 6 -o six.rtab");
    coins("verify six.rtab --deep");
    assert_eq!(coins("query six.rtab start"), "2");
    Ok(())
}
