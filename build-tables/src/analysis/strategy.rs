//! A move for one side in every position that the other can bring about.
//!
//! Every move is a best one, so a win comes a ply nearer with each. The smallest such strategy is
//! hard to find. This one is built breadth first, and takes the move that seems to add least to it.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use retrotab::any::{AnyMove, Kind, Label, Position, Written};
use retrotab::rules::Scoring;
use retrotab::{AnyTable, Error, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{MOST_IN_A_STRATEGY, report};
use super::trail::Reached;
use super::{AnalysisError, Found};
use crate::Progress;

/// The plies, and the positions in all, that are searched to tell which move adds least.
const LOOKAHEAD: u32 = 64;
const MOST_TREES: usize = 1 << 16;
/// Past those, a strategy is taken to grow by this factor with each ply that is left,
const GROWTH: f64 = 1.5;
/// and a draw or a game for points to have so many plies left.
const FAR: u32 = 24;
/// Before this ply, the growth so far says too little of what is to come.
const FIRST_FORECAST: usize = 6;

/// What to play in one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice<'a> {
    /// The position.
    pub at: Found,
    /// The moves that lead there by the shortest way.
    pub depth: usize,
    /// The move.
    pub play: AnyMove<'a>,
    /// Its name.
    pub name: String,
    /// The other positions with the same key, such as mirror images, that the listed moves and the
    /// replies to them lead to. There the image of the move is played.
    pub images: Vec<Found>,
}

/// A best move for `side` in every position that the other side or the dice can then bring about,
/// nearest first. With a `depth`, it covers only the first so many plies.
///
/// # Errors
///
/// [`AnalysisError::TooDeep`] as soon as it is seen to grow past a million positions.
pub fn strategy<'a>(
    table: &AnyTable<'a>,
    from: &Written,
    side: Side,
    depth: Option<usize>,
    mut watcher: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Vec<Advice<'a>>, AnalysisError> {
    if table.scoring() == Scoring::Puzzle && side != Side::Max {
        return Err(AnalysisError::NoSuchSide);
    }
    let mut search = Search {
        table,
        side,
        depth: depth.unwrap_or(usize::MAX),
        met: FxHashMap::default(),
        digests: FxHashSet::default(),
        waiting: VecDeque::new(),
        widths: Vec::new(),
        trees: FxHashMap::default(),
    };
    search.meet(Reached::start(
        from.position.clone(),
        Some(from.text.clone()),
    ))?;
    let mut advice = Vec::new();
    while let Some(at) = search.waiting.pop_front() {
        let met = search.met.len() as u64;
        report(&mut watcher, met - search.waiting.len() as u64, met)?;
        search.check_size(at.plies as usize)?;
        if !search.is_ours(&at.position) {
            at.successors(table)?.try_for_each(|it| search.meet(it))?;
        } else if let Some(play) = search.choose(&at.position)? {
            search.meet(at.then(play.action, play.next.clone()))?;
            advice.push((at, play));
        }
    }
    let write = |(nth, (at, play)): (u64, (Reached, AnyMove<'a>))| {
        report(&mut watcher, nth, search.met.len() as u64)?;
        let images = search.met.remove(&search.id(&at.position));
        let images = images.into_iter().flatten().map(|it| it.found(table));
        Ok(Advice {
            name: Label::nth(&table.rules().labels(&at.position)?, play.action)?.printed(),
            images: images.collect::<Result<_, _>>()?,
            depth: at.plies as usize,
            at: at.found(table)?,
            play,
        })
    };
    (0..).zip(advice).map(write).collect()
}

struct Search<'t, 'a> {
    table: &'t AnyTable<'a>,
    side: Side,
    depth: usize,
    /// The unfinished positions so far, each with its images.
    met: FxHashMap<(u128, Side), Vec<Reached>>,
    /// Those of the positions in which the side moves.
    digests: FxHashSet<u128>,
    waiting: VecDeque<Reached>,
    /// How many were first met at each ply.
    widths: Vec<usize>,
    /// What [`Search::least_tree`] has found.
    trees: FxHashMap<(u128, Side), f64>,
}

impl<'a> Search<'_, 'a> {
    /// A key does not say who moves.
    fn id(&self, position: &Position) -> (u128, Side) {
        (position.node().key, position.node().mover)
    }

    fn is_ours(&self, position: &Position) -> bool {
        position.node().kind == Kind::Choice && position.node().mover == self.side
    }

    fn is_new(&self, position: &Position) -> bool {
        !position.node().kind.has_result() && !self.met.contains_key(&self.id(position))
    }

    fn meet(&mut self, at: Reached) -> Result<(), Error> {
        let (position, ply) = (&at.position, at.plies as usize);
        if ply >= self.depth {
            return Ok(());
        }
        let is_another =
            self.is_ours(position) && self.digests.insert(self.table.rules().digest(position)?);
        let id = self.id(position);
        if self.is_new(position) {
            self.met.insert(id, Vec::new());
            self.widths.resize(self.widths.len().max(ply + 1), 0);
            self.widths[ply] += 1;
            self.waiting.push_back(at);
        } else if is_another {
            self.met.entry(id).or_default().push(at);
        }
        Ok(())
    }

    /// Refuses a strategy that is too large, or would be after two more plies like the last two.
    fn check_size(&self, ply: usize) -> Result<(), AnalysisError> {
        let forecast = match ply >= FIRST_FORECAST && ply + 2 < self.depth {
            true => {
                let (now, before) = (self.widths[ply], self.widths[ply - 2]);
                self.met.len() - self.waiting.len() + now.saturating_mul(now) / before
            }
            false => 0,
        };
        match forecast.max(self.met.len()) {
            ..=MOST_IN_A_STRATEGY => Ok(()),
            _ => Err(AnalysisError::TooDeep { depth: ply + 1 }),
        }
    }

    fn choose(&mut self, position: &Position) -> Result<Option<AnyMove<'a>>, Error> {
        let mut best = Vec::from_iter(self.table.best_moves(position.clone())?);
        let (mut chosen, mut least) = (0, f64::INFINITY);
        for (nth, each) in best.iter().enumerate().filter(|_| best.len() > 1) {
            let added = self.added_by(&each.next)?;
            if added < least {
                (chosen, least) = (nth, added);
            }
            if least == 0.0 {
                break;
            }
        }
        Ok((!best.is_empty()).then(|| best.swap_remove(chosen)))
    }

    /// About how many positions the strategy gains if it leads here.
    fn added_by(&mut self, position: &Position) -> Result<f64, Error> {
        if !self.is_new(position) {
            return Ok(0.0);
        }
        let (mut added, mut replies) = (1.0, FxHashSet::default());
        for reply in self.table.moves(position.clone())? {
            if self.is_new(&reply.next) && replies.insert(self.id(&reply.next)) {
                added += self.least_tree(&reply, LOOKAHEAD)?;
            }
        }
        Ok(added)
    }

    /// The size of the least strategy after a move, if no positions were shared. Where that takes too
    /// long to find, it is guessed from the plies that are left.
    fn least_tree(&mut self, played: &AnyMove<'a>, lookahead: u32) -> Result<f64, Error> {
        let (position, id) = (&played.next, self.id(&played.next));
        if position.node().kind.has_result() {
            return Ok(0.0);
        } else if let Some(&known) = self.trees.get(&id) {
            return Ok(known);
        } else if lookahead == 0 || self.trees.len() >= MOST_TREES {
            let plies = played.value.plies().map_or(FAR, |plies| plies.min(FAR));
            return Ok((0..plies).fold(1.0, |size, _| size * GROWTH));
        }
        // A line that comes back here adds nothing.
        self.trees.insert(id, 0.0);
        let (table, is_ours) = (self.table, self.is_ours(position));
        let (mut least, mut sum) = (f64::INFINITY, 0.0);
        for each in table.moves(position.clone())? {
            if each.best || !is_ours {
                let size = self.least_tree(&each, lookahead - 1)?;
                (least, sum) = (least.min(size), sum + size);
            }
        }
        let size = if is_ours { 1.0 + least } else { sum };
        self.trees.insert(id, size);
        Ok(size)
    }
}
