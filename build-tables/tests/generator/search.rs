//! The three searches agree with the tables, count their nodes, and refuse what they cannot do.

use std::collections::HashMap;

use retrotab::tictactoe::{self, Rule, TicTacToe};
use retrotab::{Game, GridGame, Index, MAX_VALUE, PositionError, Side, Step, Table, TableFile};
use retrotab_build::search::{Method, Search, SearchError, Searchable};
use retrotab_build::{Builder, Solvable};

use crate::common::oracle::{Boards, Grid};

const METHODS: [Method; 3] = [Method::Minimax, Method::Memo, Method::AlphaBeta];

/// One search serves all positions, so bounds left by one must not spoil the next.
fn check_against_table<G: Solvable + Searchable + Clone>(
    game: &G,
    positions: &[G::Position],
    methods: &[Method],
) {
    let file = TableFile::from_vec(Builder::new().to_vec(game).unwrap()).unwrap();
    let table = Table::new(file, game.clone()).unwrap();
    for &method in methods {
        let mut search = Search::new(game, method);
        for &position in positions {
            let expected = table.score(position).unwrap();
            assert_eq!(
                search.score(position),
                Ok(expected),
                "{method:?} at {position:?}"
            );
        }
    }
}

fn every_board(game: &TicTacToe) -> Vec<tictactoe::Board> {
    let texts =
        Boards::all(game.rows() * game.columns()).map(|cells| String::from_utf8(cells).unwrap());
    let sides = texts.flat_map(|cells| [format!("{cells}:o"), format!("{cells}:x")]);
    sides.filter_map(|text| game.parse(&text).ok()).collect()
}

#[test]
fn all_39366_boards() {
    let game = TicTacToe::default();
    let boards = every_board(&game);
    assert_eq!(boards.len(), 39_366);
    check_against_table(&game, &boards, &METHODS);
}

#[test]
fn small_boards_under_every_rule() {
    for &rule in Rule::ALL {
        for (rows, columns, line) in [
            (1, 1, 1),
            (1, 6, 3),
            (2, 3, 2),
            (4, 2, 3),
            (2, 2, 1),
            (3, 3, 3),
        ] {
            let game = TicTacToe::new(rows, columns, line, rule).unwrap();
            check_against_table(&game, &every_board(&game), &METHODS);
        }
    }
}

#[test]
fn every_profile_of_random_grids() {
    for seed in 0..96 {
        let (rows, columns) = (1 + seed as usize % 7, 1 + seed as usize / 7 % 7);
        let most = [1, 3, 100_000, 1_000_000_000_000][seed as usize % 4];
        let grid = Grid::random(rows, columns, -most * (seed as i64 % 3).min(1)..=most, seed);
        let (game, values) = (grid.game(), grid.values());
        let mut lengths: Vec<_> = values.keys().collect();
        lengths.sort();
        let profiles: Vec<_> = lengths.iter().map(|it| game.profile(it).unwrap()).collect();
        check_against_table(
            &game,
            &profiles,
            &METHODS[usize::from(rows * columns > 16)..],
        );
    }
}

#[test]
fn late_positions_of_an_18x18_grid() {
    let grid = Grid::random(18, 18, 0..=100_000, 1);
    let game = grid.game();
    let mut lengths = vec![18; 18];
    lengths[11..].copy_from_slice(&[16, 15, 15, 13, 12, 12, 9]);
    let mut known = HashMap::new();
    let expected = grid.minimax(&mut lengths, &mut known);
    let profile = game.profile(&lengths).unwrap();
    assert_eq!(game.reachable(profile), Some(known.len() as u64));
    for method in [Method::Memo, Method::AlphaBeta] {
        assert_eq!(Search::new(&game, method).value(profile), Ok(expected));
    }
}

#[test]
fn a_move_may_keep_the_turn() {
    let game = || crate::example::DotsAndBoxes::new(1, 3);
    let file = TableFile::from_vec(Builder::new().to_vec(&game()).unwrap()).unwrap();
    let table = Table::new(file, game()).unwrap();
    for method in METHODS {
        let mut search = Search::new(table.game(), method);
        for drawn in (0..1 << 10).filter(|drawn| method != Method::Minimax || drawn % 8 == 7) {
            for to_move in [Side::Max, Side::Min] {
                let position = crate::example::Position { drawn, to_move };
                assert_eq!(search.value(position), Ok(table.value(position).unwrap()));
            }
        }
    }
}

fn nodes<G: Searchable + GridGame>(game: &G, method: Method) -> u64 {
    let mut search = Search::new(game, method);
    search.value(game.start()).unwrap();
    search.nodes()
}

#[test]
fn node_counts() {
    // The sum of 9!/k!, and one node for the start and for each move of each reachable position.
    let difference = TicTacToe::default();
    assert_eq!(nodes(&difference, Method::Minimax), 986_410);
    let by_ply = [1, 9, 72, 252, 756, 1260, 1680, 1260, 630, 126];
    let moves: u64 = by_ply
        .iter()
        .zip((0..=9).rev())
        .map(|(count, empty)| count * empty)
        .sum();
    assert_eq!(nodes(&difference, Method::Memo), 1 + moves);
    assert_eq!(
        difference.reachable(difference.start()),
        Some(by_ply.iter().sum())
    );
    assert!(nodes(&difference, Method::AlphaBeta) < moves / 2);

    // Each of the 19 steps of the outline is a move in C(18, 9) profiles.
    let grid = Grid::random(10, 10, 0..=100_000, 2).game();
    assert_eq!(nodes(&grid, Method::Memo), 1 + 19 * 48_620);
    assert!(nodes(&grid, Method::AlphaBeta) < 19 * 48_620);
}

#[test]
fn hopeless_jobs_are_refused_before_any_search() {
    for (side, method, advice) in [
        (10, Method::Minimax, "method memo"),
        (32, Method::Minimax, "method table"),
        (14, Method::Memo, "40116600 positions"),
        (32, Method::AlphaBeta, "method table"),
    ] {
        let game = Grid::random(side, side, 0..=9, 3).game();
        let mut search = Search::new(&game, method);
        let refusal = search.value(game.start()).unwrap_err().to_string();
        assert!(refusal.contains(advice), "{refusal}");
        assert_eq!(search.nodes(), 0);
    }
}

#[test]
fn limits_are_exact() {
    let game = TicTacToe::default();
    let search = |method| Search::new(&game, method);
    assert!(
        search(Method::Minimax)
            .node_limit(986_410)
            .value(game.start())
            .is_ok()
    );
    assert!(
        search(Method::Minimax)
            .node_limit(986_409)
            .check([game.start()])
            .is_err()
    );
    assert!(
        search(Method::Minimax)
            .node_limit(1_972_819)
            .check([game.start(); 2])
            .is_err()
    );
    assert!(
        search(Method::Memo)
            .position_limit(6046)
            .value(game.start())
            .is_ok()
    );
    assert!(
        search(Method::Memo)
            .position_limit(6045)
            .check([game.start()])
            .is_err()
    );
    let stopped = search(Method::AlphaBeta)
        .node_limit(100)
        .value(game.start());
    assert_eq!(stopped, Err(SearchError::TooManyNodes { limit: 100 }));
}

#[test]
fn earlier_positions_make_room_for_later_ones() {
    let game = TicTacToe::default();
    let table = tictactoe::Table::difference();
    let mut search = Search::new(&game, Method::Memo).position_limit(7000);
    for board in every_board(&game).into_iter().step_by(7) {
        assert_eq!(search.value(board), Ok(table.value(board).unwrap()));
    }
}

#[test]
fn a_foreign_position_is_refused() {
    let game = TicTacToe::default();
    let found = Search::new(&game, Method::Memo).value("../..:x".parse().unwrap());
    assert!(matches!(
        found,
        Err(SearchError::Position(PositionError::WrongShape { .. }))
    ));
}

/// A counter that `next` moves on, in a position padded to any size.
struct Track<const PADDING: usize> {
    next: fn(u64) -> Vec<u64>,
    score: i64,
}

impl<const PADDING: usize> Game for Track<PADDING> {
    type Position = (u64, [u8; PADDING]);
    type Action = ();
    type Value = i64;
    const NAME: &'static str = "track";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [].into_iter()
    }
    fn to_move(&self, _: Self::Position) -> Side {
        Side::Max
    }
    fn moves(
        &self,
        (at, padding): Self::Position,
    ) -> impl Iterator<Item = Step<(), Self::Position>> {
        (self.next)(at).into_iter().map(move |to| Step {
            action: (),
            score: self.score,
            next: (to, padding),
        })
    }
    fn final_score(&self, _: Self::Position) -> i64 {
        0
    }
    fn value(&self, _: Self::Position, score: i64) -> i64 {
        score
    }
    fn levels(&self) -> u64 {
        1
    }
    fn block_len(&self, _: u64) -> u64 {
        u64::MAX
    }
    fn index(&self, (slot, _): Self::Position) -> Index {
        Index { block: 0, slot }
    }
    fn position(&self, index: Index) -> Self::Position {
        (index.slot, [0; PADDING])
    }
}

impl<const PADDING: usize> Searchable for Track<PADDING> {}

fn track<const PADDING: usize>(
    method: Method,
    score: i64,
    next: fn(u64) -> Vec<u64>,
) -> Result<i64, SearchError> {
    let game = Track::<PADDING> { next, score };
    Search::new(&game, method)
        .position_limit(5000)
        .value((0, [0; PADDING]))
}

#[test]
fn a_broken_game_is_an_error() {
    for method in METHODS {
        let position = "(5, [])".to_owned();
        let round = |at| vec![if at == 9 { 5 } else { at + 1 }; 2];
        assert_eq!(
            track::<0>(method, 1, round),
            Err(SearchError::Cycle { position })
        );
        assert!(matches!(
            track::<4096>(method, 1, round),
            Err(SearchError::Cycle { .. })
        ));

        let endless = track::<0>(method, 1, |at| vec![at + 1]);
        assert!(
            matches!(endless, Err(SearchError::TooDeep { plies: 1024.. })),
            "{endless:?}"
        );

        let two_moves = |at| (at + 1..3).take(1).collect();
        assert_eq!(
            track::<0>(method, MAX_VALUE / 2, two_moves),
            Ok(MAX_VALUE - 1)
        );
        for score in [MAX_VALUE, i64::MAX, i64::MIN] {
            let found = track::<0>(method, score, two_moves);
            assert!(
                matches!(found, Err(SearchError::ValueTooLarge { .. })),
                "{found:?}"
            );
        }
    }
}

#[test]
fn a_game_of_unknown_size_stops_at_the_position_limit() {
    let tree = |at| {
        if at < 1 << 20 {
            vec![2 * at + 1, 2 * at + 2]
        } else {
            vec![]
        }
    };
    for method in [Method::Memo, Method::AlphaBeta] {
        assert_eq!(
            track::<0>(method, 1, tree),
            Err(SearchError::TooManyPositions { limit: 5000 })
        );
    }
}
