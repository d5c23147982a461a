//! Games that are plain lists of moves, and their values by fixed-point iteration.

use retrotab::rules::{Rules, Scoring};
use retrotab::{Side, Step, Worth};

/// Scores and results are from the mover's side.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub tier: u64,
    pub result: i64,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    pub keeps_turn: bool,
    pub score: i64,
}

/// Play starts at node 0. Keys are of type `Key`, and spread over all its bits.
#[derive(Clone, Debug)]
pub struct Graph<Key, const IS_SUM: bool> {
    pub nodes: Vec<Node>,
    keys: std::marker::PhantomData<Key>,
}

pub type OutcomeGraph = Graph<u64, false>;
pub type SumGraph = Graph<u128, true>;

pub fn edge(to: usize) -> Edge {
    Edge {
        to,
        keeps_turn: false,
        score: 0,
    }
}

impl<Key, const IS_SUM: bool> Graph<Key, IS_SUM> {
    pub fn new(nodes: Vec<Node>) -> Self {
        Graph {
            nodes,
            keys: std::marker::PhantomData,
        }
    }

    /// One tier, in which each node has moves to these others. A mover with none has lost.
    pub fn of_edges(edges: &[&[usize]]) -> Self {
        let node = |to: &&[usize]| Node {
            tier: 0,
            result: -1,
            edges: to.iter().copied().map(edge).collect(),
        };
        Self::new(edges.iter().map(node).collect())
    }

    /// Moves keep the turn and skip tiers, and but for `sum` they loop and go round.
    pub fn random(len: usize, tiers: usize, seed: u64) -> Self {
        let mut state = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(1);
            (state >> 33) as usize % bound
        };
        let (width, most_moves, ends) = (len.div_ceil(tiers), 2 + below(4), 3 + below(12));
        let spread = [3, 2000, 1 << 30][below(3)];
        let node = |at: usize| {
            let first = if IS_SUM { at + 1 } else { at / width * width };
            let moves = match at {
                _ if first == len => 0,
                ..8 => 6,
                _ if below(ends) == 0 => 0,
                _ => 1 + below(most_moves),
            };
            let edge = |_| Edge {
                to: match below(20) {
                    0 if !IS_SUM => at,
                    1 => first + below(len - first),
                    _ => first + below((len - first).min(2 * width)),
                },
                keeps_turn: below(4) == 0,
                score: below(spread) as i64 - spread as i64 / 2,
            };
            Node {
                edges: (0..moves).map(edge).collect(),
                tier: (at / width) as u64 * 1_000_003,
                result: below(5) as i64 - 2,
            }
        };
        Self::new((0..len).map(node).collect())
    }

    /// With moves added, so that play reaches every node.
    pub fn connected(mut self) -> Self {
        (1..self.nodes.len()).for_each(|at| self.nodes[(at - 1) / 4].edges.push(edge(at)));
        self
    }

    /// A line of nodes, 33,000 to a tier, in which each move scores 1.
    pub fn chain(len: usize) -> Self {
        let node = |at: usize| Node {
            tier: at as u64 / 33_000,
            result: 0,
            edges: Vec::from_iter((at + 1..len).take(1).map(|to| Edge {
                score: 1,
                ..edge(to)
            })),
        };
        Self::new((0..len).map(node).collect())
    }

    /// The nodes that play reaches.
    pub fn reached(&self) -> Vec<bool> {
        let (mut is_reached, mut waiting) = (vec![false; self.nodes.len()], vec![0]);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                waiting.extend(self.nodes[at].edges.iter().map(|edge| edge.to));
            }
        }
        is_reached
    }

    /// The value of each node, with the first player to move.
    pub fn values(&self) -> Vec<Worth> {
        if IS_SUM { self.sums() } else { self.outcomes() }
    }

    /// Sweeps until nothing changes.
    fn sums(&self) -> Vec<Worth> {
        let (mut sums, mut before) = (vec![0; self.nodes.len()], Vec::new());
        while sums != before {
            before = sums.clone();
            for (at, node) in self.nodes.iter().enumerate().rev() {
                let sum = |it: &Edge| {
                    it.score
                        + if it.keeps_turn {
                            sums[it.to]
                        } else {
                            -sums[it.to]
                        }
                };
                sums[at] = node.edges.iter().map(sum).max().unwrap_or(node.result);
            }
        }
        sums.into_iter().map(Worth::Sum).collect()
    }

    /// Round *n* decides what can be forced within *n* plies, from what the rounds before decided.
    fn outcomes(&self) -> Vec<Worth> {
        let mut values = vec![Worth::Draw { plies: None }; self.nodes.len()];
        for plies in 0.. {
            let before = values.clone();
            let winner = |it: &Edge| {
                Some(before[it.to].winner()?).map(|side| if it.keeps_turn { side } else { !side })
            };
            for (node, value) in self.nodes.iter().zip(&mut values) {
                let winners = || node.edges.iter().map(winner);
                let winner = match node.result {
                    _ if value.winner().is_some() => continue,
                    1.. if node.edges.is_empty() => Side::Max,
                    0 if node.edges.is_empty() => continue,
                    _ if winners().any(|it| it == Some(Side::Max)) => Side::Max,
                    _ if winners().all(|it| it == Some(Side::Min)) => Side::Min,
                    _ => continue,
                };
                *value = Worth::Win { winner, plies };
            }
            if values == before {
                break;
            }
        }
        values
    }
}

impl<Key, const IS_SUM: bool> Rules for Graph<Key, IS_SUM>
where
    Key: Sync + Copy + Eq + std::hash::Hash + Into<u128> + TryFrom<u128>,
{
    type Position = (usize, Side);
    type Action = usize;
    type Key = Key;

    const NAME: &'static str = "graph";
    const SCORING: Scoring = if IS_SUM {
        Scoring::Sum
    } else {
        Scoring::Outcome
    };

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.nodes.len() as i64].into_iter()
    }

    fn start(&self) -> (usize, Side) {
        (0, Side::Max)
    }

    fn to_move(&self, (_, mover): (usize, Side)) -> Side {
        mover
    }

    fn moves(
        &self,
        (at, mover): (usize, Side),
    ) -> impl Iterator<Item = Step<usize, (usize, Side)>> {
        self.nodes[at]
            .edges
            .iter()
            .zip(0..)
            .map(move |(edge, action)| Step {
                action,
                score: mover.orient(edge.score),
                next: (edge.to, if edge.keeps_turn { mover } else { !mover }),
            })
    }

    fn result(&self, (at, mover): (usize, Side)) -> i64 {
        mover.orient(self.nodes[at].result)
    }

    /// The node in the low bits. Above them, each run of 64 nodes has the same noise.
    fn key(&self, (at, _): (usize, Side)) -> Key {
        let noise = (at as u128 / 64).wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645);
        let key = (noise << 24 | at as u128) & u128::MAX >> (128 - 8 * size_of::<Key>());
        key.try_into().ok().unwrap()
    }

    fn position(&self, key: Key) -> (usize, Side) {
        (key.into() as usize % (1 << 24), Side::Max)
    }

    fn tier(&self, (at, _): (usize, Side)) -> u64 {
        self.nodes[at].tier
    }
}
