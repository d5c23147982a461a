//! A list of words that may be longer than memory.
//!
//! A *spool* is written at its end and read a page at a time. A full page stays in memory while the
//! budget has room for it, and otherwise goes to the spill file.

use std::mem::{replace, take};
use std::sync::Mutex;

use super::memory_budget::{Held, MemoryBudget};
use super::spill_file::{Frame, SpillFile};
use crate::BuildError;
use crate::output::Spill;

/// A page holds a multiple of so many words, so no message of up to four straddles two pages.
const PAGE_UNIT: usize = 48;
const MOST_PAGE_UNITS: u64 = 128;
/// A page is no larger than this part of the memory, since thousands are being filled at once.
const PAGES_IN_MEMORY: u64 = 1 << 13;
/// The bookkeeping of a spool and of a page, with the slack of the lists that hold them.
const SPOOL_BYTES: u64 = 384;
const PAGE_BYTES: u64 = 64;

/// The size of page that suits a budget.
pub fn page_words(budget: &MemoryBudget) -> usize {
    let units = budget.limit() / PAGES_IN_MEMORY / (8 * PAGE_UNIT as u64);
    PAGE_UNIT << units.clamp(1, MOST_PAGE_UNITS).ilog2()
}

/// What all spools share.
pub struct Pager<'b> {
    pub budget: &'b MemoryBudget,
    pub file: SpillFile,
    /// The memory of pages that have been read. The system is slow to hand out new memory.
    pool: Mutex<Vec<Vec<u64>>>,
}

impl<'b> Pager<'b> {
    pub fn new(budget: &'b MemoryBudget, file: SpillFile) -> Self {
        let pool = Mutex::default();
        Pager { budget, file, pool }
    }

    /// An empty buffer for at least so many words, up to a page.
    fn buffer(&self, words: usize) -> Vec<u64> {
        let (page, mut pool) = (self.file.page_words, self.pool.lock().unwrap());
        let buffer = if words > page / 8 {
            pool.pop().unwrap_or_else(|| Vec::with_capacity(page))
        } else {
            if !self.budget.pages_fit((8 * page * pool.len()) as u64) {
                pool.pop();
            }
            Vec::with_capacity(words.next_power_of_two())
        };
        self.budget.add_paged(8 * buffer.capacity() as u64);
        buffer
    }

    fn recycle(&self, mut buffer: Vec<u64>) {
        self.budget.remove_paged(8 * buffer.capacity() as u64);
        if buffer.capacity() == self.file.page_words {
            buffer.clear();
            self.pool.lock().unwrap().push(buffer);
        }
    }

    /// Gives back its memory and its files, once no spool is left.
    pub fn discard(&self) {
        take(&mut *self.pool.lock().unwrap());
        self.file.discard();
    }

    fn spill(&self, words: &[u64]) -> Result<Frame, BuildError> {
        match self.file.place {
            Spill::Never => Err(self.budget.outgrown()),
            _ => self.file.write(words),
        }
    }

    fn read<'a>(&self, page: &'a Page, buffer: &'a mut Vec<u64>) -> Result<&'a [u64], BuildError> {
        match &page.place {
            Place::Memory(words) => Ok(words),
            &Place::Disk(frame) => self.file.read(frame, buffer),
        }
    }

    fn free(&self, place: Place) {
        match place {
            Place::Memory(words) => self.recycle(words),
            Place::Disk(frame) => self.file.free(frame),
        }
    }
}

struct Page {
    /// Its first words, by which a search passes over it without reading it.
    first: [u64; 2],
    place: Place,
}

enum Place {
    Memory(Vec<u64>),
    Disk(Frame),
}

impl Page {
    fn len(&self) -> usize {
        match &self.place {
            Place::Memory(words) => words.len(),
            Place::Disk(frame) => frame.words,
        }
    }
}

/// What a checkpoint records of a page.
pub type SavedPage = ([u64; 2], Frame);

pub struct Spool<'p> {
    pager: &'p Pager<'p>,
    pages: Vec<Page>,
    /// The page that is being filled.
    tail: Vec<u64>,
    len: usize,
    bookkeeping: Held<'p>,
}

impl<'p> Spool<'p> {
    pub fn new(pager: &'p Pager<'p>) -> Result<Self, BuildError> {
        Ok(Spool {
            pager,
            pages: Vec::new(),
            tail: Vec::new(),
            len: 0,
            bookkeeping: pager.budget.hold(SPOOL_BYTES)?,
        })
    }

    pub fn of(pager: &'p Pager<'p>, words: &[u64]) -> Result<Self, BuildError> {
        let mut spool = Spool::new(pager)?;
        spool.extend(words)?;
        spool.close_page(pager.budget.pages_fit(0))?;
        Ok(spool)
    }

    /// In words.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn extend(&mut self, mut words: &[u64]) -> Result<(), BuildError> {
        let (pager, page_words) = (self.pager, self.pager.file.page_words);
        while !words.is_empty() {
            let piece;
            (piece, words) = words.split_at(words.len().min(page_words - self.tail.len()));
            let needed = self.tail.len() + piece.len();
            if needed > self.tail.capacity() {
                let mut larger = pager.buffer(page_words.min(self.len + piece.len()));
                larger.extend_from_slice(&self.tail);
                pager.recycle(replace(&mut self.tail, larger));
            }
            self.tail.extend_from_slice(piece);
            self.len += piece.len();
            if needed == page_words {
                self.close_page(pager.budget.pages_fit(0))?;
            }
        }
        match pager.budget.tails_fit() {
            true => Ok(()),
            false => self.close_page(false),
        }
    }

    fn close_page(&mut self, stays_in_memory: bool) -> Result<(), BuildError> {
        let Some(&first) = self.tail.first() else {
            return Ok(());
        };
        let first = [first, self.tail.get(1).copied().unwrap_or(0)];
        let place = if stays_in_memory {
            Place::Memory(take(&mut self.tail))
        } else {
            let frame = self.pager.spill(&self.tail)?;
            self.pager.recycle(take(&mut self.tail));
            Place::Disk(frame)
        };
        self.pages.push(Page { first, place });
        self.bookkeeping.grow(PAGE_BYTES)
    }

    /// Takes over another's words, in no particular order.
    pub fn merge(&mut self, mut other: Spool<'p>) -> Result<(), BuildError> {
        self.bookkeeping
            .grow(PAGE_BYTES * other.pages.len() as u64)?;
        self.len += other.len - other.tail.len();
        self.pages.append(&mut other.pages);
        self.extend(&other.tail)
    }

    /// Splits off its last pages: at least one, and no more than so many words otherwise.
    pub fn split_off(&mut self, most_words: usize) -> Result<Spool<'p>, BuildError> {
        self.close_page(true)?;
        let mut part = Spool::new(self.pager)?;
        while let Some(page) =
            (self.pages).pop_if(|page| part.len == 0 || part.len + page.len() <= most_words)
        {
            (self.len, part.len) = (self.len - page.len(), part.len + page.len());
            part.pages.push(page);
        }
        Ok(part)
    }

    /// Visits its pages in order, and frees each at once.
    pub fn drain(
        mut self,
        mut visit: impl FnMut(&[u64]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let mut buffer = Vec::new();
        for page in take(&mut self.pages) {
            visit(self.pager.read(&page, &mut buffer)?)?;
            self.pager.free(page.place);
        }
        visit(&self.tail)
    }

    /// Copies its words to the end of a vector.
    pub fn copy_to(&self, words: &mut Vec<u64>) -> Result<(), BuildError> {
        let mut buffer = Vec::new();
        words.reserve_exact(self.len);
        for page in &self.pages {
            words.extend_from_slice(self.pager.read(page, &mut buffer)?);
        }
        words.extend_from_slice(&self.tail);
        Ok(())
    }

    pub fn to_vec(&self) -> Result<Vec<u64>, BuildError> {
        let mut words = Vec::new();
        self.copy_to(&mut words).map(|()| words)
    }

    /// In a spool of sorted records, visits those with each of some ascending keys. Only the pages
    /// in which those keys fall are read. `key_of` may look at the first two words of a record.
    #[inline(always)]
    pub fn search(
        &mut self,
        width: usize,
        key_of: impl Fn(&[u64]) -> u128,
        wanted: impl Iterator<Item = u128>,
        mut visit: impl FnMut(usize, &[u64]) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        self.close_page(true)?;
        let (mut wanted, mut pages) = (wanted.enumerate().peekable(), &self.pages[..]);
        let mut buffer = Vec::new();
        while let (Some(&(_, key)), [_, later @ ..]) = (wanted.peek(), pages) {
            let passed = later.partition_point(|page| key_of(&page.first) < key);
            let words = self.pager.read(&pages[passed], &mut buffer)?;
            pages = &later[passed..];
            let (count, mut at) = (words.len() / width, 0);
            let record = |nth: usize| &words[nth * width..][..width];
            let next_first = pages.first().map(|page| key_of(&page.first));
            while let Some(&(nth, key)) = wanted.peek() {
                for stride in [256, 16, 4, 1] {
                    while at + stride <= count && key_of(record(at + stride - 1)) < key {
                        at += stride;
                    }
                }
                while at < count && key_of(record(at)) == key {
                    visit(nth, record(at))?;
                    at += 1;
                }
                if next_first.is_some_and(|first| first <= key) {
                    break;
                }
                wanted.next();
            }
        }
        Ok(())
    }

    /// Moves every page to disk, and says where they are.
    pub fn save(&mut self) -> Result<Vec<SavedPage>, BuildError> {
        self.close_page(false)?;
        let save = |page: &mut Page| {
            let frame = match &page.place {
                Place::Memory(words) => self.pager.spill(words)?,
                &Place::Disk(frame) => return Ok((page.first, frame)),
            };
            self.pager
                .free(replace(&mut page.place, Place::Disk(frame)));
            Ok((page.first, frame))
        };
        self.pages.iter_mut().map(save).collect()
    }

    /// The inverse of [`Spool::save`].
    pub fn restore(pager: &'p Pager<'p>, saved: &[SavedPage]) -> Result<Self, BuildError> {
        let mut spool = Spool::new(pager)?;
        spool.bookkeeping.grow(PAGE_BYTES * saved.len() as u64)?;
        for &(first, frame) in saved {
            let place = Place::Disk(frame);
            spool.pages.push(Page { first, place });
            spool.len += frame.words;
        }
        Ok(spool)
    }
}

impl Drop for Spool<'_> {
    fn drop(&mut self) {
        self.pager.recycle(take(&mut self.tail));
        for page in self.pages.drain(..) {
            self.pager.free(page.place);
        }
    }
}
