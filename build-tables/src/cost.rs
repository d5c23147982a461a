//! Estimates the memory and the disk that a build will take, before it starts.

use std::fmt;

use retrotab::Game;
use retrotab::internal::block::{Entry, StoredBlocks};
use retrotab::internal::chunk::{self, Chunks};
use retrotab::internal::header;

/// A wave has enough slots to keep all threads busy, and few enough that its packed bytes take
/// little memory.
pub const WAVE_SLOTS: usize = 1 << 22;
/// Linux can cache an aligned write of this size as one huge page, which saves the table's readers
/// most of their TLB misses. So a build buffers this much before it writes.
pub const HUGE_PAGE: u64 = 2 << 20;
/// A thread's stack and its kernel's vectors, as measured on the built-in games.
const MEMORY_A_THREAD: u64 = 400_000;

/// What a build needs. Only the least amounts are certain, and only they get a build refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The positions that the table will answer.
    pub positions: u64,
    /// The bytes of memory that building to a file is likely to take at its peak.
    pub memory: u64,
    /// The bytes of memory that it needs whatever the values and the threads.
    pub least_memory: u64,
    /// The bytes of the table: an estimate, as the values' spread is not known until they are solved.
    pub disk: u64,
    /// The bytes of the table if its values took none.
    pub least_disk: u64,
}

impl Cost {
    /// The cost of a game whose positions have not been found yet.
    pub(crate) const UNKNOWN: Cost = Cost {
        positions: 0,
        memory: 0,
        least_memory: 0,
        disk: 0,
        least_disk: 0,
    };

    /// Adds what any build holds, whatever its encoding.
    pub(crate) fn with_overheads(self, threads: usize) -> Cost {
        let overheads = self.disk.min(HUGE_PAGE) + MEMORY_A_THREAD * (threads as u64 - 1);
        let memory = self.memory.saturating_add(overheads);
        Cost { memory, ..self }
    }
}

/// What a kernel knows of its job in advance.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The slots in all blocks.
    pub slots: u64,
    /// The slots in the widest level.
    pub widest_level: u64,
    /// The bytes of memory for each slot of the widest level.
    pub bytes_per_slot: u64,
    /// The bytes of memory that the kernel is likely to take beside the levels.
    pub scratch: u64,
    /// The likely bits of a stored value.
    pub value_bits: u32,
    /// Threads save more time than they take to start only if the game has this many slots.
    pub threads_pay_from: u64,
}

impl Forecast {
    /// The memory for solving alone: two levels, and the schedule.
    pub(crate) fn solving_memory(&self, game: &impl Game) -> u64 {
        let levels = self.widest_level.saturating_mul(self.bytes_per_slot);
        levels.saturating_add(game.blocks().saturating_mul(12))
    }

    /// The threads worth starting, of those `wanted`.
    pub(crate) fn threads(&self, wanted: usize) -> usize {
        if self.slots < self.threads_pay_from {
            1
        } else {
            wanted
        }
    }

    /// The cost of solving with no table made.
    pub(crate) fn cost_of_solving(&self, game: &impl Game) -> Cost {
        let least_memory = self.solving_memory(game);
        Cost {
            positions: game.positions(),
            memory: least_memory.saturating_add(self.scratch),
            least_memory,
            disk: 0,
            least_disk: 0,
        }
    }

    pub(crate) fn cost(&self, game: &impl Game, stored: StoredBlocks, threads: usize) -> Cost {
        let packed =
            |slots: u64| u128::from(stored.entries(slots)) * u128::from(self.value_bits) / 8;
        let sum =
            |first: u64, rest: u128| (u128::from(first) + rest).try_into().unwrap_or(u64::MAX);
        let directory = u128::from(stored.entries(game.blocks())) * u128::from(Entry::LEN);
        let body = packed(self.slots) + directory;
        let front = (header::LEN + 8 * game.parameters().count()) as u64;
        let file_len = |body| {
            let (start, end) = (front, sum(front, body));
            Chunks { start, end }.file_len().unwrap_or(u64::MAX)
        };
        let checksums = 8 * body / u128::from(chunk::LEN);
        // With threads, one wave is being packed while the one before it is written.
        let waves = threads.min(2) as u128 * packed(self.widest_level.min(WAVE_SLOTS as u64));
        let solving = self.cost_of_solving(game);
        Cost {
            memory: sum(solving.memory, directory + checksums + waves),
            least_memory: sum(solving.least_memory, directory),
            disk: file_len(body),
            least_disk: file_len(directory),
            ..solving
        }
    }
}

/// A number of bytes that prints to three figures in decimal units, as `1.45 GB`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteCount(pub u64);

impl fmt::Display for ByteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut amount = self.0 as f64;
        let mut unit = "bytes";
        for larger in ["kB", "MB", "GB", "TB", "PB", "EB"] {
            if amount >= 999.5 {
                (amount, unit) = (amount / 1000.0, larger);
            }
        }
        let decimals = match amount {
            _ if self.0 < 1000 => 0,
            ..9.995 => 2,
            ..99.95 => 1,
            _ => 0,
        };
        write!(f, "{amount:.decimals$} {unit}")
    }
}
