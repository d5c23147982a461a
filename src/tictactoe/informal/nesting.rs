//! Splits text at the separators that are outside all brackets and quotes.

#[derive(Clone, Copy, Default)]
struct Nesting {
    brackets: usize,
    /// The mark that will end the open quote.
    quote: Option<char>,
}

fn closing_bracket(opening: char) -> Option<char> {
    match opening {
        '[' => Some(']'),
        '(' => Some(')'),
        '{' => Some('}'),
        _ => None,
    }
}

fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '\'' => Some(opening),
        '“' => Some('”'),
        '‘' => Some('’'),
        _ => None,
    }
}

fn closes_bracket(symbol: char) -> bool {
    matches!(symbol, ']' | ')' | '}')
}

pub fn opens_quote(symbol: char) -> bool {
    closing_quote(symbol).is_some()
}

impl Nesting {
    /// Takes in the next character, and says whether all is closed after it.
    fn step(&mut self, symbol: char) -> bool {
        match self.quote {
            Some(end) => self.quote = (symbol != end).then_some(end),
            None if closing_bracket(symbol).is_some() => self.brackets += 1,
            None if closes_bracket(symbol) => self.brackets = self.brackets.saturating_sub(1),
            None => self.quote = closing_quote(symbol),
        }
        self.brackets == 0 && self.quote.is_none()
    }
}

/// The pieces between separators, the empty ones included.
pub fn split(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> + Clone {
    let mut nesting = Nesting::default();
    text.split(move |symbol| nesting.step(symbol) && is_separator(symbol))
}

/// The pieces between white space. A bracket ends one too, as in `[X][O][ ]`.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut nesting = Nesting::default();
    let ends_word = |symbol: char| symbol.is_whitespace() || closes_bracket(symbol);
    let words = text.split_inclusive(move |symbol| nesting.step(symbol) && ends_word(symbol));
    words.map(str::trim).filter(|word| !word.is_empty())
}

/// What lies within one pair of brackets or quotes, if that pair is all of `text`.
pub fn enclosed(text: &str) -> Option<&str> {
    let text = text.trim();
    let opening = text.chars().next()?;
    let unclosed = text.strip_suffix(closing_bracket(opening).or(closing_quote(opening))?)?;
    let mut nesting = Nesting::default();
    let closes_early = unclosed.chars().any(|symbol| nesting.step(symbol));
    unclosed.strip_prefix(opening).filter(|_| !closes_early)
}

/// Whether `text` ends within brackets, as a list does that goes on in the next line.
pub fn is_unclosed(text: &str) -> bool {
    let mut nesting = Nesting::default();
    for symbol in text.chars() {
        nesting.step(symbol);
    }
    nesting.brackets > 0 && nesting.quote.is_none()
}
