//! The ranks of a band's best moves, in about a bit each, and any one of them in a few reads.
//!
//! A *group* is [`HALF`] slots of the first player's block and the same slots of the second's. Its
//! code is a queue of answers to "is the rank greater still?". Every slot is asked once, and each
//! yes puts that slot at the end of the queue to be asked again:
//!
//! ```text
//! ranks    0 2 0 1 3
//! answers  0 1 0 1 1   1 0 1   0 1   0
//! ```
//!
//! So the answer that follows a yes is found by counting the ones before it. Neighbours mostly have
//! rank 0 together, so of the first round's 64 bytes only those that are not zero are stored. The
//! group's *head* has a bit for each, and most probes end there.

use crate::bytes::array_at;
use crate::table::source::Span;
use crate::{Error, Side};

/// The slots that a group has of each block.
pub const HALF: usize = 256;
/// No position has more moves than this, so every rank is less.
pub const MOST_MOVES: usize = 32;
/// The most answers that a group has.
pub const MOST_ANSWERS: usize = 2 * HALF * MOST_MOVES;
/// The bytes that a head takes.
pub const HEAD_LEN: usize = 12;

/// A band's heads end at its entry's offset, and the first group's comes last.
#[derive(Clone, Copy)]
pub struct Head {
    /// The bytes of the first round that are stored.
    pub stored: u64,
    /// How far before the entry's offset the group's answers begin.
    pub back: u32,
}

impl Head {
    pub fn encode(self) -> [u8; HEAD_LEN] {
        let [bytes @ .., _, _, _, _] =
            (u128::from(self.back) << 64 | u128::from(self.stored)).to_le_bytes();
        bytes
    }

    #[inline(always)]
    fn decode(&[stored @ .., a, b, c, d]: &[u8; HEAD_LEN]) -> Head {
        Head {
            stored: u64::from_le_bytes(stored),
            back: u32::from_le_bytes([a, b, c, d]),
        }
    }

    #[inline(always)]
    fn offset(band: u64, slot: u64) -> u64 {
        band.wrapping_sub((slot / HALF as u64 + 1) * HEAD_LEN as u64)
    }
}

/// Starts to load a slot's head.
#[inline(always)]
pub(super) fn fetch_head(bands: Span<'_>, band: u64, slot: u64) {
    bands.prefetch(Head::offset(band, slot));
    bands.prefetch(Head::offset(band, slot).wrapping_add(HEAD_LEN as u64 - 1));
}

/// Starts to load the answers of a slot's group, once its head has come.
#[inline(always)]
pub(super) fn fetch_answers(bands: Span<'_>, band: u64, slot: u64) {
    if let Ok(head) = bands.array(Head::offset(band, slot)) {
        let start = band.wrapping_sub(Head::decode(head).back.into());
        bands.prefetch(start);
        bands.prefetch(start.wrapping_add(63));
    }
}

/// The rank at a slot of the band whose entry has the offset `band`.
#[inline(always)]
pub(super) fn read(bands: Span<'_>, band: u64, slot: u64, mover: Side) -> Result<u32, Error> {
    let head = Head::decode(bands.array(Head::offset(band, slot))?);
    let place = mover as u32 * HALF as u32 + (slot % HALF as u64) as u32;
    if head.stored >> (place / 8) & 1 == 0 {
        return Ok(0);
    }
    let start = band.wrapping_sub(head.back.into());
    let len = head.back.min(MOST_ANSWERS as u32 / 8);
    let answers = bands.part(start..start.wrapping_add(len.into()))?.bytes()?;
    let first = 8 * ones_below(head.stored, place / 8) + place % 8;
    match answers.get(first as usize / 8) {
        Some(byte) if byte >> (first % 8) & 1 == 0 => Ok(0),
        _ => ask_again(answers, head.stored, first).ok_or_else(|| bands.damaged()),
    }
}

/// Follows a slot through the queue from its first answer, which is yes. The heads come after the
/// answers, so the word of the last is whole.
#[inline(never)]
fn ask_again(answers: &[u8], stored: u64, mut answer: u32) -> Option<u32> {
    let word = |number: u32| {
        array_at(answers, 8 * u64::from(number))
            .copied()
            .map(u64::from_le_bytes)
    };
    let (mut words_counted, mut asked) = (0, 8 * stored.count_ones());
    for rank in 1..MOST_MOVES as u32 {
        while words_counted < answer / 64 {
            asked += word(words_counted)?.count_ones();
            words_counted += 1;
        }
        answer = asked + ones_below(word(answer / 64)?, answer % 64);
        if answers.get(answer as usize / 8)? >> (answer % 8) & 1 == 0 {
            return Some(rank);
        }
    }
    None
}

#[inline(always)]
fn ones_below(word: u64, bit: u32) -> u32 {
    (word & ((1 << bit) - 1)).count_ones()
}
