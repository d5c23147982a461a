//! Prints the value of a profile of the staircase in grid.txt: `cargo run -- 2,0`

use std::env;
use std::error::Error;

use retrotab::staircase::Table;

static GRID: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/grid.rtab"));

fn main() -> Result<(), Box<dyn Error>> {
    let text = env::args().nth(1).ok_or("give a profile, such as 2,0")?;
    let table = Table::from_bytes(GRID)?;
    println!("{}", table.value(table.parse(&text)?)?);
    Ok(())
}
