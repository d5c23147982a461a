//! Gathering one thread's messages, so that a mailbox is locked once for many of them.

use retrotab::internal::shards::MOST_SHARD_BITS;
use retrotab::rules::Scoring;

use super::mailboxes::{List, Mailbox, Mailboxes};
use super::message::{MOST_WORDS, Message};
use crate::BuildError;

const SHARDS: usize = 1 << MOST_SHARD_BITS;
/// A bin is emptied once it has so many words. All of a lane's bins then fit in the cache.
const BIN_WORDS: usize = 116;
/// Moves that reach more tiers than this at once are posted a few at a time.
const MOST_LANES: usize = 12;

pub struct Outbox<'r, 'p> {
    mail: &'r Mailboxes<'p>,
    scoring: Scoring,
    lanes: Vec<Lane<'p>>,
    /// The lane that was posted to last.
    latest: usize,
}

/// A bin for each shard of one list.
struct Lane<'p> {
    list: (List, u64),
    lens: [u8; SHARDS],
    bins: Vec<[u64; BIN_WORDS + MOST_WORDS]>,
    /// The mailboxes that have been opened in this round.
    mailboxes: Vec<Option<Mailbox<'p>>>,
}

impl<'r, 'p> Outbox<'r, 'p> {
    pub fn new(mail: &'r Mailboxes<'p>, scoring: Scoring) -> Self {
        Outbox {
            mail,
            scoring,
            lanes: Vec::new(),
            latest: 0,
        }
    }

    #[inline(always)]
    pub fn post<M: Message>(
        &mut self,
        list: (List, u64),
        shard: u32,
        message: M,
    ) -> Result<(), BuildError> {
        let lane = match self.lanes.get_mut(self.latest) {
            Some(lane) if lane.list == list => lane,
            _ => {
                self.turn_to(list)?;
                &mut self.lanes[self.latest]
            }
        };
        let shard = shard as usize % SHARDS;
        let (len, width) = (usize::from(lane.lens[shard]), M::width(self.scoring));
        // Copying a fixed number of words is quicker than copying the right number.
        let longest = M::width(Scoring::Sum);
        lane.bins[shard][len..len + longest].copy_from_slice(&message.pack()[..longest]);
        lane.lens[shard] = (len + width) as u8;
        match len + width < BIN_WORDS {
            true => Ok(()),
            false => lane.empty_bin(shard, self.mail),
        }
    }

    #[inline(never)]
    fn turn_to(&mut self, list: (List, u64)) -> Result<(), BuildError> {
        if let Some(lane) = self.lanes.iter().position(|lane| lane.list == list) {
            self.latest = lane;
            return Ok(());
        }
        self.latest = match self.lanes.iter().position(Lane::is_idle) {
            Some(idle) => idle,
            None if self.lanes.len() == MOST_LANES => (self.latest + 1) % MOST_LANES,
            None => {
                self.lanes.push(Lane {
                    list,
                    lens: [0; SHARDS],
                    bins: vec![[0; _]; SHARDS],
                    mailboxes: Vec::new(),
                });
                self.lanes.len() - 1
            }
        };
        self.lanes[self.latest].flush(self.mail)?;
        self.lanes[self.latest].list = list;
        Ok(())
    }

    /// Hands over all that it holds, and lets go of the mailboxes.
    pub fn flush(&mut self) -> Result<(), BuildError> {
        (self.lanes.iter_mut()).try_for_each(|lane| lane.flush(self.mail))
    }
}

impl<'p> Lane<'p> {
    fn is_idle(&self) -> bool {
        self.mailboxes.is_empty() && self.lens == [0; SHARDS]
    }

    #[inline(never)]
    fn empty_bin(&mut self, shard: usize, mail: &Mailboxes<'p>) -> Result<(), BuildError> {
        self.mailboxes.resize(SHARDS, None);
        let mailbox = match &mut self.mailboxes[shard] {
            Some(mailbox) => mailbox,
            closed => closed.insert(mail.open(self.list.0.at(self.list.1, shard as u32))?),
        };
        let len = std::mem::take(&mut self.lens[shard]).into();
        mailbox.lock().unwrap().extend(&self.bins[shard][..len])
    }

    fn flush(&mut self, mail: &Mailboxes<'p>) -> Result<(), BuildError> {
        if self.is_idle() {
            return Ok(());
        }
        for shard in 0..SHARDS {
            if self.lens[shard] > 0 {
                self.empty_bin(shard, mail)?;
            }
        }
        self.mailboxes.clear();
        Ok(())
    }
}
