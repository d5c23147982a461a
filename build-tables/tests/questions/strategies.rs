//! Strategies, replayed against every reply.

use std::collections::{HashMap, HashSet};

use retrotab::any::{Kind, Position};
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab::{AnyTable, Encoding, Side};
use retrotab_build::analysis::{self, Advice};

use crate::connect_four::ConnectFour;
use crate::kalah::Kalah;
use crate::tapatan::Tapatan;
use crate::ur::Ur;
use crate::{built_in, go_on, solved};

fn strategy<'a>(table: &AnyTable<'a>, from: &str, side: Side) -> Vec<Advice<'a>> {
    analysis::strategy(table, &table.parse(from).unwrap(), side, None, go_on).unwrap()
}

/// Plays a strategy by the rules alone, with no look at a value.
struct Replay<'t> {
    table: &'t AnyTable<'t>,
    side: Side,
    /// For each key, the key that the advised move leads to.
    advice: HashMap<u128, u128>,
    used: HashSet<u128>,
    /// The least result that the side gets from a position, and the most plies that it takes.
    /// Coming round is a draw.
    worst: HashMap<(u128, Side), (i64, u32)>,
}

impl Replay<'_> {
    /// Asserts that the strategy has every position that it needs, and no other.
    fn run(table: &AnyTable<'_>, from: &str, side: Side) -> (i64, u32) {
        let all = strategy(table, from, side);
        let advice = all.iter().map(|advice| {
            // It is read from the texts, as a user would.
            let at = table.parse(&advice.at.text).unwrap().position;
            let next = table.play_moves(at.clone(), &advice.name, |_| {}).unwrap();
            let images = advice
                .images
                .iter()
                .map(|it| table.parse(&it.text).unwrap());
            assert!(
                images
                    .into_iter()
                    .all(|image| image.position.node().key == at.node().key)
            );
            (at.node().key, next.node().key)
        });
        let mut replay = Replay {
            table,
            side,
            advice: advice.collect(),
            used: HashSet::new(),
            worst: HashMap::new(),
        };
        let worst = replay.worst_from(&table.parse(from).unwrap().position);
        assert_eq!(replay.used.len(), all.len());
        worst
    }

    fn worst_from(&mut self, at: &Position) -> (i64, u32) {
        let node = *at.node();
        if node.kind.has_result() {
            return (self.side.orient(node.result), 0);
        } else if let Some(&known) = self.worst.get(&(node.key, node.mover)) {
            return known;
        }
        self.worst.insert((node.key, node.mover), (0, 0));
        let mut moves = self.table.rules().successors(at).unwrap();
        if node.kind == Kind::Choice && node.mover == self.side {
            self.used.insert(node.key);
            moves.retain(|it| it.next.node().key == self.advice[&node.key]);
        }
        let mut worst = (i64::MAX, 0);
        for each in moves {
            let (result, plies) = self.worst_from(&each.next);
            worst = (
                worst.0.min(result + self.side.orient(each.score)),
                worst.1.max(plies + 1),
            );
        }
        self.worst.insert((node.key, node.mover), worst);
        worst
    }
}

#[test]
fn neither_side_loses_tic_tac_toe_or_connect_four() {
    let classic = TicTacToe::new(3, 3, 3, Rule::Classic).unwrap();
    let four = solved(ConnectFour::new([4, 4]).unwrap(), Encoding::Tiny);
    for table in [built_in(&classic, Encoding::Fast), four] {
        for side in [Side::Max, Side::Min] {
            assert_eq!(Replay::run(&table, "start", side).0, 0);
        }
    }
}

/// Tapatan can go round for ever, so a move that only keeps the win might get nowhere.
#[test]
fn a_win_is_reached_in_time_whatever_the_replies() {
    let table = solved(Tapatan, Encoding::Fast);
    for (from, winner) in [("start", Side::Max), ("b1", Side::Min)] {
        let value = table.value(table.parse(from).unwrap().position).unwrap();
        assert_eq!(
            Replay::run(&table, from, winner),
            (1, value.plies().unwrap())
        );
    }
}

#[test]
fn points_are_collected_where_a_move_keeps_the_turn() {
    let table = solved(Kalah::new([3, 2]).unwrap(), Encoding::Fast);
    let value = table.value(table.start().unwrap()).unwrap().number();
    for side in [Side::Max, Side::Min] {
        assert_eq!(Replay::run(&table, "start", side).0, side.orient(value));
    }
}

#[test]
fn every_throw_is_covered() {
    let table = solved(Ur::new([1]).unwrap(), Encoding::Fast);
    Replay::run(&table, "start", Side::Min);
    let all = strategy(&table, "start", Side::Min);
    assert!(all.len() > 100 && all.iter().all(|advice| advice.play.best));
}

#[test]
fn it_is_smaller_than_always_playing_the_first_best_move() {
    let table = solved(ConnectFour::new([4, 4]).unwrap(), Encoding::Fast);
    let (mut plain, mut waiting) = (HashSet::new(), vec![table.start().unwrap()]);
    while let Some(at) = waiting.pop() {
        if let Some(best) = table.best_move(at.clone()).unwrap()
            && plain.insert(at.node().key)
        {
            waiting.extend(table.moves(best.next).unwrap().map(|reply| reply.next));
        }
    }
    let (all, start) = (
        strategy(&table, "start", Side::Max),
        table.parse("start").unwrap(),
    );
    assert!(
        4 * all.len() < 3 * plain.len(),
        "{} against {}",
        all.len(),
        plain.len()
    );

    let short = analysis::strategy(&table, &start, Side::Max, Some(3), go_on).unwrap();
    assert!(Vec::from_iter(short.iter().map(|it| it.depth)) == [0, 2, 2, 2, 2]);
}
