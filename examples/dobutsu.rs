//! Dobutsu shogi: 246,803,167 positions, all in one tier, since captured pieces come back.
//!
//! As in Tanaka's analysis, a position is finished when the mover can take the lion, which is a
//! win, or else when the other lion has reached the mover's back rank, which is a loss.
//!
//! ```sh
//! cargo run --release --example dobutsu -- build --encoding tiny -o dobutsu.rtab
//! cargo run --release --example dobutsu -- show dobutsu.rtab "b3b2 c1c2"
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::kit::{Fields, Grid, places};
use retrotab::rules::Rules;
use retrotab::{Diagram, Look, Notation, Point, Side, Step};

const GRID: Grid = Grid::new(3, 4);
const KEY: Fields<2> = Fields::new([12, 48]);

// What a square holds: 0, one of the mover's pieces, or one of these plus `THEIRS`.
const CHICK: u64 = 1;
const LION: u64 = 4;
const HEN: u64 = 5;
const THEIRS: u64 = 8;
const LETTERS: &[u8; 14] = b".CEGLH...ceglh";
/// The pieces that can be in hand, in the order of `Board::hands`.
const HELD: [u64; 6] = [1, 2, 3, 9, 10, 11];

/// For a chick, an elephant, a giraffe, a lion and a hen: the steps that it may take, as a bit for
/// each of the 3x3 squares around it, in reading order with the mover at the bottom.
const STEPS: [u32; 6] = [0, 0o002, 0o505, 0o252, 0o757, 0o257];

/// The squares that each piece reaches from each square.
const REACH: [[u32; 12]; 6] = {
    let (mut reach, mut nth) = ([[0; 12]; 6], 0);
    while nth < 6 * 12 * 9 {
        let (piece, from, step) = (nth / 108, nth / 9 % 12, nth % 9);
        let (row, column) = (from / 3 + step / 3, from % 3 + step % 3);
        if STEPS[piece] >> step & 1 == 1 && matches!((row, column), (1..=4, 1..=3)) {
            reach[piece][from] |= 1 << (3 * row + column - 4);
        }
        nth += 1;
    }
    reach
};

/// The game, which has no parameters.
pub struct Dobutsu;

/// All as the mover sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// Four bits for each square, in reading order.
    squares: u64,
    /// Two bits each for the mover's chicks, elephants and giraffes in hand, then for the other's.
    hands: u64,
    mover: Side,
}

/// Squares are numbered as the first player sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// From a square to another.
    Step(u32, u32),
    /// A piece in hand, to a square.
    Drop(u64, u32),
}

impl Board {
    fn at(self, square: u32) -> u64 {
        self.squares >> (4 * square) & 15
    }

    fn all(self, is_wanted: impl Fn(u64) -> bool) -> u32 {
        (0..12)
            .map(|square| u32::from(is_wanted(self.at(square))) << square)
            .sum()
    }

    /// 1 if the mover has won, and -1 if the mover has lost.
    fn verdict(self) -> Option<i64> {
        let lion = self.all(|piece| piece == THEIRS + LION);
        let reach = |from| {
            REACH
                .get(self.at(from) as usize)
                .map_or(0, |it| it[from as usize])
        };
        match (0..12).fold(0, |all, from| all | reach(from)) & lion {
            0 => (lion >= 1 << 9).then_some(-1),
            _ => Some(1),
        }
    }

    /// Squares from 12 up stand for the pieces in hand.
    fn play(mut self, from: u32, to: u32) -> Step<Move, Board> {
        let seen = |square| {
            if self.mover == Side::Max {
                square
            } else {
                11 - square
            }
        };
        let (piece, action) = match u64::from(from).checked_sub(11) {
            Some(piece @ 1..) => (piece, Move::Drop(piece, seen(to))),
            _ if self.at(from) == CHICK && to < 3 => (HEN, Move::Step(seen(from), seen(to))),
            _ => (self.at(from), Move::Step(seen(from), seen(to))),
        };
        match (action, self.at(to) % THEIRS) {
            (Move::Drop(..), _) => self.hands -= 1 << (2 * piece - 2),
            (_, 0) => {}
            (_, HEN) => self.hands += 1,
            (_, taken) => self.hands += 1 << (2 * taken - 2),
        }
        self.squares = self.squares & !(15 << (4 * from) | 15 << (4 * to)) | piece << (4 * to);
        Step {
            action,
            score: 0,
            next: self.turned(),
        }
    }

    /// As the other side sees it.
    fn turned(self) -> Board {
        let bytes = self.squares.swap_bytes() >> 16;
        let squares = (bytes & 0x0F0F_0F0F_0F0F) << 4 | bytes >> 4 & 0x0F0F_0F0F_0F0F;
        let taken = (squares | squares >> 1 | squares >> 2) & 0x1111_1111_1111;
        let hands = self.hands >> 6 | (self.hands & 63) << 6;
        Board {
            squares: squares ^ (taken * THEIRS),
            hands,
            mover: !self.mover,
        }
    }
}

impl Rules for Dobutsu {
    type Position = Board;
    type Action = Move;
    type Key = u64;

    const NAME: &'static str = "dobutsu";

    fn start(&self) -> Board {
        Board {
            squares: 0x342_010_090_ACB,
            hands: 0,
            mover: Side::Max,
        }
    }

    fn to_move(&self, board: Board) -> Side {
        board.mover
    }

    fn moves(&self, board: Board) -> impl Iterator<Item = Step<Move, Board>> {
        let mine = board.all(|piece| (1..THEIRS).contains(&piece));
        let in_hand = (0..3).map(|nth| u32::from(board.hands >> (2 * nth) & 3 > 0) << (12 + nth));
        let origins = if board.verdict().is_some() {
            0
        } else {
            mine + in_hand.sum::<u32>()
        };
        places(origins.into()).flat_map(move |from| {
            let targets = match from {
                ..12 => REACH[board.at(from) as usize][from as usize] & !mine,
                _ => board.all(|piece| piece == 0),
            };
            places(targets.into()).map(move |to| board.play(from, to))
        })
    }

    fn result(&self, board: Board) -> i64 {
        board.mover.orient(board.verdict().unwrap_or(-1))
    }

    /// The mover's view merges the colours, and the lesser of two images merges the mirror.
    fn key(&self, Board { squares, hands, .. }: Board) -> u64 {
        const LEFT: u64 = 0x00F_00F_00F_00F;
        let mirrored = (squares & LEFT) << 8 | squares & LEFT << 4 | squares >> 8 & LEFT;
        KEY.pack([hands, squares.min(mirrored)])
    }

    fn position(&self, key: u64) -> Board {
        let [hands, squares] = KEY.unpack(key);
        Board {
            squares,
            hands,
            mover: Side::Max,
        }
    }
}

fn letter(piece: u64) -> char {
    LETTERS[piece as usize].into()
}

impl Board {
    /// As the first player sees it, whoever moves.
    fn upright(self) -> Board {
        match self.mover {
            Side::Max => self,
            Side::Min => self.turned(),
        }
    }

    /// The letters of the pieces of one kind in hand, by its place in `HELD`.
    fn held(self, nth: usize) -> String {
        let count = self.hands >> (2 * nth) & 3;
        letter(HELD[nth]).to_string().repeat(count as usize)
    }

    fn all_held(self) -> String {
        (0..6).map(|nth| self.held(nth)).collect()
    }
}

/// A position is its rows, the pieces in hand and who moves: `gle/.c./.C./ELG [] 1`. The first
/// player's pieces are capitals.
impl Notation<Board, Move> for Dobutsu {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let [rows, held, turn @ ("1" | "2")] =
            Vec::from_iter(text.split(['[', ']']).map(str::trim))[..]
        else {
            return Err(format!("expected a board, as {}", self.print(self.start())));
        };
        let pieces = [1, 2, 3, 4, 5, 9, 10, 11, 12, 13];
        let sets = GRID.parse(rows, pieces.map(letter))?;
        let count = |letters: &str| text.matches(|it| letters.contains(it)).count();
        if ["L", "l", "CHch", "Ee", "Gg"].map(count) != [1, 1, 2, 2, 2] {
            return Err("expected a lion for each side, and two of each other piece".into());
        }
        let mut board = self.position(0);
        for (piece, set) in pieces.into_iter().zip(sets) {
            places(set).for_each(|square| board.squares |= piece << (4 * square));
        }
        for found in held.chars() {
            let nth = HELD.iter().position(|&piece| letter(piece) == found);
            board.hands += 1 << (2 * nth.ok_or("a hand holds only C, E, G, c, e and g")?);
        }
        let board = if turn == "1" { board } else { board.turned() };
        match board.all(|piece| piece == LION) {
            8.. => Ok(board),
            _ => Err("the mover's lion is on the far rank, which has ended the game".into()),
        }
    }

    fn print(&self, board: Board) -> String {
        let (seen, turn) = (board.upright(), board.mover as u8 + 1);
        let rows = GRID.print(|square| letter(seen.at(square)));
        format!("{rows} [{}] {turn}", seen.all_held())
    }

    fn print_move(&self, action: Move) -> String {
        match action {
            Move::Step(from, to) => GRID.name(from) + &GRID.name(to),
            Move::Drop(piece, to) => format!("{}*{}", letter(piece), GRID.name(to)),
        }
    }

    fn draw(&self, board: Board) -> String {
        let seen = board.upright();
        let rows = GRID.draw(|square| letter(seen.at(square)));
        format!("{rows}\nin hand [{}]", seen.all_held())
    }

    /// The squares, and then a point beside the board for each kind of piece in hand.
    fn diagram(&self, board: Board) -> Option<Diagram> {
        let seen = board.upright();
        let owner = |piece| [Side::Max, Side::Min][(piece / THEIRS) as usize];
        let mut diagram = GRID.diagram(Look::Squares, |square| match seen.at(square) {
            0 => (None, String::new()),
            piece => (Some(owner(piece)), letter(piece).into()),
        });
        diagram.points.extend((0..6).map(|nth| Point {
            x: 4 + nth as u8 % 3,
            y: if nth < 3 { 3 } else { 0 },
            owner: (!seen.held(nth).is_empty()).then_some(owner(HELD[nth])),
            label: seen.held(nth),
        }));
        Some(diagram)
    }

    fn touches(&self, board: Board, action: Move) -> Vec<usize> {
        match action {
            Move::Step(from, to) => vec![from as usize, to as usize],
            Move::Drop(piece, to) => {
                vec![11 + piece as usize + 3 * board.mover as usize, to as usize]
            }
        }
    }
}

retrotab::export_rules!(Dobutsu);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules([], |[]| Ok(Dobutsu))
}
