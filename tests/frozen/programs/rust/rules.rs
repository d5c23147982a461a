//! Games from their rules, as docs/own-game.md and examples/ write them.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;

use retrotab::rules::{KeyTable, Keyed, Rules, Scoring, Summary};
use retrotab::{Encoding, Error, PositionError, Side, Step, Table, TableFile, Worth};
use retrotab_build::command::{self, Notation};
use retrotab_build::{Builder, verify_deep};

use crate::{Checked, lead, run};

pub mod torere {
    use std::ops::ControlFlow;
    use std::path::Path;

    use retrotab::rules::Played;
    use retrotab::{Encoding, Table, TableFile};
    use retrotab_build::{Builder, verify_deep};

    use crate::{Checked, run};

    include!("torere.rs");

    pub fn command() -> std::process::ExitCode {
        main()
    }

    pub fn check(folder: &Path) -> Checked {
        let path = folder.join("torere.rtab");
        let game = Played::new(Torere);
        let mut builder = Builder::new().encoding(Encoding::Tiny);
        builder.to_file(&game, &path)?;

        let table = Table::new(TableFile::read(&path)?, game)?;
        let position = table.game().play(table.start(), 0).expect("a legal move");
        let best = table.best_move(position)?;
        verify_deep(&table, |_| ControlFlow::Continue(()))?;
        // Only the piece on point 7 is beside the empty point.
        assert_eq!(best.map(|it| it.action), Some(7));
        assert!(table.best_line(table.start()).count() > 1);

        let torere = |arguments| run("torere", folder, arguments);
        torere("build -o torere.rtab");
        assert_eq!(torere("query torere.rtab start"), "0");
        assert!(torere("show torere.rtab 07").contains("OXXXOOO.X"));
        assert!(torere("play torere.rtab").contains("XXXXOOOO."));
        Ok(())
    }
}

struct Coins(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pile {
    left: u64,
    mover: Side,
}

impl Coins {
    fn new([coins]: [i64; 1]) -> Result<Self, String> {
        Ok(Coins(coins.try_into().map_err(|_| "too few coins")?))
    }
}

impl Rules for Coins {
    type Position = Pile;
    type Action = u64;
    type Key = u64;

    const NAME: &'static str = "coins";
    const SCORING: Scoring = Scoring::Sum;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.0 as i64].into_iter()
    }

    fn start(&self) -> Pile {
        self.position(self.0)
    }

    fn to_move(&self, pile: Pile) -> Side {
        pile.mover
    }

    fn moves(&self, Pile { left, mover }: Pile) -> impl Iterator<Item = Step<u64, Pile>> {
        (1..=left.min(2)).map(move |action| Step {
            action,
            score: mover.orient(action as i64),
            next: Pile {
                left: left - action,
                mover: !mover,
            },
        })
    }

    fn result(&self, _: Pile) -> i64 {
        0
    }

    fn key(&self, pile: Pile) -> u64 {
        pile.left
    }

    fn position(&self, left: u64) -> Pile {
        let mover = Side::Max;
        Pile { left, mover }
    }

    fn tier(&self, pile: Pile) -> u64 {
        self.0.saturating_sub(pile.left)
    }
}

impl Notation<Pile, u64> for Coins {
    fn parse(&self, text: &str) -> Result<Pile, String> {
        let left = text.strip_suffix(":1").and_then(|left| left.parse().ok());
        Ok(self.position(left.ok_or("expected a pile, as 5:1")?))
    }

    fn print(&self, pile: Pile) -> String {
        format!("{}:{}", pile.left, pile.mover as u8 + 1)
    }

    fn print_move(&self, taken: u64) -> String {
        taken.to_string()
    }

    fn draw(&self, pile: Pile) -> String {
        "()".repeat(pile.left as usize)
    }
}

pub fn command() -> ExitCode {
    command::run_rules([("coins", 4)], Coins::new)
}

#[allow(unsafe_code, reason = "the manual maps a table")]
pub fn check(folder: &Path) -> Checked {
    let (path, game) = (folder.join("coins.rtab"), Keyed(Coins(6)));
    assert_eq!(Builder::new().cost(&game)?.positions, 7);
    assert_eq!(Builder::new().to_file(&game, &path)?.positions, 7);

    // SAFETY: nothing changes the file while it is mapped.
    let table = Table::new(unsafe { TableFile::map(&path)? }, game)?;
    verify_deep(&table, |_| ControlFlow::Continue(()))?;
    let value = |left| table.value(Coins(6).position(left));
    for left in 0..=6 {
        assert_eq!(value(left)?, Worth::from(lead(left)));
    }
    let refusal = value(7).unwrap_err();
    assert!(matches!(
        refusal,
        Error::Position(PositionError::NotInTable)
    ));
    let summary = Summary::of(&TableFile::read(&path)?)?.expect("a table of rules");
    assert_eq!([summary.wins, summary.draws, summary.losses], [5, 2, 0]);

    let by_key = KeyTable::new(TableFile::read(&path)?)?;
    by_key.expect_rules("coins", &[6])?;
    assert!(by_key.expect_rules("coins", &[7]).is_err());
    assert_eq!(by_key.value(1, 5)?.number(), lead(5));

    let bytes = Builder::new()
        .encoding(Encoding::Tiny)
        .to_vec(&Keyed(Coins(6)))?;
    let by_key = KeyTable::new(TableFile::from_bytes(&bytes)?)?;
    assert!(by_key.value(0, 6).is_err());
    assert_eq!(by_key.value_of_reached(0, 6)?.number(), lead(6));

    let coins = |arguments| run("coins", folder, arguments);
    coins("build --coins 10 --dry-run");
    coins("build --coins 10 -o ten.rtab");
    coins("verify ten.rtab --deep");
    assert_eq!(coins("query ten.rtab start 5:1 1"), "2\n1\n-1");
    assert!(coins("query ten.rtab start --json").contains(r#""move":"2""#));
    assert!(coins("show ten.rtab 3:1").contains("()()()"));
    assert!(coins("info ten.rtab --json").contains(r#""scoring":"sum""#));
    assert_eq!(coins("export ten.rtab").lines().count(), 1 + 11);
    Ok(())
}
