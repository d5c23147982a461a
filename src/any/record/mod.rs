//! A *record* is the text, the drawing and the moves of every position that play reaches. A table
//! carries one where its rules cannot travel, as those in Python cannot.
//!
//! Positions that share a key each have their own entry, so play never jumps to a mirror image.
//! `docs/format.md` specifies the bytes.

mod read;
mod write;

pub(super) use read::Record;
pub use write::record;

use bincode::config::{Configuration, standard};

/// The most positions that a record may have.
pub const MOST_RECORDED: usize = 1_000_000;
/// The most bytes that its entries may take.
const MOST_BYTES: usize = 256 << 20;
/// The most items in one of an entry's lists, such as its moves.
const MOST_ITEMS: usize = u16::MAX as usize;

const ENCODING: Configuration = standard();

/// A position's key, tier, result, mover and kind, and whether it is transient.
type NodeFields = (u128, u64, i64, u8, u8, bool);
/// A move's name and its score, and the number of the position that it leads to.
type MoveFields<'a> = (&'a str, i64, u32);
/// A point's x and y, its owner counted from 1, and its label.
type PointFields<'a> = (u8, u8, u8, &'a str);
