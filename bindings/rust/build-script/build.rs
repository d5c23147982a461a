//! Solves grid.txt, and again whenever it changes.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use retrotab_build::{Builder, input};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grid.txt");
    let game = input::staircase(fs::File::open("grid.txt")?)
        .map_err(|error| format!("grid.txt: {error}"))?;
    let table = Builder::new().to_vec(&game)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("grid.rtab"), table)?;
    Ok(())
}
