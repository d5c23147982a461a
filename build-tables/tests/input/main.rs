//! Text as people have it gives the clean text's result, or an error that names cause and place.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/trickle.rs"]
mod trickle;

mod boards;
mod judge;
mod matrix;
mod staircase;
mod strict;
mod text;

use retrotab::Game;
use retrotab::staircase::Staircase;
use retrotab_build::input::InputError;
use trickle::Trickle;

/// The size and the scores.
fn numbers(game: &Staircase<'_>) -> Vec<i64> {
    game.parameters().collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, InputError>, line: u64, words: &str) {
    let Err(error) = result else {
        panic!("accepted, but should have said {words:?}");
    };
    assert!(
        error.to_string().contains(words),
        "no {words:?} in: {error}"
    );
    assert_eq!(error.line().unwrap_or(0), line, "{error}");
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(to_bytes)
        .collect()
}

/// A text with each kind of line end, in each encoding.
fn saved_every_way(text: &str) -> Vec<Vec<u8>> {
    let ended = ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end));
    let texts = ended.iter().map(String::as_str).chain([text.trim_end()]);
    let encodings = |text: &str| {
        let marked = format!("\u{feff}{text}");
        [
            text.into(),
            marked.into(),
            utf16(text, u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
        ]
    };
    texts.flat_map(encodings).collect()
}
