//! The generator's tests, in one program so that its generic code is compiled once.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../../examples/connect_four.rs"]
#[allow(dead_code, reason = "its main")]
mod connect_four;
#[path = "../../../examples/cube.rs"]
#[allow(dead_code, reason = "its main")]
mod cube;
#[path = "../../../examples/dobutsu.rs"]
#[allow(dead_code, reason = "its main")]
mod dobutsu;
#[path = "../../../examples/dots_and_boxes.rs"]
#[allow(dead_code, reason = "its main")]
mod example;
#[path = "../../../examples/kalah.rs"]
#[allow(dead_code, reason = "its main")]
mod kalah;
#[path = "../../../examples/tapatan.rs"]
#[allow(dead_code, reason = "its main")]
mod tapatan;
#[path = "../../../examples/ur.rs"]
#[allow(dead_code, reason = "its main")]
mod ur;
#[path = "../../../examples/yahtzee.rs"]
#[allow(dead_code, reason = "its main")]
mod yahtzee;

mod cost;
mod dice;
mod exactness;
mod facts;
mod fuzz;
mod own_game;
mod rules;
mod search;
mod slots;
mod tiny_boards;
mod tiny_staircases;
