use retrotab::{Side, Step, rules::Rules};
use retrotab_build::command::{self, Notation};

struct Torere;
/// The mover's points and the other side's, as bits, and who moves. Point 8 is the centre.
type Board = (u32, u32, Side);

impl Rules for Torere {
    type Position = Board;
    type Action = u32;
    type Key = u32;
    const NAME: &'static str = "torere";

    fn start(&self) -> Board { (0x0F, 0xF0, Side::Max) }
    fn to_move(&self, (.., mover): Board) -> Side { mover }
    fn moves(&self, (mine, theirs, mover): Board) -> impl Iterator<Item = Step<u32, Board>> {
        let empty = 0x1FF ^ mine ^ theirs;
        let beside = |set: u32| ((set as u8).rotate_left(1) | (set as u8).rotate_right(1)) as u32;
        // A piece enters the centre only from beside one of the other side's.
        let free = mine & if empty == 0x100 { beside(theirs) } else { beside(empty) | 0x100 };
        (0..9).filter(move |point| free >> point & 1 == 1).map(move |point| {
            Step { action: point, score: 0, next: (theirs, mine ^ 1 << point ^ empty, !mover) }
        })
    }
    fn result(&self, (.., mover): Board) -> i64 { mover.orient(-1) }
    fn key(&self, (mine, theirs, _): Board) -> u32 { mine << 9 | theirs }
    fn position(&self, key: u32) -> Board { (key >> 9, key & 0x1FF, Side::Max) }
}

impl Notation<Board, u32> for Torere {
    fn print(&self, (mine, theirs, mover): Board) -> String {
        let (x, o) = if mover == Side::Max { (mine, theirs) } else { (theirs, mine) };
        (0..9).map(|at| [".", "X", "O"][((x >> at & 1) + 2 * (o >> at & 1)) as usize]).collect()
    }
    fn print_move(&self, point: u32) -> String { point.to_string() }
}

fn main() -> std::process::ExitCode {
    command::run_rules([], |[]| Ok(Torere))
}
