//! The subcommands, run as a user runs them.

mod c_source;
mod carried;
#[path = "../common/mod.rs"]
mod common;
mod crashes;
mod damage;
mod dice;
mod export;
mod fixtures;
mod flags;
mod help;
mod info;
mod manual;
mod outputs;
mod overwritten;
mod own_game;
mod play;
mod program;
mod puzzle;
mod query;
mod rules;
mod shipped;
mod show;
mod starved;
mod tiny_board;
mod typed;
