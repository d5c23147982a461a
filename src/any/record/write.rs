//! Making the record of a game, by playing every move.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::collections::{HashMap, HashSet};

use bincode::error::EncodeError;
use serde::Serialize;

use super::{ENCODING, MOST_BYTES, MOST_ITEMS, MOST_RECORDED, MoveFields, NodeFields, PointFields};
use crate::any::{AnyGame, Carried, Node, Position, digest, quoted};
use crate::{Diagram, Error, Side};

/// Records every position that play reaches, for [`AnyGame::carried`]. Positions are told apart by
/// what the game prints for them.
///
/// # Errors
///
/// [`Error::Unrecordable`] if the record would be too large, if two positions print alike, or if two
/// moves of one position have one name.
pub fn record(game: &dyn AnyGame) -> Result<Carried, Error> {
    let mut recorder = Recorder {
        game,
        numbers: HashMap::new(),
        found: Vec::new(),
        waiting: VecDeque::new(),
        text_len: 0,
        entries: Entries(Vec::new()),
    };
    for start in [game.start()].into_iter().chain(game.starts()) {
        recorder.number(start?)?;
    }
    let (starts, mut offsets) = (recorder.found.len(), Vec::from([0]));
    while let Some(position) = recorder.waiting.pop_front() {
        recorder.write(&position)?;
        offsets.push(recorder.entries.0.len() as u32);
    }
    let mut by_text = Vec::from_iter(recorder.numbers);
    by_text.sort_unstable();
    let mut by_key = Vec::from_iter(0..by_text.len() as u32);
    by_key.sort_by_key(|&number| recorder.found[number as usize].0.key);

    let words = [by_key.len() as u32, starts as u32]
        .into_iter()
        .chain(offsets);
    let words = words.chain(by_text.into_iter().map(|(_, number)| number));
    let mut bytes = Vec::from_iter(words.chain(by_key).flat_map(u32::to_le_bytes));
    bytes.extend(recorder.entries.0);
    Ok(Carried::Record(bytes))
}

struct Recorder<'g> {
    game: &'g dyn AnyGame,
    /// The number of each text.
    numbers: HashMap<String, u32>,
    /// Each position's node, and a digest of its drawing.
    found: Vec<(Node, u128)>,
    waiting: VecDeque<Position>,
    /// The bytes of the texts and drawings that have been found.
    text_len: usize,
    entries: Entries,
}

impl Recorder<'_> {
    fn texts(&self, position: &Position) -> Result<(String, String), Error> {
        let line = self.game.line(position)?.trim().into();
        Ok((line, self.game.picture(position)?))
    }

    /// The number of a position, which waits to be written if it is new.
    fn number(&mut self, position: Position) -> Result<u32, Error> {
        let (text, drawing) = self.texts(&position)?;
        let (facts, count) = ((*position.node(), digest(&drawing)), self.found.len());
        let known = self.numbers.get(&text).copied();
        // Every table reads this word as its start.
        let known = known.or((text == "start" && count > 0).then_some(0));
        if let Some(number) = known {
            return match self.found[number as usize] == facts {
                true => Ok(number),
                false => Err(Error::Unrecordable(format!(
                    "two different positions print as {}; `print` must show all that tells them \
                     apart, such as the side to move",
                    quoted(&text)
                ))),
            };
        }
        self.text_len += text.len() + drawing.len();
        if count == MOST_RECORDED || self.text_len > MOST_BYTES {
            return Err(too_large());
        }
        self.numbers.insert(text, count as u32);
        self.found.push(facts);
        self.waiting.push_back(position);
        Ok(count as u32)
    }

    fn write(&mut self, position: &Position) -> Result<(), Error> {
        let (game, node) = (self.game, position.node());
        let (text, drawing) = self.texts(position)?;
        let (mover, kind) = (u8::from(node.mover == Side::Min), node.kind as u8);
        let fields: NodeFields = (
            node.key,
            node.tier,
            node.result,
            mover,
            kind,
            node.is_transient,
        );
        self.entries.put((fields, &*text, &*drawing))?;

        let (successors, names) = (game.successors(position)?, game.move_names(position)?);
        let mut taken = HashSet::from([""]);
        if let Some(name) = names.iter().find(|name| !taken.insert(name)) {
            return Err(Error::Unrecordable(format!(
                "each move needs a name of its own, but one of {text} is named {}",
                quoted(name)
            )));
        }
        let moves = Vec::from_iter(
            successors
                .into_iter()
                .zip(&names)
                .zip(game.labels(position)?),
        );
        self.entries.put_len(moves.len())?;
        for ((successor, name), label) in moves {
            let fields: MoveFields<'_> = (name, successor.score, self.number(successor.next)?);
            self.entries.put(fields)?;
            self.entries.put_list(label.points.into_iter())?;
        }
        self.entries.put_diagram(game.diagram(position)?)
    }
}

struct Entries(Vec<u8>);

impl Entries {
    fn put(&mut self, fields: impl Serialize) -> Result<(), Error> {
        bincode::serde::encode_into_writer(fields, self, ENCODING).map_err(|_| too_large())
    }

    fn put_len(&mut self, len: usize) -> Result<(), Error> {
        self.put(u16::try_from(len).map_err(|_| too_large())?)
    }

    fn put_list(
        &mut self,
        mut items: impl ExactSizeIterator<Item: Serialize>,
    ) -> Result<(), Error> {
        self.put_len(items.len())?;
        items.try_for_each(|item| self.put(item))
    }

    fn put_diagram(&mut self, diagram: Option<Diagram>) -> Result<(), Error> {
        self.put(diagram.as_ref().map(|diagram| diagram.look as u8))?;
        let Some(Diagram { points, lines, .. }) = diagram else {
            return Ok(());
        };
        self.put_list(points.iter().map(|point| -> PointFields<'_> {
            let owner = point
                .owner
                .map_or(0, |side| 1 + u8::from(side == Side::Min));
            (point.x, point.y, owner, &point.label)
        }))?;
        self.put_list(lines.into_iter())
    }
}

impl bincode::enc::write::Writer for Entries {
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        if self.0.len() + bytes.len() > MOST_BYTES {
            return Err(EncodeError::UnexpectedEnd);
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

fn too_large() -> Error {
    Error::Unrecordable(format!(
        "a record holds at most {MOST_RECORDED} positions, {MOST_ITEMS} moves for each and {} MiB \
         in all, and the game has more",
        MOST_BYTES >> 20
    ))
}
