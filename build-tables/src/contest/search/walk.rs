//! What every search does at a node, besides searching: counting it, and keeping within the limits.

use retrotab::MAX_VALUE;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SearchError, Searchable};

/// The error is boxed to keep the recursion's frames and return values small.
pub(super) type Searched<T> = Result<T, Box<SearchError>>;

const NODE_LIMIT: u64 = 2_000_000_000;
/// This is a little less than a hash map of 2^24 buckets holds before it doubles.
const POSITION_LIMIT: u64 = 14_000_000;
/// The smallest usual stack is 1 MiB. Bytes are counted, not plies, as a position can be any size.
const STACK_LIMIT: usize = 768 << 10;

pub(super) struct Walk<'a, G: Searchable> {
    pub game: &'a G,
    pub node_limit: u64,
    pub position_limit: u64,
    pub nodes: u64,
    last_node: u64,
    stack_start: usize,
    /// The line of play that leads to the current node.
    path: Vec<G::Position>,
}

impl<'a, G: Searchable> Walk<'a, G> {
    pub fn new(game: &'a G) -> Self {
        Walk {
            game,
            node_limit: NODE_LIMIT,
            position_limit: POSITION_LIMIT,
            nodes: 0,
            last_node: u64::MAX,
            stack_start: stack_address(),
            path: Vec::new(),
        }
    }

    /// Prepares to search from another position.
    pub fn restart(&mut self) -> &mut Self {
        self.last_node = self.nodes.saturating_add(self.node_limit);
        self.stack_start = stack_address();
        self.path.clear();
        self
    }

    /// Runs `search` as the visit of one node.
    #[inline(always)]
    pub fn visit<T>(
        &mut self,
        position: G::Position,
        search: impl FnOnce(&mut Self) -> Searched<T>,
    ) -> Searched<T> {
        if self.nodes == self.last_node || stack_address().abs_diff(self.stack_start) > STACK_LIMIT
        {
            return Err(self.give_up().into());
        }
        self.nodes += 1;
        self.path.push(position);
        let found = search(self)?;
        self.path.pop();
        Ok(found)
    }

    #[cold]
    fn give_up(&self) -> SearchError {
        let mut seen = FxHashSet::default();
        match self.path.iter().find(|position| !seen.insert(*position)) {
            Some(position) => SearchError::Cycle {
                position: format!("{position:?}"),
            },
            None if self.nodes == self.last_node => SearchError::TooManyNodes {
                limit: self.node_limit,
            },
            None => SearchError::TooDeep {
                plies: self.path.len(),
            },
        }
    }

    /// A score or a value of `position`, if it is small enough that sums cannot overflow.
    #[inline(always)]
    pub fn in_range(&self, position: G::Position, score: i64) -> Searched<i64> {
        match (-MAX_VALUE..=MAX_VALUE).contains(&score) {
            true => Ok(score),
            false => Err(too_large(position)),
        }
    }

    pub fn check_reachable(&self, position: G::Position) -> Result<(), SearchError> {
        let limit = self.position_limit;
        match self.game.reachable(position) {
            Some(reachable) if reachable > limit => {
                Err(SearchError::TooManyReachable { reachable, limit })
            }
            _ => Ok(()),
        }
    }

    pub fn remember<T>(
        &self,
        table: &mut FxHashMap<G::Position, T>,
        position: G::Position,
        entry: T,
    ) -> Searched<()> {
        let (positions, limit) = (table.len() as u64, self.position_limit);
        if positions >= limit && !table.contains_key(&position) {
            return Err(SearchError::TooManyPositions { limit }.into());
        }
        // A full map doubles, and an eighth of its buckets stay empty.
        let bucket = size_of::<(G::Position, T)>() as u64 + 1;
        let is_full = table.len() == table.capacity();
        if is_full && !(has_memory(2 * positions * bucket / 7 * 8) && table.try_reserve(1).is_ok())
        {
            return Err(SearchError::NotEnoughMemory { positions }.into());
        }
        table.insert(position, entry);
        Ok(())
    }
}

#[cold]
fn too_large(position: impl std::fmt::Debug) -> Box<SearchError> {
    let position = format!("{position:?}");
    SearchError::ValueTooLarge { position }.into()
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

#[cfg(feature = "files")]
fn has_memory(bytes: u64) -> bool {
    crate::machine::check_memory(bytes).is_ok()
}

/// Without `files` the free memory is unknown, so only a failed allocation stops the search.
#[cfg(not(feature = "files"))]
fn has_memory(_bytes: u64) -> bool {
    true
}
