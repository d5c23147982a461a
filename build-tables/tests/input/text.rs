use std::io::{self, BufRead, Read};

use retrotab_build::input::{self, decoded, normalized};

use crate::{Trickle, assert_refused, utf16};

struct WouldWait;

impl Read for WouldWait {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("asked for more before the line was given")
    }
}

#[test]
fn a_short_first_line_is_not_held_back() {
    for (bytes, expected) in [
        ("\n".into(), "\n"),
        ("0\n".into(), "0\n"),
        (utf16("0\n", u16::to_le_bytes), "0\n"),
    ] {
        let mut line = String::new();
        decoded(bytes.as_slice().chain(WouldWait))
            .read_line(&mut line)
            .unwrap();
        assert_eq!(line, expected);
    }
}

#[test]
fn decoding_does_not_depend_on_how_bytes_arrive() {
    let text = "样例 ３，１ 😀\n".repeat(3000);
    for bytes in [text.clone().into(), utf16(&text, u16::to_be_bytes)] {
        assert_eq!(io::read_to_string(decoded(bytes.as_slice())).unwrap(), text);
        assert_eq!(io::read_to_string(decoded(Trickle(&bytes))).unwrap(), text);
    }
    for bytes in [vec![0xa0; 50_000], vec![0xef, 0xbb], b"7\xe4\xb8".into()] {
        let text = io::read_to_string(decoded(bytes.as_slice())).unwrap();
        assert_eq!(text, String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn normalising_keeps_what_would_change_a_number() {
    assert_eq!(
        normalized("．ＯＯ／ｘ：\u{a0}\u{200b}−１、２"),
        ".OO/x: -1,2"
    );
    assert_eq!(normalized("10⁵ 2₁ 1½ ①"), "10⁵ 2₁ 1½ ①");
}

#[test]
fn an_endless_line_is_refused() {
    assert_refused(input::staircase(io::repeat(0)), 1, "at most 16 MiB");
    assert_refused(
        input::boards(io::repeat(b'7')).next().unwrap(),
        1,
        "at most 16 MiB",
    );
}
