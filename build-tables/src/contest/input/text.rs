//! From bytes to text, and from text as it is typed or pasted to plain text.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8};
use unicode_normalization::UnicodeNormalization;

/// Reads `source` as UTF-8, or as UTF-16 if a byte-order mark says so, and gives UTF-8 without the
/// mark. A byte that is not text becomes U+FFFD.
///
/// It waits for `source` only when it has nothing left to give, so it can hold a conversation.
pub fn decoded(source: impl Read) -> impl BufRead {
    Decoded {
        source: BufReader::with_capacity(1 << 14, source),
        decoder: Some(UTF_8.new_decoder()),
        text: String::new(),
        taken: 0,
    }
}

/// Not `encoding_rs_io`, which waits for three bytes and so would hold back a first line of `0`.
struct Decoded<R> {
    source: BufReader<R>,
    /// `None` after the end of the source.
    decoder: Option<Decoder>,
    text: String,
    taken: usize,
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.taken == self.text.len()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let is_end = bytes.is_empty();
            self.taken = 0;
            self.text.clear();
            // Beyond the bytes themselves, room for what the decoder kept from the last call.
            self.text.reserve(bytes.len() + 16);
            let (_, read, _) = decoder.decode_to_string(bytes, &mut self.text, is_end);
            self.source.consume(read);
            self.decoder.take_if(|_| is_end);
        }
        Ok(&self.text.as_bytes()[self.taken..])
    }

    fn consume(&mut self, len: usize) {
        self.taken = self.text.len().min(self.taken + len);
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

/// Makes typed or pasted text plain: NFKC, a hyphen for a typeset minus, ASCII for the Chinese comma
/// and full stop, and no invisible marks. Superscripts and the like stay, or `10⁵` would be 105.
///
/// ```
/// use retrotab_build::input::normalized;
///
/// assert_eq!(normalized("３，１"), "3,1");
/// assert_eq!(normalized("…/.X./…"), ".../.X./...");
/// assert_eq!(normalized("10⁵"), "10⁵");
/// ```
pub fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for symbol in text.chars() {
        if symbol.is_numeric() && !('０'..='９').contains(&symbol) {
            plain.push(symbol);
        } else {
            plain.extend(symbol.nfkc().filter_map(as_it_looks));
        }
    }
    plain.into()
}

fn as_it_looks(symbol: char) -> Option<char> {
    match symbol {
        '−' | '‐' | '‒' | '–' => Some('-'),
        '、' => Some(','),
        '。' => Some('.'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => None,
        '\u{2060}'..='\u{2069}' | '\u{feff}' => None,
        _ => Some(symbol),
    }
}
