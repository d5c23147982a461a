//! The library's tests, in one program so that its generic code is compiled once.

#[path = "../../examples/dots_and_boxes.rs"]
#[allow(dead_code, reason = "its main")]
mod example;
#[path = "../../build-tables/tests/common/oracle.rs"]
#[allow(dead_code, reason = "the command's tests use the rest")]
mod oracle;

mod frozen;
mod index;
mod informal;
mod kit;
mod known_answers;
mod opponent;
mod positions;
mod probing;
