//! The solver's state: a spool for each shard and each kind of list.
//!
//! What is left to do follows from the lists that are there. So saving them all saves the build.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::exchange::{Exchange, Parcel, Rank};
use super::spool::{Pager, SavedPage, Spool};
use crate::BuildError;

/// A process sends so many words at a time, or a page more.
const WORDS_A_DELIVERY: usize = 1 << 18;

/// What a spool holds. Unless it says otherwise, the number in its address is a tier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    /// The keys that moves have led to, new or not.
    Candidates,
    /// A sorted run of the keys that have been expanded. The number is the run's.
    Seen,
    /// Those of them that have moves.
    Unfinished,
    /// Marks a shard whose moves have not been posted yet.
    Unexpanded,
    /// The `Move`s that lead to a shard.
    Moves,
    /// The `Update`s from moves that end the game or leave the tier.
    Updates,
    /// The `Link`s of a shard, sorted by slot.
    Links,
    /// The `Update`s that retrograde analysis has yet to apply. The number is their plies.
    Frontier,
    /// An `Update` with the final score of each position that it has settled.
    Settled,
    /// Only in a checkpoint: the counts of the tier that is being discovered.
    Discovering,
    /// Only in a checkpoint: marks the tier that is being settled.
    Settling,
    /// Only in a checkpoint: a shard's out-degrees.
    OutDegrees,
}

impl List {
    /// In the order of their declaration.
    const ALL: [List; 12] = [
        List::Candidates,
        List::Seen,
        List::Unfinished,
        List::Unexpanded,
        List::Moves,
        List::Updates,
        List::Links,
        List::Frontier,
        List::Settled,
        List::Discovering,
        List::Settling,
        List::OutDegrees,
    ];

    pub fn at(self, number: u64, shard: u32) -> Address {
        Address {
            list: self,
            number,
            shard,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub list: List,
    pub number: u64,
    pub shard: u32,
}

impl Address {
    pub fn label(self) -> [u64; 2] {
        [self.list as u64, self.number]
    }

    pub fn from_label([list, number]: [u64; 2], shard: u32) -> Option<Address> {
        Some(List::ALL.get(list as usize)?.at(number, shard))
    }
}

/// A spool that the tasks of a round may all add to.
pub type Mailbox<'p> = Arc<Mutex<Spool<'p>>>;

type Directory<'p> = Mutex<BTreeMap<Address, Mailbox<'p>>>;

pub struct Mailboxes<'p> {
    pub pager: &'p Pager<'p>,
    rank: Rank,
    own: Directory<'p>,
    /// What has been posted to the shards of other processes in this round.
    outgoing: Directory<'p>,
}

impl<'p> Mailboxes<'p> {
    pub fn new(pager: &'p Pager<'p>, rank: Rank) -> Self {
        Mailboxes {
            pager,
            rank,
            own: Directory::default(),
            outgoing: Directory::default(),
        }
    }

    /// The mailbox of any process's shard, to add to.
    pub fn open(&self, address: Address) -> Result<Mailbox<'p>, BuildError> {
        let directory = match self.rank.holds(address.shard) {
            true => &self.own,
            false => &self.outgoing,
        };
        Ok(match directory.lock().unwrap().entry(address) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(shared(Spool::new(self.pager)?)).clone(),
        })
    }

    pub fn extend(&self, address: Address, words: &[u64]) -> Result<(), BuildError> {
        self.open(address)?.lock().unwrap().extend(words)
    }

    pub fn merge(&self, address: Address, spool: Spool<'p>) -> Result<(), BuildError> {
        self.open(address)?.lock().unwrap().merge(spool)
    }

    /// Keeps a spool in this process, at an address that has none.
    pub fn put(&self, address: Address, spool: Spool<'p>) {
        self.own.lock().unwrap().insert(address, shared(spool));
    }

    /// No task may be adding to it.
    pub fn take(&self, address: Address) -> Option<Spool<'p>> {
        let mailbox = self.own.lock().unwrap().remove(&address)?;
        let spool = Arc::into_inner(mailbox).expect("outboxes let go when a round ends");
        Some(spool.into_inner().unwrap())
    }

    /// The first address of a range that has a spool in this process.
    pub fn first_in(&self, range: Range<Address>) -> Option<Address> {
        let own = self.own.lock().unwrap();
        own.range(range).next().map(|(&address, _)| address)
    }

    /// The same for a whole list.
    pub fn first(&self, list: List) -> Option<Address> {
        self.first_in(list.at(0, 0)..list.at(u64::MAX, u32::MAX))
    }

    pub fn clear(&self, list: List) {
        while let Some(address) = self.first(list) {
            self.take(address);
        }
    }

    /// Sends all that was posted to other processes, a few pages at a time. All of them call this.
    pub fn deliver(&self, exchange: &dyn Exchange) -> Result<(), BuildError> {
        let mut outgoing = Vec::from_iter(std::mem::take(&mut *self.outgoing.lock().unwrap()));
        while exchange.share(vec![u64::from(outgoing.is_empty())])? != vec![1; self.rank.count] {
            let (mut parcels, mut sent) = (Vec::new(), 0);
            while sent < WORDS_A_DELIVERY
                && let Some((address, mailbox)) = outgoing.last()
            {
                let (shard, label) = (address.shard, address.label());
                let mut spool = mailbox.lock().unwrap();
                let words = spool.split_off(WORDS_A_DELIVERY - sent)?.to_vec()?;
                sent += words.len();
                parcels.push(Parcel {
                    shard,
                    label,
                    words,
                });
                if spool.len() == 0 {
                    drop(spool);
                    outgoing.pop();
                }
            }
            for parcel in exchange.deliver(parcels)? {
                let address = Address::from_label(parcel.label, parcel.shard);
                self.extend(address.ok_or(BuildError::WorkChanged)?, &parcel.words)?;
            }
        }
        Ok(())
    }

    /// Moves every spool to disk, and says where their pages are.
    pub fn save(&self) -> Result<Vec<(Address, Vec<SavedPage>)>, BuildError> {
        let own = self.own.lock().unwrap();
        let save = |(&address, it): (_, &Mailbox<'_>)| Ok((address, it.lock().unwrap().save()?));
        own.iter().map(save).collect()
    }
}

fn shared(spool: Spool<'_>) -> Mailbox<'_> {
    Arc::new(Mutex::new(spool))
}
