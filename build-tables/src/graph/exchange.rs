//! All that passes between shards.

use retrotab::internal::prefetch;

use crate::BuildError;

/// Words for one shard of one tier.
#[allow(missing_docs, reason = "an exchange only carries the fields")]
pub struct Parcel {
    pub tier: u64,
    pub to: u32,
    pub from: u32,
    pub words: Vec<u64>,
}

impl Parcel {
    pub(super) fn address(&self) -> (u64, u32) {
        (self.tier, self.to)
    }

    /// Starts to fetch its first words, after which the processor sees what is wanted.
    #[inline]
    pub(super) fn fetch(&self) {
        (0..8).for_each(|line| prefetch(&self.words, 64 * line));
    }
}

/// Each parcel. Another thread wrote them, so the next one is fetched meanwhile.
pub(super) fn in_turn(parcels: &[Parcel]) -> impl Iterator<Item = &Parcel> {
    parcels.iter().enumerate().map(|(nth, parcel)| {
        parcels.get(nth + 1).inspect(|next| next.fetch());
        parcel
    })
}

pub(super) fn words_in(parcels: &[Parcel]) -> usize {
    parcels.iter().map(|parcel| parcel.words.len()).sum()
}

/// Joins the processes of a build. Each runs the whole solver on the shards that it holds, and all
/// make the same calls in the same order, from the thread that started the build. The one that
/// holds shard 0 writes the table. Once another has failed, a call gives [`BuildError::Stopped`].
pub trait Exchange {
    /// Whether a shard is this process's, in every tier.
    fn holds(&self, shard: u32) -> bool;

    /// Takes each parcel to the process that holds its shard, and returns those for this one.
    fn deliver(&self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError>;

    /// The words of all processes, one's after another's, in the same order for each.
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
    fn holds(&self, _: u32) -> bool {
        true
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
