//! What the two contest games need besides a table: readers for their files, and the forward
//! searches that `retrotab judge` offers as a second opinion.

#[cfg(feature = "input")]
pub mod input;
pub mod search;
