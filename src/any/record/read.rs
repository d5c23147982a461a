//! A record as a game. Its bytes may be a stranger's, so every number in them is checked when it
//! is read.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;

use serde::Deserialize;

use super::{ENCODING, MOST_BYTES, MOST_RECORDED, MoveFields, NodeFields, PointFields};
use crate::any::{
    AnyGame, Expansion, Identity, Kind, Label, Node, Position, Successor, playing, quoted,
};
use crate::rules::Scoring;
use crate::{Diagram, Error, Look, MAX_VALUE, Point, PositionError, Side};

pub(crate) struct Record {
    identity: Identity,
    bytes: Vec<u8>,
    count: usize,
    starts: usize,
}

/// The state of a record's position.
struct Number(usize);

/// The lists of words that follow a record's two counts.
#[derive(Clone, Copy)]
enum List {
    Offsets,
    ByText,
    ByKey,
}

/// A position's entry, read as far as its moves.
struct Entry<'r> {
    node: Node,
    text: &'r str,
    drawing: &'r str,
    rest: Fields<'r>,
}

impl Record {
    pub(crate) fn new(identity: Identity, bytes: &[u8]) -> Result<Record, Error> {
        let word = |nth| word(bytes, nth).ok_or_else(malformed);
        let (count, starts) = (word(0)?, word(1)?);
        let entries =
            (count <= MOST_RECORDED).then(|| bytes.len().checked_sub(entries_start(count)));
        if !(1..=count).contains(&starts) || entries.flatten().is_none_or(|len| len > MOST_BYTES) {
            return Err(malformed());
        }
        Ok(Record {
            identity,
            bytes: bytes.into(),
            count,
            starts,
        })
    }

    fn listed(&self, list: List, nth: usize) -> Option<usize> {
        let first = match list {
            List::Offsets => 2,
            List::ByText => 3 + self.count,
            List::ByKey => 3 + 2 * self.count,
        };
        word(&self.bytes, first + nth)
    }

    /// A position's node, and the fields that follow it.
    fn node(&self, number: usize) -> Option<(Node, Fields<'_>)> {
        let offset = |nth| self.listed(List::Offsets, nth);
        let range = (number < self.count).then(|| Some(offset(number)?..offset(number + 1)?))??;
        let mut fields = Fields(self.bytes[entries_start(self.count)..].get(range)?);
        let (key, tier, result, mover, kind, is_transient): NodeFields = fields.take()?;
        let node = Node {
            key,
            tier,
            result,
            mover: side(mover)?,
            kind: Kind::numbered(kind.into())?,
            is_transient,
        };
        let has_dice = self.identity.scoring == Scoring::Expected;
        let is_sound = is_value(result) && (has_dice || node.kind != Kind::Chance && !is_transient);
        is_sound.then_some((node, fields))
    }

    fn entry(&self, number: usize) -> Option<Entry<'_>> {
        let (node, mut rest) = self.node(number)?;
        Some(Entry {
            node,
            text: rest.take()?,
            drawing: rest.take()?,
            rest,
        })
    }

    /// Reads some of a position's entry.
    fn read<'r, T>(
        &'r self,
        position: &Position,
        read: impl FnOnce(Entry<'r>) -> Option<T>,
    ) -> Result<T, Error> {
        let entry = self.entry(position.state::<Number>()?.0);
        entry.and_then(read).ok_or_else(malformed)
    }

    fn numbered(&self, number: usize) -> Result<Position, Error> {
        let (node, _) = self.node(number).ok_or_else(malformed)?;
        Ok(Position::new(node, Number(number)))
    }

    /// Finds a position in a sorted list. `compare` orders a position against the one that is wanted.
    fn search(
        &self,
        list: List,
        compare: impl Fn(usize) -> Option<Ordering>,
    ) -> Result<Option<Position>, Error> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            let number = self.listed(list, middle).ok_or_else(malformed)?;
            match compare(number).ok_or_else(malformed)? {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return self.numbered(number).map(Some),
            }
        }
        Ok(None)
    }
}

impl<'r> Entry<'r> {
    /// Each move, with the points that it touches.
    fn moves(&mut self) -> Option<Vec<(MoveFields<'r>, Vec<usize>)>> {
        let moves = (self.rest)
            .list(|rest| Some((rest.take::<MoveFields<'r>>()?, rest.list(Fields::take)?)))?;
        let is_sound = |score| match self.node.kind {
            Kind::Chance => (1..=u32::MAX.into()).contains(&score),
            _ => is_value(score),
        };
        let is_sound = moves.iter().all(|&((_, score, _), _)| is_sound(score));
        (is_sound && moves.is_empty() == (self.node.kind == Kind::Finished)).then_some(moves)
    }

    fn diagram(mut self) -> Option<Option<Diagram>> {
        self.moves()?;
        let Some(look) = self.rest.take::<Option<u8>>()? else {
            return Some(None);
        };
        let looks = [Look::Squares, Look::Holes, Look::Dots];
        let look = looks.into_iter().find(|&it| it as u8 == look)?;
        let points = self.rest.list(|rest| {
            let (x, y, owner, label): PointFields<'_> = rest.take()?;
            let (owner, label) = (owner.checked_sub(1).and_then(side), label.into());
            Some(Point { x, y, owner, label })
        })?;
        let lines: Vec<[usize; 2]> = self.rest.list(Fields::take)?;
        let is_sound = lines.as_flattened().iter().all(|&end| end < points.len());
        is_sound.then_some(Some(Diagram {
            look,
            points,
            lines,
        }))
    }
}

impl AnyGame for Record {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        self.numbered(0)
    }

    fn starts(&self) -> Box<dyn Iterator<Item = Result<Position, Error>> + '_> {
        Box::new((1..self.starts).map(|number| self.numbered(number)))
    }

    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error> {
        let moves = self.read(position, |mut entry| entry.moves())?.into_iter();
        let successors = moves.map(|((_, score, next), _)| {
            let next = self.numbered(next as usize)?;
            Ok(Successor { score, next })
        });
        successors.collect()
    }

    fn digest(&self, position: &Position) -> Result<u128, Error> {
        Ok(position.state::<Number>()?.0 as u128)
    }

    fn position(&self, key: u128) -> Result<Position, Error> {
        let found = self.search(List::ByKey, |it| Some(self.node(it)?.0.key.cmp(&key)))?;
        found.ok_or(PositionError::NotInGame.into())
    }

    fn expand(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error> {
        playing::expand(self, keys, out, |key| self.position(key), drop)
    }

    fn parse(&self, text: &str) -> Result<Position, Error> {
        if let Some(found) = self.search(List::ByText, |it| Some(self.entry(it)?.text.cmp(text)))? {
            return Ok(found);
        }
        let (text, start) = (quoted(text), quoted(&self.print(&self.start()?)?));
        Err(Error::Text(format!(
            "{text} is neither a position that play reaches, such as {start}, nor moves from the start"
        )))
    }

    fn print(&self, position: &Position) -> Result<String, Error> {
        self.read(position, |entry| Some(entry.text.into()))
    }

    fn draw(&self, position: &Position) -> Result<String, Error> {
        self.read(position, |entry| Some(entry.drawing.into()))
    }

    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error> {
        let moves = self.read(position, |mut entry| entry.moves())?.into_iter();
        let labels = moves.map(|((name, ..), points)| Label {
            name: name.into(),
            points,
        });
        Ok(labels.collect())
    }

    fn diagram(&self, position: &Position) -> Result<Option<Diagram>, Error> {
        self.read(position, Entry::diagram)
    }
}

/// The fields of an entry that have not been read yet.
struct Fields<'r>(&'r [u8]);

impl<'r> Fields<'r> {
    fn take<T: Deserialize<'r>>(&mut self) -> Option<T> {
        let (field, len) = bincode::serde::borrow_decode_from_slice(self.0, ENCODING).ok()?;
        self.0 = &self.0[len..];
        Some(field)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.take::<u16>()?).map(|_| item(self)).collect()
    }
}

fn word(bytes: &[u8], nth: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.as_chunks().0.get(nth)?) as usize)
}

/// Where the entries of so many positions begin.
fn entries_start(count: usize) -> usize {
    4 * (3 + 3 * count)
}

fn side(number: u8) -> Option<Side> {
    [Side::Max, Side::Min].get(usize::from(number)).copied()
}

fn is_value(number: i64) -> bool {
    (-MAX_VALUE..=MAX_VALUE).contains(&number)
}

#[cold]
fn malformed() -> Error {
    Error::Rules("the table's record of its moves is malformed; build it again".into())
}
