//! Whole numbers in any usual spelling, read exactly: no float is involved.

use std::fmt::Display;

use retrotab::staircase::MAX_SCORE;

use super::InputError;
use super::error::quoted;

/// Every number of this many digits fits an `i64`.
const MAX_DIGITS: i64 = 18;

/// Why a word is not a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    NotANumber,
    Fraction,
    TooLarge,
}

pub(super) fn is_separator(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';')
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn starts_like_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['+', '-', '.']);
    digits.starts_with(char::is_numeric)
}

/// Reads `7`, `+7`, `7.0`, `0.7e1` and the like.
pub(super) fn whole(word: &str) -> Result<i64, Flaw> {
    if let Ok(plain) = word.parse() {
        return Ok(plain);
    }
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let ((sign, mantissa), (exponent_sign, exponent)) = (signed(mantissa), signed(exponent));
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [units, decimals].concat();
    if !is_digits(&digits) || !is_digits(exponent) {
        return Err(Flaw::NotANumber);
    }
    let before_zeros = digits.trim_end_matches('0');
    let significant = before_zeros.trim_start_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    let exponent = exponent_sign * i64::from(exponent.parse().unwrap_or(u32::MAX));
    let zeros = exponent + units.len() as i64 - before_zeros.len() as i64;
    match significant.parse::<i64>() {
        _ if zeros < 0 => Err(Flaw::Fraction),
        Ok(number) if significant.len() as i64 + zeros <= MAX_DIGITS => {
            Ok(sign * number * 10_i64.pow(zeros as u32))
        }
        _ => Err(Flaw::TooLarge),
    }
}

/// Whether a number seems to have been rounded, as `1.23457E+11` does. Its mantissa is long but
/// ends before the units. A person who writes `2.5e3` means the zeros, and uses a short mantissa.
fn looks_rounded(word: &str) -> bool {
    let Some((mantissa, exponent)) = word.split_once(['e', 'E']) else {
        return false;
    };
    let (Some((units, decimals)), Ok(places)) = (mantissa.split_once('.'), exponent.parse()) else {
        return false;
    };
    // A spreadsheet's scientific format keeps three digits, and only programs write the plus.
    let long = match (word.contains('E'), exponent.starts_with('+')) {
        (true, true) => 3,
        (false, true) => 4,
        (_, false) => 5,
    };
    let digits = [signed(units).1, decimals].concat();
    decimals.len() < places && digits.trim_matches('0').len() >= long
}

fn signed(text: &str) -> (i64, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads the score that belongs at `place`, such as `column 2`.
pub(super) fn score(word: &str, line: u64, place: impl Display) -> Result<i64, InputError> {
    const SAVE_WHOLE: &str = "write all its digits: in a spreadsheet, format the cells as numbers \
        with no decimals before saving; in NumPy, use fmt=\"%d\"";
    let wanted = match whole(word) {
        Ok(score) if (-MAX_SCORE..=MAX_SCORE).contains(&score) && looks_rounded(word) => {
            let doubt = format_args!("{} in {place} looks rounded", quoted(word));
            return Err(InputError::at(line, doubt).with_hint(Some(SAVE_WHOLE)));
        }
        Ok(score) if (-MAX_SCORE..=MAX_SCORE).contains(&score) => return Ok(score),
        Ok(_) | Err(Flaw::TooLarge) => {
            format!("a score within the limit of -{MAX_SCORE} to {MAX_SCORE}")
        }
        Err(Flaw::Fraction | Flaw::NotANumber) => "a whole number".into(),
    };
    let found = match whole(word) {
        _ if word.is_empty() => "an empty cell".into(),
        Err(Flaw::Fraction) => format!("the fraction {}", quoted(word)),
        _ => quoted(word),
    };
    let wanted = format_args!("{wanted} in {place}");
    Err(InputError::expected(line, wanted, found))
}
