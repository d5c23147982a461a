//! The README, docs/embedding.md and docs/inputs.md.

use std::fs::File;

use retrotab::{Cell, Opponent, Skill, staircase, tictactoe};
use retrotab_build::search::{Method, Search};
use retrotab_build::{Builder, input};

use crate::Checked;

pub fn check() -> Checked {
    boards()?;
    mapped_staircase()?;
    build_script()
}

fn boards() -> Result<(), retrotab::Error> {
    let table = tictactoe::Table::classic();
    let board = table.parse("XX./.O./...")?;
    let block = Some(Cell { row: 0, column: 2 });
    assert_eq!(table.best_move(board)?.map(|it| it.action), block);
    let chosen = Opponent::new(Skill::Medium, 7).choose(&table, board)?;
    assert_eq!(chosen.map(|it| it.action), block);

    let table = tictactoe::Table::difference().checked();
    let best = table.best_move(table.parse(".OO/X.O/OXO:x")?)?;
    assert_eq!(best.map(|it| it.action), Some(Cell { row: 0, column: 0 }));

    // Four in a row on 4×4 is a draw, so best play fills the board.
    let table = tictactoe::Table::classic_4x4();
    table.verify()?;
    let (mut board, mut plies) = (table.start(), 0);
    while let Some(best) = table.best_move(board)? {
        (board, plies) = (best.next, plies + 1);
    }
    assert_eq!(plies, 16);

    let table = tictactoe::Table::from_bytes(include_bytes!("../../v2/misere-3x3-tiny.rtab"))?;
    let centre = Some(Cell { row: 1, column: 1 });
    assert_eq!(table.best_move(table.start())?.map(|it| it.action), centre);
    Ok(())
}

#[allow(unsafe_code, reason = "the README maps a table")]
fn mapped_staircase() -> Result<(), retrotab::Error> {
    // SAFETY: nothing changes the file while it is mapped.
    let table = unsafe { staircase::Table::map("tables/staircase-10x10.rtab")? };
    let profile = table.profile(&[3, 1])?;
    assert_eq!(table.value(profile)?, -393_057);
    let mut total = 0;
    for step in table.best_line(profile) {
        total += step?.score;
    }
    assert_eq!(total, -393_057);

    let table = staircase::Table::read("tables/staircase-sample.rtab")?;
    assert_eq!(table.value(table.start())?, 2);
    Ok(())
}

fn build_script() -> Checked {
    let game = input::staircase(File::open("tables/staircase-sample.txt")?)
        .map_err(|error| format!("grid.txt: {error}"))?;
    let bytes = Builder::new().to_vec(&game)?;
    let table = staircase::Table::from_bytes(&bytes)?;
    let profile = table.parse("2,0")?;
    assert_eq!(table.value(profile)?.to_string(), "7");

    let search = Search::new(&game, Method::AlphaBeta);
    let mut search = search.node_limit(1_000).position_limit(1_000);
    assert_eq!(search.value(profile)?, 7);
    Ok(())
}
