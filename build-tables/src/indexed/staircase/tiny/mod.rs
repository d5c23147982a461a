//! Writes the `tiny` encoding of a staircase: the best move of every position, and the values of
//! the stops.
//!
//! The weights come first. The engine then runs a kernel that names each value's move, and a task
//! codes its bands while they are in the cache. Each level ends at a checkpoint.
//!
//! A resumed build needs the values of the last level written. Every line of play from there meets
//! a stop within a period, so it solves that many levels again, with their stops held as written.
//!
//! Where values hardly differ, they take less room than moves. A table that turns out larger than
//! `small` is written again, in the layout of `small`.

mod answers;
mod coder;
mod fit;

use std::sync::atomic::Ordering::Relaxed;

use retrotab::internal::block::StoredBlocks;
use retrotab::internal::section;
use retrotab::internal::staircase::{Layout, block};
use retrotab::internal::tiny_staircase::stops::PERIOD;
use retrotab::internal::tiny_staircase::{BANDS, ENTRIES, WEIGHTS};
use retrotab::staircase::Staircase;
use retrotab::{Game, Side};

use crate::context::BuildContext;
use crate::cost::Forecast;
use crate::indexed::Tiny;
use crate::indexed::Wording;
use crate::indexed::engine::{Engine, Goal, Job, Pass};
use crate::indexed::packed::PackedWriter;
use crate::indexed::staircase::kernel::{self as staircase, MOVE_BITS, StaircaseKernel, Stops};
use crate::output::Writer;
use crate::simd::Lane;
use crate::{BuildError, Cost, Progress, Solvable};
use coder::Coder;

/// The note of the first checkpoint if the layout of `small` turned out to be smaller.
const AS_SMALL: &[u8] = b"small";
/// The most memory that fitting takes, or the coder's tables.
const SCRATCH: u64 = 48 << 20;

impl Tiny for Staircase<'_> {
    fn cost(&self, threads: usize) -> Cost {
        // A value of `small` serves two positions. Here those two take about two bits for their
        // moves, and their share of a stop's value.
        let forecast = forecast(self);
        let value_bits = (2 + (2 * forecast.value_bits).div_ceil(PERIOD)).min(forecast.value_bits);
        let mut cost = Forecast {
            value_bits,
            ..forecast
        }
        .cost(self, StoredBlocks::Even, threads);
        let scratch = SCRATCH.min(cost.positions.saturating_mul(8));
        cost.memory = cost.memory.saturating_add(scratch);
        cost
    }

    fn write(
        &self,
        writer: &mut Writer<'_>,
        mut context: BuildContext<'_>,
    ) -> Result<(), BuildError> {
        let (start, mut least_done) = (writer.offset(), 0);
        if writer.replay()?.as_deref() != Some(AS_SMALL) {
            let weights = write_weights(self, start, writer, &mut context)?;
            let write_bands = match staircase::lane_bytes(self, MOVE_BITS) {
                2 => write_bands::<i16>,
                4 => write_bands::<i32>,
                _ => write_bands::<i64>,
            };
            let (entries, as_small) = write_bands(self, &weights, writer, context.lend())?;
            // The last stop is read as 8 bytes, like any other.
            writer.append(&[0; 8])?;
            writer.end_section(BANDS);
            // The entries take the same room in both.
            if writer.offset() - start + 3 * section::ENTRY_LEN < as_small {
                writer.append(&entries)?;
                writer.end_section(ENTRIES);
                return writer.finish_sections(self.positions());
            }
            writer.start_again()?;
            writer.checkpoint(AS_SMALL)?;
            least_done = self.positions();
        }
        // The second pass must not make the reported progress fall.
        let mut watcher = |progress: Progress| {
            let done = progress.done.max(least_done);
            (context.watcher)(Progress { done, ..progress })
        };
        self.run(Job {
            wording: Wording::NONE,
            goal: Goal::Table(PackedWriter::new(
                writer,
                StoredBlocks::Even,
                self.blocks(),
            )?),
            forecast: staircase::forecast(self),
            context: BuildContext {
                watcher: &mut watcher,
                ..context
            },
        })
    }
}

fn forecast(game: &Staircase<'_>) -> Forecast {
    Forecast {
        bytes_per_slot: 2 * staircase::lane_bytes(game, MOVE_BITS),
        ..staircase::forecast(game)
    }
}

/// Fits the weights and writes them at `start`, unless they have been replayed.
fn write_weights(
    game: &Staircase<'_>,
    start: u64,
    writer: &mut Writer<'_>,
    context: &mut BuildContext<'_>,
) -> Result<Vec<i8>, BuildError> {
    let mut weights = vec![0; (writer.offset() - start) as usize];
    if weights.is_empty() {
        weights = fit::weights(game, context)?;
        writer.append(bytemuck::cast_slice(&weights))?;
        writer.checkpoint(&[])?;
    } else {
        writer.read_at(start, bytemuck::cast_slice_mut(&mut weights))?;
    }
    writer.end_section(WEIGHTS);
    Ok(weights)
}

/// Writes the bands. Returns their entries, and the bytes that `small` takes for their values.
fn write_bands<T: Lane>(
    game: &Staircase<'_>,
    weights: &[i8],
    writer: &mut Writer<'_>,
    mut context: BuildContext<'_>,
) -> Result<(Vec<u8>, u64), BuildError> {
    let kernel = StaircaseKernel::<T>::naming_moves(game);
    let coder = Coder::new(game.layout(), weights, context.vectors);
    let mut engine = Engine::new(game, &kernel, forecast(game), context.lend())?;
    // A band is two blocks, and has the entry that `small` gives the first.
    let mut bands = PackedWriter::new(writer, StoredBlocks::Even, game.blocks())?;

    let (unsolved, remark) =
        engine.replay(&mut bands, |block, _| StoredBlocks::Even.entry_of(block))?;
    let as_small = &coder.bytes_as_small;
    as_small.store(remark.try_into().map_or(0, u64::from_le_bytes), Relaxed);
    if unsolved > 0 {
        restore(game.layout(), unsolved, &mut bands, &mut engine)?;
    }
    for level in (0..unsolved).rev() {
        let pass = Pass::Write(&|portion, values| coder.pack(portion, values), &mut bands);
        engine.solve(level, pass)?;
        bands.queue_level_end(&as_small.load(Relaxed).to_le_bytes());
    }
    Ok((bands.into_directory()?, as_small.load(Relaxed)))
}

/// Recovers a level's values from the stops in the file, as if it had just been solved.
fn restore<T: Lane>(
    layout: Layout,
    level: usize,
    bands: &mut PackedWriter<'_, '_>,
    engine: &mut Engine<'_, StaircaseKernel<T>>,
) -> Result<(), BuildError> {
    let stops = Stops::new(layout);
    for level in (level..engine.schedule.levels())
        .take(PERIOD as usize)
        .rev()
    {
        for &number in engine.schedule.runs(level).flat_map(|run| run.groups) {
            let places = stops.places(layout.band(number).expect("only bands are scheduled"));
            let values = &mut engine.solving[engine.schedule.start(block(number, Side::Max))..];
            let stored = bands.read_block(number, places.len())?;
            for (place, value) in places.zip(stored) {
                values[place] = T::narrow(value << MOVE_BITS);
            }
        }
        engine.solve(level, Pass::Complete)?;
    }
    Ok(())
}
