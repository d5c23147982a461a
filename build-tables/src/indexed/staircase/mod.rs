//! Solves the staircase game.

pub mod kernel;
mod tiny;
