//! A game that is not built in: the example, and games that break the trait's contract.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use retrotab::{AnyTable, Encoding, Error, Game, Index, MAX_VALUE, Side, Step, Table, TableFile};
use retrotab_build::{BuildError, Builder, Fault, Progress, Solvable, verify_deep};

use crate::example::{DotsAndBoxes, Position, START};

fn solve<G: Solvable>(game: G, encoding: Encoding) -> Result<Table<'static, G>, BuildError> {
    let bytes = Builder::new().encoding(encoding).to_vec(&game)?;
    Ok(Table::new(TableFile::from_vec(bytes).unwrap(), game).unwrap())
}

/// Dots and boxes on coordinates: dots are at even ones, boxes at odd ones, and edges between.
#[derive(Default)]
struct Paper {
    edges: Vec<(i32, i32)>,
    known: HashMap<BTreeSet<(i32, i32)>, i64>,
}

impl Paper {
    fn new(rows: i32, columns: i32) -> Paper {
        let points = (0..=2 * rows).flat_map(|y| (0..=2 * columns).map(move |x| (y, x)));
        let mut edges: Vec<_> = points.filter(|(y, x)| (y + x) % 2 == 1).collect();
        edges.sort_by_key(|&(y, x)| (y % 2, y, x));
        let known = HashMap::new();
        Paper { edges, known }
    }

    /// What the mover gains from here on.
    fn negamax(&mut self, drawn: &BTreeSet<(i32, i32)>) -> i64 {
        if let Some(&value) = self.known.get(drawn) {
            return value;
        }
        let around = |(y, x)| [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)];
        let open = self.edges.iter().filter(|edge| !drawn.contains(edge));
        let mut best = None;
        for edge in open.copied().collect::<Vec<_>>() {
            let after: BTreeSet<_> = drawn.iter().copied().chain([edge]).collect();
            let boxes = around(edge).into_iter().filter(|(y, _)| y % 2 == 1);
            let won = boxes.filter(|&at| around(at).iter().all(|side| after.contains(side)));
            best = best.max(Some(match won.count() as i64 {
                0 => -self.negamax(&after),
                won => won + self.negamax(&after),
            }));
        }
        self.known.insert(drawn.clone(), best.unwrap_or(0));
        best.unwrap_or(0)
    }
}

#[test]
fn dots_and_boxes_equals_an_independent_search() {
    for (rows, columns) in [(1, 1), (1, 3), (2, 2)] {
        let table = solve(DotsAndBoxes::new(rows, columns), Encoding::Fast).unwrap();
        let mut paper = Paper::new(rows as i32, columns as i32);
        for drawn in 0..1 << paper.edges.len() {
            let edges = paper.edges.iter().zip(0..);
            let set = edges.filter(|(_, bit)| drawn >> bit & 1 == 1);
            let gain = paper.negamax(&set.map(|(&edge, _)| edge).collect());
            for (to_move, value) in [(Side::Max, gain), (Side::Min, -gain)] {
                assert_eq!(table.value(Position { drawn, to_move }).unwrap(), value);
            }
        }
    }
}

#[test]
fn a_larger_game_is_the_same_on_any_threads_and_passes_the_proof() {
    let build = |threads| {
        Builder::new()
            .threads(threads)
            .to_vec(&DotsAndBoxes::new(2, 3))
    };
    let bytes = build(1).unwrap();
    assert!(bytes == build(3).unwrap());
    let table = Table::new(TableFile::from_vec(bytes).unwrap(), DotsAndBoxes::new(2, 3)).unwrap();
    verify_deep(&table, |_| ControlFlow::Continue(())).unwrap();
    let line = table.best_line(START).map(|step| step.unwrap().score);
    assert_eq!(line.sum::<i64>(), table.value(START).unwrap());
}

/// One level of finished positions, enough for a table that a batch reads ahead in.
struct Endings;

const ENDINGS: u64 = 1 << 20;

impl Game for Endings {
    type Position = u64;
    type Action = ();
    type Value = i64;

    const NAME: &'static str = "endings";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        std::iter::empty()
    }

    fn to_move(&self, position: u64) -> Side {
        assert!(position < ENDINGS, "a position that was not admitted");
        Side::Max
    }

    fn moves(&self, _: u64) -> impl Iterator<Item = Step<(), u64>> {
        std::iter::empty()
    }

    fn final_score(&self, position: u64) -> i64 {
        position.pow(2) as i64
    }

    fn value(&self, _: u64, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        1
    }

    fn block_len(&self, _: u64) -> u64 {
        ENDINGS
    }

    fn index(&self, slot: u64) -> Index {
        Index { block: 0, slot }
    }

    fn position(&self, index: Index) -> u64 {
        index.slot
    }
}

impl Solvable for Endings {}

#[test]
fn a_batch_asks_the_rules_nothing_about_a_position_that_they_refuse() {
    let table = solve(Endings, Encoding::Fast).unwrap();
    assert!(table.file().as_bytes().len() > 4 << 20);
    let mut values = table.values([3, ENDINGS, ENDINGS, 5]).map(Result::ok);
    assert_eq!([values.next(), values.next()], [Some(Some(9)), Some(None)]);
    assert_eq!(values.flatten().sum::<i64>(), 25);
}

#[test]
fn a_table_refuses_another_game() {
    let bytes = Builder::new().to_vec(&DotsAndBoxes::new(1, 2)).unwrap();
    let file = || TableFile::from_bytes(&bytes).unwrap();
    let start = AnyTable::try_from(file()).unwrap().start();
    assert!(matches!(start, Err(Error::NoRules { .. })));
    let refusal = Table::new(file(), DotsAndBoxes::new(2, 1)).err();
    assert!(matches!(refusal, Some(Error::WrongParameters { .. })));
    assert_eq!(
        retrotab::staircase::Table::try_from(file())
            .unwrap_err()
            .to_string(),
        "expected a table of staircase, found a table of dots-and-boxes"
    );
}

#[test]
fn small_is_refused_where_a_move_keeps_the_turn() {
    let refusal = solve(DotsAndBoxes::new(1, 2), Encoding::Small)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("keeps the turn"), "{refusal}");
}

/// A game given by its moves. Position `10 * level + slot` is one of ten in its level, and the
/// maximiser moves in even levels.
struct Graph {
    moves: Vec<(u64, i64, u64)>,
    /// A position that is given the index of the one before it.
    misplaced: Option<u64>,
}

fn graph(moves: &[(u64, i64, u64)]) -> Graph {
    let moves = moves.to_vec();
    let misplaced = None;
    Graph { moves, misplaced }
}

impl Game for Graph {
    type Position = u64;
    type Action = usize;
    type Value = i64;

    const NAME: &'static str = "graph";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        std::iter::empty()
    }

    fn to_move(&self, position: u64) -> Side {
        [Side::Max, Side::Min][position as usize / 10 % 2]
    }

    fn moves(&self, position: u64) -> impl Iterator<Item = Step<usize, u64>> {
        let moves = self.moves.iter().enumerate();
        let from_here = moves.filter(move |(_, (from, ..))| *from == position);
        from_here.map(|(action, &(_, score, next))| Step {
            action,
            score,
            next,
        })
    }

    fn final_score(&self, position: u64) -> i64 {
        position as i64
    }

    fn value(&self, _: u64, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        4
    }

    fn block_len(&self, _: u64) -> u64 {
        10
    }

    fn index(&self, position: u64) -> Index {
        let place = position - u64::from(self.misplaced == Some(position));
        let (block, slot) = (place / 10, place % 10);
        Index { block, slot }
    }

    fn position(&self, index: Index) -> u64 {
        10 * index.block + index.slot
    }
}

impl Solvable for Graph {}

#[test]
fn moves_within_a_level_may_go_in_any_order_of_slots() {
    let game = graph(&[
        (5, 1, 2),
        (2, 1, 7),
        (7, 1, 13),
        (5, 0, 11),
        (13, -4, 20),
        (13, 0, 21),
    ]);
    let table = solve(game, Encoding::Fast).unwrap();
    assert_eq!(table.value(5).unwrap(), 1 + 1 + 1 - 4 + 20);
}

#[test]
fn small_serves_a_game_whose_turns_alternate() {
    let moves = [
        (0, 1, 10),
        (0, 2, 11),
        (10, 0, 25),
        (10, 3, 20),
        (11, 0, 26),
        (26, -9, 30),
    ];
    let table = solve(graph(&moves), Encoding::Small).unwrap();
    let values = [0, 10, 11, 12, 26, 30].map(|position| table.value(position).unwrap());
    assert_eq!(values, [24, 23, 21, 12, 21, 30]);
}

#[test]
fn any_number_of_moves_come_best_first() {
    let moves: Vec<_> = (0..100).map(|nth| (0, nth * 37 % 25, 10)).collect();
    let mut expected: Vec<usize> = (0..100).collect();
    expected.sort_by_key(|&nth| -moves[nth].1);
    let table = solve(graph(&moves), Encoding::Fast).unwrap();
    let listed = table.moves(0).unwrap().map(|each| each.action);
    assert_eq!(listed.collect::<Vec<_>>(), expected);
    assert_eq!(table.best_moves(0).unwrap().count(), 4);
}

#[test]
fn a_broken_game_gets_an_error_that_names_the_position() {
    let fault = |game| match solve(game, Encoding::Fast).err().unwrap() {
        BuildError::BrokenGame { position, fault } => (position.parse().unwrap(), fault),
        other => panic!("{other}"),
    };
    let of = |moves: &[_]| -> (u64, Fault) { fault(graph(moves)) };
    assert!(matches!(
        of(&[(31, 0, 45)]),
        (31, Fault::IndexOutOfRange { .. })
    ));
    assert!(matches!(
        of(&[(21, 0, 12)]),
        (21, Fault::Backward { from: 2, to: 1, .. })
    ));
    assert!(matches!(
        of(&[(3, 0, 25)]),
        (3, Fault::SkipsLevel { from: 0, to: 2, .. })
    ));
    assert!(matches!(of(&[(14, 0, 14)]), (14, Fault::Cycle { .. })));
    assert!(matches!(
        of(&[(1, 0, 2), (2, 0, 3), (3, 0, 1)]),
        (1..=3, Fault::Cycle { .. })
    ));
    assert!(matches!(
        of(&[(7, i64::MIN, 10)]),
        (7, Fault::ValueTooLarge)
    ));
    assert!(matches!(
        of(&[(7, MAX_VALUE, 10)]),
        (7, Fault::ValueTooLarge)
    ));
    let misplaced = Some(17);
    let collision = fault(Graph {
        misplaced,
        ..graph(&[])
    });
    assert!(matches!(collision, (17, Fault::IndexMismatch { .. })));
}

#[test]
fn a_broken_game_leaves_no_files() {
    let folder = tempfile::tempdir().unwrap();
    let built = Builder::new().to_file(&graph(&[(3, 0, 25)]), folder.path().join("t.rtab"));
    assert!(matches!(built, Err(BuildError::BrokenGame { .. })));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_cycle_is_called_one() {
    let cycle = graph(&[(1, 0, 2), (2, 0, 1)]);
    let said = solve(cycle, Encoding::Fast).err().unwrap().to_string();
    assert!(
        said.contains("cycle") && !said.contains("backward"),
        "{said}"
    );
}

#[test]
fn a_stopped_build_resumes_to_the_same_bytes() {
    let (game, folder) = (DotsAndBoxes::new(2, 2), tempfile::tempdir().unwrap());
    let path = folder.path().join("t.rtab");
    let halfway = |progress: Progress| match 2 * progress.done < progress.total {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let stopped = Builder::new().on_progress(halfway).to_file(&game, &path);
    assert!(matches!(stopped, Err(BuildError::Stopped)));
    let report = Builder::new().to_file(&game, &path).unwrap();
    assert!((1..report.bytes).contains(&report.resumed_bytes));
    assert!(std::fs::read(path).unwrap() == Builder::new().to_vec(&game).unwrap());
}

/// Each position moves to the same slot two blocks on, and the values take as many bits as any can.
#[derive(Clone, Copy)]
struct Stack {
    levels: u64,
    blocks_a_level: u64,
    block_len: u64,
    /// Added to the last block's level.
    slip: u64,
}

const fn stack(levels: u64, blocks_a_level: u64, block_len: u64) -> Stack {
    Stack {
        levels,
        blocks_a_level,
        block_len,
        slip: 0,
    }
}

impl Game for Stack {
    type Position = (u64, u64);
    type Action = ();
    type Value = i64;

    const NAME: &'static str = "stack";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        std::iter::empty()
    }

    fn to_move(&self, (block, _): (u64, u64)) -> Side {
        [Side::Max, Side::Min][block as usize / 2 % 2]
    }

    fn moves(&self, (block, slot): (u64, u64)) -> impl Iterator<Item = Step<(), (u64, u64)>> {
        let (action, score, next) = ((), 0, (block + 2, slot));
        (next.0 < self.blocks())
            .then_some(Step {
                action,
                score,
                next,
            })
            .into_iter()
    }

    fn final_score(&self, (_, slot): (u64, u64)) -> i64 {
        MAX_VALUE * (slot as i64 % 2)
    }

    fn value(&self, _: (u64, u64), score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        self.levels
    }

    fn blocks(&self) -> u64 {
        self.levels * self.blocks_a_level
    }

    fn level_of(&self, block: u64) -> u64 {
        block / self.blocks_a_level
            + if block + 1 == self.blocks() {
                self.slip
            } else {
                0
            }
    }

    fn block_len(&self, _: u64) -> u64 {
        self.block_len
    }

    fn index(&self, (block, slot): (u64, u64)) -> Index {
        Index { block, slot }
    }

    fn position(&self, index: Index) -> (u64, u64) {
        (index.block, index.slot)
    }
}

impl Solvable for Stack {}

#[test]
fn small_is_refused_where_a_move_joins_two_odd_blocks() {
    let refusal = solve(stack(2, 2, 1), Encoding::Small).err().unwrap();
    let BuildError::BrokenGame { position, fault } = refusal else {
        panic!("{refusal}");
    };
    let next = "(3, 0)".into();
    assert_eq!((&*position, fault), ("(1, 0)", Fault::BothLeftOut { next }));
}

#[test]
fn a_block_past_the_last_level_and_a_game_with_no_positions_are_refused() {
    let slipped = Stack {
        slip: 5,
        ..stack(3, 2, 1)
    };
    let refusal = Builder::new().to_vec(&slipped).unwrap_err();
    assert!(matches!(
        refusal,
        BuildError::LevelOutOfRange {
            block: 5,
            level: 7,
            levels: 3
        }
    ));
    let refusal = Builder::new().to_vec(&stack(3, 2, 0)).unwrap_err();
    assert!(matches!(refusal, BuildError::NoPositions));
}

/// Each shape is built in a process of its own, which is this test again.
#[test]
#[cfg(target_os = "linux")]
fn the_memory_of_a_build_is_between_the_least_and_the_estimate() {
    const SHAPES: [Stack; 4] = [
        stack(3, 2, 500_000),
        stack(1, 2, 1_000_000),
        stack(2, 50_000, 2),
        stack(50_000, 2, 2),
    ];
    let Ok(shape) = std::env::var("SHAPE") else {
        let name = std::thread::current().name().unwrap().to_owned();
        for shape in 0..SHAPES.len() {
            let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
            alone
                .args(["--exact", &name])
                .env("SHAPE", shape.to_string());
            let said = String::from_utf8(alone.output().unwrap().stdout).unwrap();
            assert!(said.contains("ok. 1 passed"), "shape {shape}: {said}");
        }
        return;
    };
    let peak = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let rest = status.split_once("VmHWM:").unwrap().1;
        1024 * rest
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    let (game, folder) = (
        SHAPES[shape.parse::<usize>().unwrap()],
        tempfile::tempdir().unwrap(),
    );
    let (mut builder, path) = (Builder::new().threads(1), folder.path().join("t.rtab"));
    // This brings the code into memory.
    builder.to_file(&stack(2, 2, 2), &path).unwrap();
    let (before, cost) = (peak(), builder.cost(&game).unwrap());
    builder.to_file(&game, &path).unwrap();
    let taken = peak() - before;
    let likely = cost.least_memory.max(cost.memory / 3)..=cost.memory;
    assert!(likely.contains(&taken), "{taken} for {cost:?}");
}
