//! A Rust program written against 0.1.0. Never edit it.

#![allow(deprecated, reason = "a deprecated call must still work")]

use std::ops::ControlFlow;

use retrotab::staircase::*;
use retrotab::tictactoe::*;
use retrotab::{Table, *};
use retrotab_build::search::*;
use retrotab_build::*;

type Checked = Result<(), Box<dyn std::error::Error>>;

/// Take one or two counters, and whoever takes the last wins: the mover loses at multiples of 3.
struct Pile(u64);

impl Game for Pile {
    type Position = (u64, Side);
    type Action = u64;
    type Value = i64;
    const NAME: &'static str = "pile";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.0 as i64].into_iter()
    }

    fn to_move(&self, (_, side): Self::Position) -> Side {
        side
    }

    fn moves(&self, at: Self::Position) -> impl Iterator<Item = Step<u64, Self::Position>> {
        (1..=at.0.min(2)).map(move |action| Step {
            action,
            score: 0,
            next: (at.0 - action, !at.1),
        })
    }

    fn final_score(&self, position: Self::Position) -> i64 {
        match self.to_move(position) {
            Side::Max => -1,
            Side::Min => 1,
        }
    }

    fn value(&self, _: Self::Position, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        self.0 / 2 + 1
    }

    fn block_len(&self, level: u64) -> u64 {
        (self.0 + 1 - 2 * level).min(2)
    }

    fn index(&self, (left, _): Self::Position) -> Index {
        let (block, slot) = ((self.0 - left) / 2, (self.0 - left) % 2);
        Index { block, slot }
    }

    fn position(&self, Index { block, slot }: Index) -> Self::Position {
        (self.0 - 2 * block - slot, Side::Max)
    }
}

impl Solvable for Pile {}

impl Searchable for Pile {
    fn reachable(&self, (left, _): <Self as Game>::Position) -> Option<u64> {
        Some(2 * left + 1)
    }
}

struct Opening<G: Game> {
    moves: Vec<Move<G>>,
    value: G::Value,
}

fn opening<G: Game>(table: &Table<'_, G>, at: G::Position) -> Result<Opening<G>, Error> {
    let moves: Vec<Move<G>> = table.moves(at)?.collect();
    assert_eq!(moves.len(), table.game().moves(at).count());
    assert_eq!(table.game().to_move(at), Game::to_move(table.game(), at));
    let best: Option<G::Action> = table.best_move(at)?.map(|best| best.action);
    assert_eq!(best, moves.first().map(|first| first.action));
    let value = table.values([at]).next().expect("one was asked for")?;
    Ok(Opening { moves, value })
}

/// `Searchable` alone must bring all of `Game`.
fn searched<G: Searchable>(game: &G, at: G::Position) -> Result<i64, SearchError> {
    assert!(game.index(at).block < game.blocks() && game.reachable(at) > Some(0));
    let mut search: Search<'_, G> = Search::new(game, Method::AlphaBeta).node_limit(1 << 30);
    search.score(at)
}

fn solved<G: Solvable>(game: G, encoding: Encoding) -> Table<'static, G> {
    let watcher = |Progress { done, total, .. }| {
        assert!(done <= total);
        ControlFlow::Continue(())
    };
    let builder = Builder::new().encoding(encoding).threads(1);
    let bytes: Result<_, BuildError> = builder.on_progress(watcher).to_vec(&game);
    let table = Table::new(TableFile::from_vec(bytes.unwrap()).unwrap(), game).unwrap();
    verify_deep::<G>(&table, watcher).unwrap();
    table
}

fn verdict<G: GridGame>(table: &Table<'_, G>, text: &str) -> Result<String, Error> {
    Ok(match table.value(table.parse(text)?)?.into() {
        Outcome::Difference(difference) => format!("{difference:+}"),
        Outcome::Draw { plies } => format!("drawn in {plies}"),
        Outcome::Win { winner, plies } => match winner {
            Mark::O => format!("O in {plies}"),
            Mark::X => format!("X in {plies}"),
        },
    })
}

fn own_game() -> Checked {
    let table = solved(Pile(10), Encoding::Fast);
    for left in 0..=10 {
        let expected = if left % 3 == 0 { -1 } else { 1 };
        assert_eq!(table.value((left, Side::Max))?, expected);
        assert_eq!(searched(table.game(), (left, Side::Min))?, -expected);
    }
    let Opening { moves, value } = opening(&table, (8, Side::Max))?;
    let Move { action, best, .. } = moves[0];
    assert_eq!((value, action, best), (1, 2, true));
    let file = TableFile::from_bytes(table.file().as_bytes())?;
    assert!(matches!(AnyTable::new(file)?, AnyTable::Other(file) if file.game_name() == "pile"));
    Ok(())
}

fn boards() -> Checked {
    let table = tictactoe::Table::classic().checked();
    assert_eq!(verdict(&table, "XO./.../...")?, "X in 5");
    assert_eq!(verdict(&table, "X../.../O.O:x")?, "O in 4");
    assert_eq!(verdict(&table, "X../.../...")?, "drawn in 8");
    let board: Board = "X../.../...:o".parse()?;
    let best = opening(&table, board)?.moves[0];
    assert_eq!(best.action, Cell { row: 1, column: 1 });
    assert_eq!(best.next.to_string(), "X../.O./...:x");
    assert_eq!(table.game().play(board, best.action)?, best.next);
    let refusal: Result<Board, PositionError> = table.parse("XX./.../...");
    assert!(refusal.is_err());

    let table = solved(TicTacToe::new(3, 3, 3, Rule::Difference)?, Encoding::Small);
    assert_eq!(verdict(&table, ".OO/X.O/OXO:x")?, "+2");
    Ok(())
}

fn staircases() -> Checked {
    let game: Staircase<'static> = input::staircase(&b"2 3 2 7 3 9 1 2 3 7 2 2 3 1"[..])?;
    assert_eq!(Builder::new().value(&game, game.start())?, 2);
    assert_eq!(Builder::new().cost(&game)?.positions, 10);
    assert_eq!(searched(&game, Profile::new(&[1, 1])?)?, 5);
    let table: staircase::Table<'_> = solved(game, Encoding::Fast);
    let line: Result<Vec<_>, _> = table.best_line(table.profile(&[2])?).collect();
    assert_eq!(line?.iter().map(|step| step.score).sum::<i64>(), 7);

    let file = TableFile::read("tests/frozen/v1/staircase-9x6-small.rtab")?;
    let version: u32 = file.format_version();
    assert_eq!((version, file.encoding()), (1, Encoding::Small));
    let AnyTable::Staircase(table) = AnyTable::new(file)?.checked() else {
        return Err("another game".into());
    };
    assert_eq!((table.game().rows(), table.game().positions()), (9, 5005));
    let cut = TableFile::from_bytes(&table.file().as_bytes()[..1000]);
    assert!(matches!(cut, Err(Error::Truncated { found: 1000, .. })));
    Ok(())
}

fn main() -> Checked {
    own_game()?;
    boards()?;
    staircases()
}
