//! Questions about a whole game, for the table of any game.
//!
//! ```
//! use retrotab::AnyTable;
//! use retrotab_build::analysis::{self, Filter, Outcome};
//!
//! let table = AnyTable::from_bytes(include_bytes!("../../../tables/tictactoe-classic.rtab"))?;
//! assert_eq!(analysis::positions(&table)?.count(), 5478);
//! let filter = Filter { outcome: Some(Outcome::Win), plies: Some(5..=5), ..Filter::default() };
//! for found in analysis::find(&table, filter)? {
//!     println!("{}", found?.text);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A value here is *for the mover*, for whom [`Side::Max`](retrotab::Side::Max) then stands, unless
//! it is that of a [move](retrotab::Move). A `watcher` is called on the calling thread as the work
//! goes on, and can stop it by breaking.

mod dataset;
mod error;
mod find;
mod finished;
mod listing;
mod outcome;
mod ranks;
mod review;
mod sample;
mod stats;
mod strategy;
mod trail;
mod walk;

#[doc(hidden)]
pub use dataset::{Dataset, Tally};
pub use error::AnalysisError;
#[doc(hidden)]
pub use error::check_room;
pub use find::{Filter, Finder, find};
pub use listing::positions;
#[cfg(feature = "command")]
pub(crate) use listing::{Listing, Scope};
pub use outcome::{Outcome, for_mover, keeps};
pub use review::{Ply, review};
#[cfg(feature = "command")]
pub(crate) use sample::draw;
pub use sample::sample;
pub use stats::{Opening, Row, Stats, stats};
pub use strategy::{Advice, strategy};
pub use trail::Found;
