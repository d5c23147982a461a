//! Prints the best move on a board: `cargo run -- XX./.O./...`

use std::env;
use std::error::Error;

use retrotab::tictactoe::Table;

fn main() -> Result<(), Box<dyn Error>> {
    let text = env::args()
        .nth(1)
        .ok_or("give a board, such as XX./.O./...")?;

    let table = Table::classic();
    let board = table.parse(&text)?;
    let best = table.best_move(board)?;

    match best {
        Some(best) => println!("{},{}", best.action.row, best.action.column),
        None => println!("the game is over"),
    }
    Ok(())
}
