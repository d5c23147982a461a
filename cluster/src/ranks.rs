//! The solver's exchange, over MPI.
//!
//! Every call opens with the same collective, the *roll call*, in which each rank tells each other
//! how much it has for it. A rank that has failed answers the next one with [`FAILED`], whichever
//! call the others are in. So all of them stop together, and agree on who says why.
//!
//! MPI's own errors need no handling here: by default they end the job, as a lost rank does.

use std::cell::{Cell, RefCell};

use mpi::point_to_point::send_receive_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use retrotab_build::{BuildError, Conclusion, Exchange, Parcel, Rank};

/// The most words in a message. MPI counts them in 32 bits, and these stay in the cache.
const MESSAGE_WORDS: usize = 1 << 16;
/// In place of a count of words.
const FAILED: u64 = u64::MAX;
/// A parcel's shard, label and length go before its words.
const LABEL_WORDS: usize = 4;

pub struct Ranks {
    world: SimpleCommunicator,
    rank: usize,
    size: usize,
    first_failed: Cell<Option<usize>>,
    /// The words that are going out and coming in. They keep their memory from call to call.
    buffers: RefCell<[Vec<u64>; 2]>,
}

impl Ranks {
    pub fn new(world: SimpleCommunicator) -> Ranks {
        Ranks {
            rank: world.rank() as usize,
            size: world.size() as usize,
            world,
            first_failed: Cell::new(None),
            buffers: RefCell::default(),
        }
    }

    /// Takes the words for each rank. Returns those from each, and the most between any two.
    fn roll_call(&self, lens: &[u64]) -> Result<(Vec<usize>, usize), BuildError> {
        if self.first_failed.get().is_some() {
            return Err(BuildError::Stopped);
        }
        let most = lens.iter().copied().max().unwrap_or(0);
        let said = Vec::from_iter(lens.iter().flat_map(|&len| [len, most]));
        let mut heard = vec![0; said.len()];
        self.world.all_to_all_into(&said[..], &mut heard[..]);
        let heard: &[[u64; 2]] = heard.as_chunks().0;
        self.first_failed
            .set(heard.iter().position(|&[len, _]| len == FAILED));
        if self.first_failed.get().is_some() {
            return Err(BuildError::Stopped);
        }
        let most = heard.iter().fold(0, |most, &[_, theirs]| theirs.max(most));
        let lens = heard.iter().map(|&[len, _]| len as usize);
        Ok((lens.collect(), most as usize))
    }

    /// Has `pack` write the words for each other rank, and hands `unpack` those from each.
    fn swap<T>(
        &self,
        lens: &[u64],
        state: &mut T,
        pack: impl Fn(&mut T, usize, &mut Vec<u64>),
        unpack: impl Fn(&mut T, usize, &[u64]),
    ) -> Result<(), BuildError> {
        let (lens, most) = self.roll_call(lens)?;
        let [outgoing, incoming] = &mut *self.buffers.borrow_mut();
        // At each step every rank sends to one and hears from one, so none waits on a third.
        for step in 1..self.size {
            let [to, from] = [step, self.size - step].map(|it| (self.rank + it) % self.size);
            let [receiver, sender] = [to, from].map(|it| self.world.process_at_rank(it as i32));
            outgoing.clear();
            pack(state, to, outgoing);
            incoming.resize(incoming.len().max(lens[from]), 0);
            let incoming = &mut incoming[..lens[from]];
            let mut sent = outgoing.chunks(MESSAGE_WORDS);
            let mut received = incoming.chunks_mut(MESSAGE_WORDS);
            for _ in 0..most.div_ceil(MESSAGE_WORDS) {
                let sent = sent.next().unwrap_or_default();
                send_receive_into(
                    sent,
                    &receiver,
                    received.next().unwrap_or_default(),
                    &sender,
                );
            }
            unpack(state, from, incoming);
        }
        Ok(())
    }
}

/// The parcels of one delivery.
struct Post {
    by_holder: Vec<Vec<Parcel>>,
    /// The memory of those that have gone, for those that come.
    emptied: Vec<Vec<u64>>,
    arrived: Vec<Parcel>,
}

impl Post {
    fn pack(&mut self, rank: usize, out: &mut Vec<u64>) {
        for parcel in self.by_holder[rank].drain(..) {
            let len = parcel.words.len() as u64;
            out.extend([parcel.shard.into(), parcel.label[0], parcel.label[1], len]);
            out.extend(&parcel.words);
            self.emptied.push(parcel.words);
        }
    }

    fn unpack(&mut self, _: usize, mut rest: &[u64]) {
        while let Some((&[shard, list, number, len], after)) =
            rest.split_first_chunk::<LABEL_WORDS>()
        {
            let mut words = self.emptied.pop().unwrap_or_default();
            after[..len as usize].clone_into(&mut words);
            rest = &after[len as usize..];
            self.arrived.push(Parcel {
                shard: shard as u32,
                label: [list, number],
                words,
            });
        }
    }
}

impl Exchange for Ranks {
    fn rank(&self) -> Rank {
        Rank {
            number: self.rank,
            count: self.size,
        }
    }

    fn deliver(&self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError> {
        let mut by_holder = Vec::from_iter((0..self.size).map(|_| Vec::new()));
        for parcel in parcels {
            by_holder[self.rank().holder(parcel.shard)].push(parcel);
        }
        let arrived = std::mem::take(&mut by_holder[self.rank]);
        let len = |parcel: &Parcel| (LABEL_WORDS + parcel.words.len()) as u64;
        let lens = Vec::from_iter(by_holder.iter().map(|it| it.iter().map(len).sum()));
        let mut post = Post {
            by_holder,
            emptied: Vec::new(),
            arrived,
        };
        self.swap(&lens, &mut post, Post::pack, Post::unpack)?;
        Ok(post.arrived)
    }

    fn share(&self, words: Vec<u64>) -> Result<Vec<u64>, BuildError> {
        let (lens, mut all) = (
            vec![words.len() as u64; self.size],
            vec![Vec::new(); self.size],
        );
        self.swap(
            &lens,
            &mut all,
            |_, _, out| out.extend(&words),
            |all, from, theirs| all[from] = theirs.to_vec(),
        )?;
        all[self.rank] = words;
        Ok(all.concat())
    }

    fn conclude(&self, has_failed: bool) -> Conclusion {
        let _ = self.roll_call(&vec![if has_failed { FAILED } else { 0 }; self.size]);
        match self.first_failed.get() {
            None => Conclusion::Done,
            Some(rank) if rank == self.rank => Conclusion::FailedHere,
            Some(_) => Conclusion::FailedElsewhere,
        }
    }
}

impl Drop for Ranks {
    /// After a panic in the rules, to end MPI in the usual way would wait for the others for ever.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.world.abort(101);
        }
    }
}
