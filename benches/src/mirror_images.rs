//! Published counts of Connect Four's positions keep mirror images apart, where a table merges them.

use retrotab::rules::{Keyed, Rules};
use retrotab::{Table, TableFile};

use crate::connect_four::ConnectFour;

/// Each key of a `fast` table stands for two boards, unless its board is symmetric.
pub fn with_mirror_images(file: TableFile<'_>, columns: u32, rows: u32) -> u64 {
    let game = || ConnectFour::new([columns.into(), rows.into()]).unwrap();
    let (rules, table) = (game(), Table::new(file, Keyed(game())).unwrap());
    // A key has a byte for each column: the last mover's discs, under a bit that marks the height.
    let stacks = (2_u64 << rows) - 1;
    let symmetric_key = |number: u64| {
        let stack =
            |column: u32| number / stacks.pow(column.min(columns - 1 - column)) % stacks + 1;
        (0..columns).fold(0, |key, column| key | stack(column) << (8 * column))
    };
    // A table does not store finished boards, so this looks for a stored board one move earlier.
    let is_reached = |&key: &u64| {
        let board = rules.position(key);
        let follows = |column: u32| {
            let stack = key >> (8 * column) & 0xFF;
            let earlier = |stack: u64| key & !(0xFF << (8 * column)) | stack << (8 * column);
            let height = stack.ilog2();
            if height == 0 || stack >> (height - 1) != 0b11 {
                return false;
            }
            let before = rules.position(other_side(earlier(stack ^ 1 << height), columns));
            rules.moves(before).any(|step| step.next == board) && table.value(before).is_ok()
        };
        board == rules.start() || (0..columns).any(follows)
    };
    let symmetric = (0..stacks.pow(columns.div_ceil(2))).map(symmetric_key);
    2 * table.file().positions() - symmetric.filter(is_reached).count() as u64
}

/// The key that has the other side's discs.
fn other_side(key: u64, columns: u32) -> u64 {
    (0..columns).fold(key, |key, column| {
        let height = (key >> (8 * column) & 0xFF).ilog2();
        key ^ ((1 << height) - 1) << (8 * column)
    })
}
