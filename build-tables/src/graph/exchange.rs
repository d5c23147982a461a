//! All that passes between the processes of a build.

use crate::BuildError;

/// Words for the process that holds a shard.
#[allow(missing_docs, reason = "an exchange only carries the fields")]
pub struct Parcel {
    pub shard: u32,
    /// Tells the receiver what the words are.
    pub label: [u64; 2],
    pub words: Vec<u64>,
}

/// Which process of a build this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rank {
    /// From 0. That one writes the table.
    pub number: usize,
    /// All the processes.
    pub count: usize,
}

impl Rank {
    /// The number of the process that holds a shard, in every tier.
    pub fn holder(self, shard: u32) -> usize {
        shard as usize % self.count
    }

    /// Whether a shard is this process's.
    pub fn holds(self, shard: u32) -> bool {
        self.holder(shard) == self.number
    }
}

/// Joins the processes of a build. Each runs the whole solver on the shards that it holds, and all
/// make the same calls in the same order, from the thread that started the build. Once another has
/// failed, a call gives [`BuildError::Stopped`].
pub trait Exchange {
    /// Which process this is.
    fn rank(&self) -> Rank;

    /// Takes each parcel to the process that holds its shard, and returns those for this one.
    fn deliver(&self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError>;

    /// The words of all processes, in the order of their ranks.
    fn share(&self, words: Vec<u64>) -> Result<Vec<u64>, BuildError>;

    /// The last call, however the build went.
    fn conclude(&self, has_failed: bool) -> Conclusion;
}

/// How a build ended, for one of its processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// No process failed.
    Done,
    /// This is the first of those that failed, and says why.
    FailedHere,
    /// Another process says why.
    FailedElsewhere,
}

/// One process that holds every shard.
pub struct Alone;

impl Exchange for Alone {
    fn rank(&self) -> Rank {
        Rank {
            number: 0,
            count: 1,
        }
    }

    fn deliver(&self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError> {
        Ok(parcels)
    }

    fn share(&self, words: Vec<u64>) -> Result<Vec<u64>, BuildError> {
        Ok(words)
    }

    fn conclude(&self, has_failed: bool) -> Conclusion {
        match has_failed {
            true => Conclusion::FailedHere,
            false => Conclusion::Done,
        }
    }
}
