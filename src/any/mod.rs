//! Any game and any table, with their types erased.
//!
//! [`AnyGame`] is all that the solver for rules, the proof, the command and the bindings know of a
//! game. Rules in Rust, games with an index, modules and rules in Python are adapters to it.
//! [`AnyTable`] is a [`Table`](crate::Table) over one, and reads and writes positions as text.

mod digest;
mod game;
mod indexed;
mod named;
mod no_rules;
mod playing;
mod reading;
mod record;
mod rules;
mod table;
mod text;

pub use digest::digest;
pub use game::{AnyGame, Carried, Code, Identity, Label, Position, Successor};
pub use indexed::AnyIndex;
pub use named::{NamedMove, Written};
pub use reading::find_move;
pub use record::{MOST_RECORDED, record};
pub use rules::{from_bare_rules, from_rules};
pub use table::{AnyMove, AnyTable, Erased, fingerprint};
pub(crate) use table::{erase_indexed, erase_rules};
pub use text::{printable, quoted};

pub use crate::rules::expansion::{Edge, Expansion};
pub use crate::rules::node::{Kind, Node};
