//! Reads a module's answers, and trusts nothing in them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::interface::{IS_TRANSIENT, SCORINGS, SECOND_MOVES};
use crate::any::{Code, Edge, Expansion, Identity, Kind, Label, Node, quoted};
use crate::rules::Scoring;
use crate::{Diagram, GameName, Look, Point, Side};

/// The most moves of a position, further starts in an answer, and lines in a diagram.
const MOST_ITEMS: usize = 1 << 16;
const MOST_PARAMETERS: usize = 64;
const MOST_POINTS: usize = 1 << 12;
/// The most bytes in a position, in a printed or drawn one, and in a name or a point's label.
const MOST_STATE: usize = 1 << 12;
const MOST_TEXT: usize = 1 << 16;
const MOST_NAME: usize = 1 << 8;

/// The error ends the sentence "the module gave ...".
pub type Read<T> = Result<T, String>;

/// A parameter's name and its default.
pub type Parameter = (String, i64);

/// What is left of an answer.
pub struct Answer<'a>(&'a [[u8; 8]]);

impl<'a> Answer<'a> {
    /// Reads a whole answer.
    pub fn read<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let (words, odd) = bytes.as_chunks();
        let mut answer = Answer(words);
        let value = read(&mut answer)?;
        match answer.0.is_empty() && odd.is_empty() {
            true => Ok(value),
            false => Err("an answer that is too long".into()),
        }
    }

    #[inline]
    fn take(&mut self, words: usize) -> Read<&'a [[u8; 8]]> {
        let taken = self.0.split_off(..words);
        taken.ok_or_else(|| "an answer that is cut short".into())
    }

    #[inline]
    fn words<const N: usize>(&mut self) -> Read<[u64; N]> {
        let words = self.take(N)?;
        Ok(core::array::from_fn(|nth| u64::from_le_bytes(words[nth])))
    }

    /// A word that counts or numbers `what`.
    #[inline]
    fn up_to(&mut self, most: usize, what: &str) -> Read<usize> {
        match self.words()? {
            [word] if word <= most as u64 => Ok(word as usize),
            [word] => Err(format!("{word} as {what}, where the most is {most}")),
        }
    }

    fn one_of<T: Copy>(&mut self, all: &[T], what: &str) -> Read<T> {
        Ok(all[self.up_to(all.len() - 1, what)?])
    }

    /// Items up to the end of the answer.
    fn all<T>(
        &mut self,
        most: usize,
        what: &str,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        let mut items = Vec::new();
        while !self.0.is_empty() {
            if items.len() == most {
                return Err(format!("more than {most} {what}"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `None` for the empty answer of a module that leaves a question out.
    pub fn optional<T>(&mut self, item: impl FnOnce(&mut Self) -> Read<T>) -> Read<Option<T>> {
        (!self.0.is_empty()).then(|| item(self)).transpose()
    }

    /// An item, or the reason why there is none.
    pub fn unless_refused<T>(
        &mut self,
        item: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<Result<T, String>> {
        match self.one_of(&[false, true], "a yes or no")? {
            true => item(self).map(Ok),
            false => self.text().map(Err),
        }
    }

    fn bytes(&mut self, most: usize, what: &str) -> Read<&'a [u8]> {
        let len = self.up_to(most, what)?;
        Ok(&self.take(len.div_ceil(8))?.as_flattened()[..len])
    }

    fn string(&mut self, most: usize, what: &str) -> Read<String> {
        let text = str::from_utf8(self.bytes(most, what)?);
        Ok(text.or(Err("a text that is not UTF-8"))?.into())
    }

    pub fn text(&mut self) -> Read<String> {
        self.string(MOST_TEXT, "the length of a text")
    }

    fn name(&mut self) -> Read<String> {
        self.string(MOST_NAME, "the length of a name")
    }

    pub fn wide(&mut self) -> Read<u128> {
        let [low, high] = self.words()?;
        Ok(joined(low, high))
    }

    /// The game with no parameters set, and those that it takes.
    pub fn description(&mut self, code: Code) -> Read<(Identity, Vec<Parameter>)> {
        let name = self.name()?;
        let bad_name = || {
            let name = quoted(&name);
            format!("the name {name}, which is not 1 to 32 printable ASCII characters")
        };
        let identity = Identity {
            name: GameName::new(&name).ok_or_else(bad_name)?,
            parameters: Vec::new(),
            scoring: self.one_of(&SCORINGS, "the scoring")?,
            has_wide_keys: self.one_of(&[false, true], "the width of keys")?,
            code,
        };
        let parameter = |it: &mut Self| Ok((it.name()?, it.words::<1>()?[0] as i64));
        let parameters = self.all(MOST_PARAMETERS, "parameters", parameter)?;
        Ok((identity, parameters))
    }

    #[inline(always)]
    fn node(&mut self, game: &Identity) -> Read<Node> {
        let [low, high, tier, result, flags] = self.words()?;
        let kind = match Kind::numbered(flags & !(SECOND_MOVES | IS_TRANSIENT)) {
            Some(Kind::Chance) if game.scoring != Scoring::Expected => {
                return Err("a throw, though its scoring is not `expected`".into());
            }
            Some(Kind::Goal) if game.scoring != Scoring::Puzzle => {
                return Err("a goal, though its scoring is not `puzzle`".into());
            }
            Some(kind) => kind,
            None => return Err("a position with unknown flags".into()),
        };
        if high != 0 && !game.has_wide_keys {
            return Err("a key of more than 64 bits, though it declares none".into());
        }
        if result != 0 && !kind.has_result() {
            return Err("a result for a position that is not finished".into());
        }
        Ok(Node {
            key: joined(low, high),
            tier,
            result: result as i64,
            mover: [Side::Max, Side::Min][usize::from(flags & SECOND_MOVES != 0)],
            kind,
            is_transient: flags & IS_TRANSIENT != 0,
        })
    }

    /// A position's node, and the bytes that the module knows it by.
    pub fn position(&mut self, game: &Identity) -> Read<(Node, &'a [u8])> {
        let node = self.node(game)?;
        Ok((node, self.bytes(MOST_STATE, "the size of a position")?))
    }

    pub fn starts(&mut self, game: &Identity) -> Read<Vec<(Node, &'a [u8])>> {
        self.all(MOST_ITEMS, "starts at once", |it| it.position(game))
    }

    /// The score of a move from `parent`, or the weight of an outcome.
    #[inline(always)]
    fn score(&mut self, parent: &Node) -> Read<i64> {
        let score = self.words::<1>()?[0] as i64;
        match parent.kind == Kind::Chance && !(1..=u32::MAX.into()).contains(&score) {
            true => Err(format!("a weight of {score}, which is not 1 to 2^32 - 1")),
            false => Ok(score),
        }
    }

    /// Each move's score and the position after it.
    pub fn successors<T>(
        &mut self,
        game: &Identity,
        parent: &Node,
        make: impl Fn(i64, (Node, &[u8])) -> T,
    ) -> Read<Vec<T>> {
        let successor = |it: &mut Self| Ok(make(it.score(parent)?, it.position(game)?));
        let successors = self.all(MOST_ITEMS, "moves", successor)?;
        check_count(parent, successors.len())?;
        Ok(successors)
    }

    /// The first of so many keys, and perhaps more of them, with their moves.
    pub fn expansion(&mut self, game: &Identity, keys: usize, out: &mut Expansion) -> Read<()> {
        out.clear();
        loop {
            let count = self.up_to(MOST_ITEMS, "a count of moves")?;
            let node = self.node(game)?;
            check_count(&node, count)?;
            for _ in 0..count {
                let (score, to) = (self.score(&node)?, self.node(game)?);
                out.edges.push(Edge { score, to });
            }
            out.nodes.push((node, count));
            if self.0.is_empty() || out.nodes.len() == keys || out.edges.len() >= Expansion::FULL {
                return Ok(());
            }
        }
    }

    /// A point of a diagram that has so many.
    fn point(&mut self, points: usize) -> Read<usize> {
        match self.words()? {
            [point] if point < points as u64 => Ok(point as usize),
            [point] => Err(format!("point {point} of a diagram with {points} points")),
        }
    }

    /// The labels of so many moves, on a diagram of so many points.
    pub fn labels(&mut self, moves: usize, points: usize) -> Read<Vec<Label>> {
        let labels = self.all(MOST_ITEMS, "names", |it| {
            let name = it.name()?;
            let count = it.up_to(MOST_NAME, "a count of touched points")?;
            let points = (0..count).map(|_| it.point(points)).collect::<Read<_>>()?;
            Ok(Label { name, points })
        })?;
        match labels.len() {
            found if found == moves => Ok(labels),
            found => Err(format!("{found} names for {moves} moves")),
        }
    }

    pub fn diagram(&mut self) -> Read<Diagram> {
        let look = self.one_of(&[Look::Squares, Look::Holes, Look::Dots], "the look")?;
        let count = self.up_to(MOST_POINTS, "a count of points")?;
        let point = |_| {
            Ok(Point {
                x: self.up_to(u8::MAX.into(), "a point's x")? as u8,
                y: self.up_to(u8::MAX.into(), "a point's y")? as u8,
                owner: self.one_of(&[None, Some(Side::Max), Some(Side::Min)], "an owner")?,
                label: self.name()?,
            })
        };
        let points = (0..count).map(point).collect::<Read<_>>()?;
        let line = |it: &mut Self| Ok([it.point(count)?, it.point(count)?]);
        Ok(Diagram {
            look,
            points,
            lines: self.all(MOST_ITEMS, "lines", line)?,
        })
    }
}

#[inline(always)]
fn joined(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[inline(always)]
fn check_count(node: &Node, moves: usize) -> Read<()> {
    match (node.kind == Kind::Finished, moves == 0) {
        (true, false) => Err("moves for a position that it calls finished".into()),
        (false, true) => Err("no moves for a position that it calls unfinished".into()),
        _ => Ok(()),
    }
}
