//! Reads `tiny` staircases. The table stores every best move, but only a few values.
//!
//! A value is close to noise, but a best move is easy to guess. So each legal move has a
//! [weight](weights), and a position stores its best move's [rank](ranks) among them, heaviest
//! first. Most ranks are 0, and take less than a bit. Only the positions at every [`PERIOD`]th ply,
//! the [*stops*](stops), store a value too. Any other value is the sum of the scores along the best
//! moves to the next stop, plus the value there.
//!
//! A band has one directory [`Entry`]. The values of its stops are a packed block at the entry's
//! offset, and its ranks lie just before that.

pub mod ranks;
pub mod stops;
pub mod weights;

use super::layout::Layout;
use super::{Profile, Staircase};
use crate::format::block::Entry;
use crate::format::section::Name;
use crate::table::source::{Source, Span};
use crate::{Cell, Error, Game, Side};
use stops::PERIOD;
use weights::{Choice, Counted};

/// A signed byte for each [kind](weights::kind) of move.
pub const WEIGHTS: Name = *b"weights ";
/// The ranks and the stops of each band, and then 8 bytes of zeros.
pub const BANDS: Name = *b"bands   ";
/// An [`Entry`] for each band.
pub const ENTRIES: Name = *b"entries ";

/// The number of walks that are interleaved, so that their cache misses overlap.
const ABREAST: usize = 16;

/// A position on its way to a stop.
struct Walk {
    counted: Counted,
    spot: Spot,
    mover: Side,
    /// The moves to the stop.
    to_go: u32,
    /// The scores of the moves so far, from the maximiser's side.
    score: i64,
}

/// The place of an outline in the table.
struct Spot {
    band: u64,
    low: u64,
    slot: u64,
}

pub struct Reader<'t> {
    game: &'t Staircase<'t>,
    layout: Layout,
    weights: &'t [u8],
    bands: Span<'t>,
    entries: Span<'t>,
}

impl<'t> Reader<'t> {
    #[inline]
    pub fn new(game: &'t Staircase<'t>, source: Source<'t>) -> Result<Self, Error> {
        let count = weights::count(&game.layout()) as u64;
        Ok(Reader {
            game,
            layout: game.layout(),
            weights: source.section(WEIGHTS)?.part(0..count)?.bytes()?,
            bands: source.section(BANDS)?,
            entries: source.section(ENTRIES)?,
        })
    }

    /// From the maximiser's side.
    pub fn score(&self, profile: Profile) -> Result<i64, Error> {
        let mut walk = self.walk_from(profile);
        while walk.to_go > 0 {
            self.advance(&mut walk)?;
        }
        self.finish(&walk)
    }

    /// The first of the best moves, unless the grid is full.
    #[inline(always)]
    pub fn best_cell(&self, profile: Profile) -> Result<Option<Cell>, Error> {
        if profile.taken() == self.layout.cells() as usize {
            return Ok(None);
        }
        let outline = self.layout.orient(profile.outline);
        let rank = self.rank(&self.locate(outline), profile.to_move())?;
        let best = weights::ranked(&self.layout, self.weights, outline, profile.to_move(), rank);
        let best = best.ok_or_else(|| self.bands.damaged())?;
        Ok(Some(self.layout.cell(best.place, best.below)))
    }

    /// Gives the score of each profile, unless it is refused or its walk fails. A move waits for
    /// memory three times, and each wait is started for many walks before any is needed.
    pub fn scores(&self, profiles: &[Option<Profile>], scores: &mut [Option<i64>]) {
        let admitted = profiles
            .iter()
            .zip(scores)
            .filter_map(|(&profile, score)| Some((self.game.admit(profile?).ok()?, score)));
        let mut waiting = admitted.map(|(profile, score)| (self.walk_from(profile), score));
        let mut walks: [_; ABREAST] = core::array::from_fn(|_| waiting.next());
        while walks.iter().any(Option::is_some) {
            self.fetch(walks.iter().flatten().map(|(walk, _)| walk));
            for lane in &mut walks {
                let Some((walk, score)) = lane else { continue };
                if walk.to_go == 0 {
                    **score = self.finish(walk).ok();
                } else if self.advance(walk).is_ok() {
                    continue;
                }
                *lane = waiting.next();
            }
        }
    }

    /// Starts to load what the walks read next. They will meet any error themselves.
    #[inline(always)]
    fn fetch<'w>(&self, walks: impl Iterator<Item = &'w Walk>) {
        let (mut moving, mut count) = ([(0, 0); ABREAST], 0);
        for walk in walks {
            let Ok(entry) = self.entry(&walk.spot) else {
                continue;
            };
            if walk.to_go > 0 {
                ranks::fetch_head(self.bands, entry.offset, walk.spot.slot);
                moving[count] = (entry.offset, walk.spot.slot);
                count += 1;
            } else if let Ok(stop) = stop(walk) {
                self.bands.prefetch(entry.field(stop).offset());
            }
        }
        for &(band, slot) in &moving[..count] {
            ranks::fetch_answers(self.bands, band, slot);
        }
    }

    #[inline(always)]
    fn walk_from(&self, profile: Profile) -> Walk {
        let outline = self.layout.orient(profile.outline);
        Walk {
            spot: self.locate(outline),
            counted: Counted::new(&self.layout, outline),
            mover: profile.to_move(),
            to_go: (self.layout.cells() - profile.taken) % PERIOD,
            score: 0,
        }
    }

    #[inline(always)]
    fn locate(&self, outline: u64) -> Spot {
        let high = self.layout.high_part(outline);
        let (band, low) = (self.layout.band_number(high), outline ^ high);
        self.entries.prefetch(band.wrapping_mul(Entry::LEN));
        let slot = self.layout.slot(low);
        Spot { band, low, slot }
    }

    #[inline(always)]
    fn advance(&self, walk: &mut Walk) -> Result<(), Error> {
        let (best, mover) = (self.best_move(walk)?, walk.mover);
        walk.counted.play(&self.layout, best);
        walk.spot = self.locate(walk.counted.outline);
        let cell = self.layout.cell(best.place, best.below);
        walk.score += mover.orient(self.game.score_within(mover, cell));
        (walk.mover, walk.to_go) = (!mover, walk.to_go - 1);
        Ok(())
    }

    #[inline(always)]
    fn best_move(&self, walk: &Walk) -> Result<Choice, Error> {
        let rank = self.rank(&walk.spot, walk.mover)?;
        let best = walk
            .counted
            .ranked(&self.layout, self.weights, walk.mover, rank);
        best.ok_or_else(|| self.bands.damaged())
    }

    #[inline(always)]
    fn rank(&self, spot: &Spot, mover: Side) -> Result<u32, Error> {
        ranks::read(self.bands, self.entry(spot)?.offset, spot.slot, mover)
    }

    #[inline(always)]
    fn finish(&self, walk: &Walk) -> Result<i64, Error> {
        let field = self.entry(&walk.spot)?.field(stop(walk)?);
        let value = field.unpack(self.bands.array(field.offset())?);
        Ok(walk.score.wrapping_add(walk.mover.orient(value)))
    }

    /// Reads a band's entry, with its offset counted from the start of the bands.
    #[inline(always)]
    fn entry(&self, spot: &Spot) -> Result<Entry, Error> {
        let entry = Entry::decode(self.entries.array(spot.band.wrapping_mul(Entry::LEN))?);
        let offset = entry.offset.checked_sub(self.bands.start());
        let offset = offset.ok_or_else(|| self.entries.damaged())?;
        Ok(Entry { offset, ..entry })
    }
}

/// The number, in its band, of the stop that a walk has reached.
#[inline(always)]
fn stop(walk: &Walk) -> Result<u64, Error> {
    stops::number(walk.spot.low).ok_or(Error::Unsupported)
}
