//! What the subcommands share. Nothing here knows of any one subcommand.

pub mod bar;
pub mod cells;
pub mod convention;
pub mod exit;
pub mod flags;
pub mod game_record;
pub mod gather;
pub mod interrupt;
pub mod json;
pub mod lines;
#[cfg(feature = "modules")]
pub mod module_file;
pub mod opened;
pub mod picture;
pub mod source;
pub mod staircase_source;
pub mod table_path;
pub mod watch;
pub mod words;
