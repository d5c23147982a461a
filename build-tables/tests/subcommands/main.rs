//! The subcommands that read a table, run as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod damage;
mod export;
mod fixtures;
mod help;
mod info;
mod play;
mod query;
mod show;
