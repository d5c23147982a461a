//! The one table that every host opens.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::fmt;

use super::indexed::{self, AnyIndex};
use super::no_rules::NoRules;
use super::record::Record;
use super::text::AsDebug;
use super::{AnyGame, Code, Identity, Node, Position, digest, from_bare_rules, playing};
use crate::built_in::BuiltInGame;
use crate::format::header;
use crate::format::shards::{MODULE, RECORD, STARTS};
#[cfg(feature = "modules")]
use crate::module::Module;
use crate::rules::{KeyTable, Rules, Scoring, Summary, stored};
use crate::table::playable::{Playable, StepOf};
use crate::table::source::Source;
use crate::{
    Encoding, Error, Game, Move, Notation, PositionError, Side, Step, Table, TableFile, Worth,
    with_built_in,
};

/// A table of whichever game the file holds. It has every probe of [`Table`], over [`Position`]s
/// that it has vouched for: its starts, what it [reads](AnyTable::parse), and what its moves lead to.
///
/// ```
/// use retrotab::AnyTable;
///
/// let table = AnyTable::from_bytes(include_bytes!("../../tables/staircase-sample.rtab"))?;
/// let at = table.parse("2,1")?;
/// assert_eq!(table.value(at.position.clone())?.number(), -2);
/// assert_eq!(table.named_moves(&at)?[0].name, "r1c3");
/// # Ok::<(), retrotab::Error>(())
/// ```
pub type AnyTable<'a> = Table<'a, Erased<'a>>;

/// A move of an [`AnyTable`]. Its action is its place among the [successors](AnyGame::successors).
pub type AnyMove<'a> = Move<Erased<'a>>;

/// The game of an [`AnyTable`], with the way in which its values are stored.
pub struct Erased<'a>(Storage<'a>);

enum Storage<'a> {
    ByIndex {
        game: Box<dyn AnyIndex + 'a>,
        built_in: Option<BuiltInGame<'a>>,
    },
    ByKey {
        game: Box<dyn AnyGame + 'a>,
        summary: Summary,
        /// Marks the positions that this table has vouched for.
        stamp: u64,
    },
    /// The table of a game with an index, opened without that game.
    Unknown(NoRules),
}

impl<'a> Erased<'a> {
    fn by_key(file: &TableFile<'_>, game: Box<dyn AnyGame + 'a>) -> Result<Self, Error> {
        let name = file.header.game;
        Ok(Erased(Storage::ByKey {
            game,
            summary: Summary::of(file)?.ok_or(Error::NotByKey { game: name })?,
            stamp: digest(&file.as_bytes()[..header::LEN]) as u64,
        }))
    }

    fn by_index<G>(game: G, built_in: Option<BuiltInGame<'a>>) -> Result<Self, Error>
    where
        G: Game<Value: Into<Worth>> + Notation<G::Position, G::Action> + Send + Sync + 'a,
    {
        let worth = |game: &G, position, score| game.value(position, score).into();
        let game = Box::new(indexed::Adapter::<G, G>::new(game, |game| game, worth)?);
        Ok(Erased(Storage::ByIndex { game, built_in }))
    }

    /// The game that a file holds by itself.
    fn of_file(file: &TableFile<'a>) -> Result<Self, Error> {
        let summary = Summary::of(file)?;
        // Someone's own rules may well have the name of a built-in game.
        if summary.is_none()
            && let Some(built_in) = BuiltInGame::of_file(file)?
        {
            return with_built_in!(built_in.clone(), game => {
                game.check_file(file)?;
                Erased::by_index(game, Some(built_in))
            });
        }
        let module = Source::unchecked(file).optional_section(MODULE)?;
        #[cfg(feature = "modules")]
        if let Some(wasm) = module {
            let parameters = Vec::from_iter(file.parameters());
            let module = Module::of_table(wasm.verified()?, &parameters, file.positions())?;
            // The module may be a stranger's, and need not be the game that the file names.
            let Identity { name, scoring, .. } = *module.identity();
            stored::check_identity(file, name.as_str(), parameters.into_iter(), scoring)?;
            return Erased::by_key(file, Box::new(module));
        }
        let identity = Identity {
            name: file.header.game,
            parameters: file.parameters().collect(),
            scoring: summary.map_or(Scoring::Sum, |summary| summary.scoring),
            has_wide_keys: true,
            code: Code::Unknown,
        };
        if let Some(record) = Source::unchecked(file).optional_section(RECORD)? {
            return Erased::by_key(file, Box::new(Record::new(identity, record.verified()?)?));
        }
        let no_rules = NoRules {
            identity,
            has_module: module.is_some(),
        };
        match summary {
            Some(_) => Erased::by_key(file, Box::new(no_rules)),
            None => Ok(Erased(Storage::Unknown(no_rules))),
        }
    }

    fn rules(&self) -> &(dyn AnyGame + 'a) {
        match &self.0 {
            Storage::ByIndex { game, .. } => &**game,
            Storage::ByKey { game, .. } => &**game,
            Storage::Unknown(game) => game,
        }
    }

    /// An index can tell by itself which positions it has, and needs no stamp.
    fn stamp(&self) -> Option<u64> {
        match self.0 {
            Storage::ByKey { stamp, .. } => Some(stamp),
            _ => None,
        }
    }

    fn vouch_for(&self, mut position: Position) -> Position {
        position.stamp = self.stamp();
        position
    }
}

impl fmt::Debug for Erased<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules().identity().fmt(f)
    }
}

impl<'a> TryFrom<TableFile<'a>> for AnyTable<'a> {
    type Error = Error;

    /// Gives a file the built-in game that it names, or the rules that it carries. With neither,
    /// it can describe and verify itself, but a probe by position is [`Error::NoRules`].
    fn try_from(file: TableFile<'a>) -> Result<Self, Error> {
        let game = Erased::of_file(&file)?;
        Ok(Table::unchecked(file, game))
    }
}

impl<'a> AnyTable<'a> {
    /// Joins a file to the rules that made it.
    ///
    /// # Errors
    ///
    /// [`Error::OtherRules`] or [`Error::ChangedRules`] if other rules made it.
    pub fn with_rules(file: TableFile<'a>, game: Box<dyn AnyGame + 'a>) -> Result<Self, Error> {
        let identity = game.identity();
        let (name, parameters) = (identity.name.as_str(), identity.parameters.iter().copied());
        stored::check_rules(&file, name, parameters, identity.scoring, || {
            fingerprint(&*game)
        })?;
        let game = Erased::by_key(&file, game)?;
        Ok(Table::unchecked(file, game))
    }

    /// Joins a file to the game with an index that made it.
    ///
    /// # Errors
    ///
    /// As for [`Table::new`].
    pub fn with_index<G>(file: TableFile<'a>, game: G) -> Result<Self, Error>
    where
        G: Game<Value: Into<Worth>> + Notation<G::Position, G::Action> + Send + Sync + 'a,
    {
        game.check_file(&file)?;
        Ok(Table::unchecked(file, Erased::by_index(game, None)?))
    }

    /// The game.
    pub fn rules(&self) -> &(dyn AnyGame + 'a) {
        self.game().rules()
    }

    /// The game's index, if it has one.
    pub fn index(&self) -> Option<&(dyn AnyIndex + 'a)> {
        match &self.game().0 {
            Storage::ByIndex { game, .. } => Some(&**game),
            _ => None,
        }
    }

    /// What the game is played for. Every game with an index adds its scores up.
    pub fn scoring(&self) -> Scoring {
        self.game().scoring()
    }

    /// What people call a side: `O` or `X` on a board, and otherwise `first` or `second`.
    pub fn side_name(&self, side: Side) -> &'static str {
        let usual = ["first", "second"][side as usize];
        self.built_in().map_or(usual, |game| game.side_name(side))
    }

    /// The game, if it is built in.
    ///
    /// # Errors
    ///
    /// [`Error::NotBuiltIn`].
    pub fn built_in(&self) -> Result<&BuiltInGame<'a>, Error> {
        let game = self.file().header.game;
        match &self.game().0 {
            Storage::ByIndex {
                built_in: Some(built_in),
                ..
            } => Ok(built_in),
            _ => Err(Error::NotBuiltIn { game }),
        }
    }

    /// The same table with its game's own types, which is quicker for a batch of probes.
    ///
    /// # Errors
    ///
    /// As for [`Table::new`].
    pub fn typed<G: Game>(&self, game: G) -> Result<Table<'_, G>, Error> {
        // A file that was changed in place may seem to be of another game.
        (game.check_file(self.file()))
            .or_else(|error| self.file().check_unchanged().and(Err(error)))?;
        Ok(self.viewed_as(game))
    }

    /// The same table, to be probed by key.
    ///
    /// # Errors
    ///
    /// [`Error::NotByKey`] if the game has an index.
    pub fn by_key(&self) -> Result<KeyTable<'_>, Error> {
        let game = self.file().header.game;
        match self.game().0 {
            Storage::ByKey { summary, .. } => Ok(KeyTable(self.viewed_as(summary))),
            _ => Err(Error::NotByKey { game }),
        }
    }

    /// The position that play starts from.
    ///
    /// # Errors
    ///
    /// [`Error::NoRules`], or a failure of the rules.
    pub fn start(&self) -> Result<Position, Error> {
        Ok(self.game().vouch_for(self.rules().start()?))
    }

    /// Every position that the game was solved from: its start, the further ones that its rules
    /// list, and those that the build added.
    pub fn starts(&self) -> impl Iterator<Item = Result<Position, Error>> {
        let rules = self.rules();
        let all = [rules.start()].into_iter().chain(self.added_starts());
        (all.chain(rules.starts())).map(|start| Ok(self.game().vouch_for(start?)))
    }

    /// Those of its [starts](AnyTable::starts) that the build added.
    pub fn added_starts(&self) -> impl Iterator<Item = Result<Position, Error>> {
        let added = self.source().optional_section(STARTS);
        let added = added.and_then(|keys| keys.map_or(Ok(&[][..]), |keys| keys.bytes()));
        let (keys, damage) = match added {
            Ok(bytes) => (bytes.as_chunks().0, None),
            Err(damage) => (&[][..], Some(Err(damage))),
        };
        let position = |&key| self.rules().position(u128::from_le_bytes(key));
        let added = keys.iter().map(position).chain(damage);
        added.map(|start| Ok(self.game().vouch_for(start?)))
    }

    /// Vouches for a position that was not reached by playing.
    ///
    /// # Errors
    ///
    /// [`PositionError::NotInTable`] if play cannot reach it. A `tiny` table of rules has no keys to
    /// tell by, so there any position but a start is [`Error::NoKeys`].
    pub fn find(&self, position: Position) -> Result<Position, Error> {
        let position = self.game().vouch_for(position);
        if self.index().is_some() {
            return Ok(position);
        } else if self.has_keys() {
            return self.score(position.clone()).map(|_| position);
        }
        for start in self.starts() {
            if start?.node().key == position.node().key {
                return Ok(position);
            }
        }
        Err(Error::NoKeys)
    }

    /// Whether it can tell which positions it holds.
    pub(super) fn has_keys(&self) -> bool {
        self.index().is_some() || self.file().encoding() != Encoding::Tiny
    }
}

impl Playable for Erased<'_> {
    type Position = Position;
    type Action = usize;
    type Value = Worth;

    fn scoring(&self) -> Scoring {
        self.rules().identity().scoring.in_effect()
    }

    /// Under `sum` it should not, but the rules in a table may be a stranger's.
    fn may_repeat(&self) -> bool {
        self.stamp().is_some()
    }

    fn mover(&self, position: &Position) -> Side {
        position.node().mover
    }

    fn node(&self, position: &Position) -> Node {
        *position.node()
    }

    fn steps(&self, position: &Position) -> Result<impl Iterator<Item = StepOf<Self>>, Error> {
        let successors = self.rules().successors(position)?.into_iter();
        Ok(successors.enumerate().map(|(action, successor)| Step {
            action,
            score: successor.score,
            next: self.vouch_for(successor.next),
        }))
    }

    fn present(&self, position: &Position, score: i64) -> Worth {
        match &self.0 {
            Storage::ByIndex { game, .. } => game.worth(position, score),
            _ => self.scoring().worth(score),
        }
    }

    fn accept(&self, position: Position) -> Result<Position, PositionError> {
        match position.stamp == self.stamp() {
            true => Ok(position),
            false => Err(PositionError::NotInGame),
        }
    }

    /// Each way of making an erased game has checked its file already.
    fn check_file(&self, file: &TableFile<'_>) -> Result<(), Error> {
        let game = file.header.game;
        Err(Error::OtherRules { game })
    }

    fn look_up(&self, source: Source<'_>, position: &Position) -> Result<i64, Error> {
        self.look_up_near(source, position)(position)
    }

    fn look_up_near(
        &self,
        source: Source<'_>,
        position: &Position,
    ) -> impl FnMut(&Position) -> Result<i64, Error> {
        let (rules, by_playing) = (self.rules(), OnceCell::new());
        let expand = move |keys: &[u128], out: &mut _| match rules.decodes_keys() {
            true => rules.expand(keys, out),
            false => by_playing.get_or_init(|| playing::expander_from(rules, position))(keys, out),
        };
        let mut by_key = stored::scores_near(source, self.scoring(), position.node().key, expand);
        move |near| match &self.0 {
            Storage::ByIndex { game, .. } => game.score(source, near),
            _ => by_key(near.node()),
        }
    }

    fn stored_best_action(
        &self,
        source: Source<'_>,
        at: &Position,
    ) -> Result<Option<usize>, Error> {
        match &self.0 {
            Storage::ByIndex { game, .. } => game.stored_best(source, at),
            _ => Ok(None),
        }
    }

    fn probe_each(
        table: &Table<'_, Self>,
        positions: impl Iterator<Item = Position>,
    ) -> impl Iterator<Item = Result<Worth, Error>> {
        let positions = Vec::from_iter(positions);
        let batch = |built_in: &BuiltInGame<'_>| {
            with_built_in!(built_in, game => {
                let typed = positions.iter().map(|position| position.state().copied().ok());
                let typed = Option::<Vec<_>>::from_iter(typed)?;
                let table = table.viewed_as(Clone::clone(game));
                Some(Vec::from_iter(table.values(typed).map(|value| value.map(worth))))
            })
        };
        let batch = match &table.game().0 {
            Storage::ByIndex { built_in, .. } => built_in.as_ref().and_then(batch),
            _ => None,
        };
        let one_by_one = || positions.into_iter().map(|it| table.value(it)).collect();
        batch.unwrap_or_else(one_by_one).into_iter()
    }

    fn with_erased<T>(
        table: &Table<'_, Self>,
        work: impl FnOnce(&AnyTable<'_>) -> T,
    ) -> Result<T, Error> {
        Ok(work(table))
    }
}

fn worth(value: impl Into<Worth>) -> Worth {
    value.into()
}

/// The table of a game with an index, which may have no notation.
pub(crate) fn erase_indexed<'t, G: Game + Sync>(
    table: &'t Table<'_, G>,
) -> Result<AnyTable<'t>, Error> {
    let erased = match Erased::of_file(&table.file().borrowed()) {
        Ok(built_in @ Erased(Storage::ByIndex { .. })) => built_in,
        _ => {
            let sum = |_: &G, _, score| Worth::Sum(score);
            let game = Box::new(indexed::Adapter::new(table.game(), |_| &AsDebug, sum)?);
            let built_in = None;
            Erased(Storage::ByIndex { game, built_in })
        }
    };
    Ok(table.viewed_as(erased))
}

/// The table of some rules, which may have no notation.
pub(crate) fn erase_rules<'t, G, R: Rules>(
    table: &'t Table<'_, G>,
    rules: &'t R,
) -> Result<AnyTable<'t>, Error> {
    let game = Box::new(from_bare_rules(rules)?);
    Ok(table.viewed_as(Erased::by_key(table.file(), game)?))
}

/// A hash of some random games, which a table stores so that it can refuse changed rules.
///
/// # Errors
///
/// A failure of the rules.
pub fn fingerprint(game: &dyn AnyGame) -> Result<u64, Error> {
    let successors = |position| {
        let successors = game.successors(&position)?.into_iter();
        Ok(successors.map(|successor| (successor.score, successor.next)))
    };
    let scoring = game.identity().scoring;
    crate::rules::fingerprint::fingerprint(scoring, game.start()?, |it| *it.node(), successors)
}
