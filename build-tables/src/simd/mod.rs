//! Vector code that knows no game.

pub mod bitboards;
mod dispatch;
pub mod transpose;
pub mod vector;

pub(crate) use dispatch::dispatch;
pub use vector::Lane;
