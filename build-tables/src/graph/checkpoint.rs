//! Resuming within a tier.
//!
//! A checkpoint lists the pages of every spool, all of which lie in the spill file, and counts the
//! parts that the archive had then. It is used only if every process has a whole one from the same
//! moment. Otherwise the build goes on from the last tier in the archive.

use std::time::UNIX_EPOCH;

use retrotab::any::{self, AnyGame};
use retrotab::internal::chunk::checksum;

use super::exchange::Exchange;
use super::mailboxes::{Address, Mailboxes};
use super::signature;
use super::spill_file::{Frame, SpillFile};
use super::spool::{SavedPage, Spool};
use crate::BuildError;
use crate::output::Spill;

pub struct Checkpoint {
    /// The same for all processes, and different for every checkpoint.
    moment: u64,
    pub archived_parts: u64,
    spools: Vec<(Address, Vec<SavedPage>)>,
}

/// A hash of all that must be as it was for a checkpoint to hold. `None` if that cannot be known.
pub fn tag(
    game: &dyn AnyGame,
    job: u64,
    exchange: &dyn Exchange,
) -> Result<Option<u64>, BuildError> {
    let (signature, is_certain) = signature::of(game, job)?;
    Ok(is_certain.then(|| any::digest(&(signature, exchange.rank())) as u64))
}

impl Checkpoint {
    /// Saves the mailboxes in place of the checkpoint before. All processes call this.
    pub fn save(
        mail: &Mailboxes<'_>,
        archived_parts: u64,
        tag: u64,
        exchange: &dyn Exchange,
    ) -> Result<(), BuildError> {
        let (file, spools) = (&mail.pager.file, mail.save()?);
        file.sync()?;
        // Each process keeps its old checkpoint until all have their pages on disk.
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        let checkpoint = Checkpoint {
            moment: exchange.share(vec![now])?[0],
            archived_parts,
            spools,
        };
        let mut words = checkpoint.to_words(file.page_words);
        words.push(tag ^ checksum(bytemuck::cast_slice(&words)));
        file.place.write_checkpoint(bytemuck::cast_slice(&words))?;
        file.pin(checkpoint.frames());
        Ok(())
    }

    /// The checkpoint that an earlier build left, with its file. All processes call this.
    pub fn load(
        place: &Spill,
        tag: impl FnOnce() -> Result<Option<u64>, BuildError>,
        exchange: &dyn Exchange,
    ) -> Result<Option<(Checkpoint, SpillFile)>, BuildError> {
        let own = match place.read_checkpoint() {
            Some(bytes) => tag()?.and_then(|tag| Checkpoint::read(&bytes, tag, place)),
            None => None,
        };
        let moment = own.as_ref().map_or(0, |(checkpoint, _)| checkpoint.moment);
        let moments = exchange.share(vec![moment])?;
        Ok(own.filter(|_| moments.iter().all(|&theirs| theirs == moment)))
    }

    fn read(bytes: &[u8], tag: u64, place: &Spill) -> Option<(Checkpoint, SpillFile)> {
        let (bytes, &seal) = bytes.split_last_chunk()?;
        if u64::from_ne_bytes(seal) != tag ^ checksum(bytes) {
            return None;
        }
        let words = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes);
        let (checkpoint, page_words) = Checkpoint::from_words(words)?;
        let (file, mut buffer) = (SpillFile::new(place.clone(), page_words), Vec::new());
        file.pin(checkpoint.frames());
        let is_whole = (checkpoint.frames()).all(|frame| file.read(frame, &mut buffer).is_ok());
        is_whole.then_some((checkpoint, file))
    }

    pub fn restore(self, mail: &Mailboxes<'_>) -> Result<(), BuildError> {
        for (address, pages) in self.spools {
            mail.put(address, Spool::restore(mail.pager, &pages)?);
        }
        Ok(())
    }

    fn frames(&self) -> impl Iterator<Item = Frame> {
        let pages = self.spools.iter().flat_map(|(_, pages)| pages);
        pages.map(|&(_, frame)| frame)
    }

    fn to_words(&self, page_words: usize) -> Vec<u64> {
        let mut words = vec![self.moment, self.archived_parts, page_words as u64];
        for (address, pages) in &self.spools {
            words.extend(address.label());
            words.extend([address.shard.into(), pages.len() as u64]);
            for (first, frame) in pages {
                words.extend(first);
                words.extend([frame.number, frame.words as u64, frame.checksum]);
            }
        }
        words
    }

    fn from_words(mut words: impl Iterator<Item = u64>) -> Option<(Checkpoint, usize)> {
        let (moment, archived_parts, page_words) = (words.next()?, words.next()?, words.next()?);
        let mut spools = Vec::new();
        while let Some(list) = words.next() {
            let address = Address::from_label([list, words.next()?], words.next()? as u32)?;
            let count = words.next()?;
            let page = |_| {
                let first = [words.next()?, words.next()?];
                let frame = Frame {
                    number: words.next()?,
                    words: words.next()? as usize,
                    checksum: words.next()?,
                };
                Some((first, frame))
            };
            spools.push((address, (0..count).map(page).collect::<Option<_>>()?));
        }
        let checkpoint = Checkpoint {
            moment,
            archived_parts,
            spools,
        };
        Some((checkpoint, page_words as usize))
    }
}
