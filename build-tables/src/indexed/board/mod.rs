//! Solves tic-tac-toe boards.

pub mod kernel;
mod tiny;
