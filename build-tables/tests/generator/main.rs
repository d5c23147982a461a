//! The generator's tests, in one program so that its generic code is compiled once.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../../examples/dots_and_boxes.rs"]
#[allow(dead_code, reason = "its main")]
mod example;

mod cost;
mod exactness;
mod facts;
mod fuzz;
mod own_game;
mod search;
mod tiny_boards;
mod tiny_staircases;
