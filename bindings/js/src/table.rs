//! A table in WebAssembly's memory, which `lib/table.ts` holds by a handle.

use js_sys::{Array, Function, Map, Uint8Array};
use retrotab::any::{AnyMove, Kind, Label, Position, Written, find_move, quoted};
use retrotab::internal::Playable;
use retrotab::{AnyTable, Cell, Error, Opponent, Skill, TableFile};
use wasm_bindgen::prelude::*;

use crate::bytes::{copied, zeros};
use crate::error::{Code, Failure, Result};
use crate::records::{self, Step, to_js};

#[wasm_bindgen]
pub struct Handle(pub(crate) AnyTable<'static>);

impl Handle {
    pub fn of(file: TableFile<'static>) -> Result<Handle> {
        let table = AnyTable::try_from(file)?.checked();
        // This refuses a table that has no rules.
        table.start()?;
        Ok(Handle(table))
    }

    /// A position whose text is not needed, which saves a built-in game most of the work.
    fn position(&self, text: &str) -> std::result::Result<Position, Error> {
        let built_in = self.0.built_in().ok();
        match built_in.and_then(|game| game.parse(text, Default::default()).ok()) {
            Some(position) => Ok(position),
            None => Ok(self.0.parse(text)?.position),
        }
    }

    fn chosen(&self, from: &Written, chosen: Option<AnyMove<'static>>) -> Result<JsValue> {
        let named = self.0.name_moves(from, chosen)?.pop();
        to_js(named.map(|named| records::valued_move(&self.0, &from.position, named)))
    }
}

#[wasm_bindgen]
impl Handle {
    pub fn open(source: &Uint8Array, len: f64) -> Result<Handle> {
        Handle::of(TableFile::from_vec(copied(source, len)?)?)
    }

    /// Gives nothing for a table whose rules are a module, which needs the build with an engine.
    #[wasm_bindgen(js_name = openUnlessModule)]
    pub fn open_unless_module(source: &Uint8Array, len: f64) -> Result<Option<Handle>> {
        let table = AnyTable::from_vec(copied(source, len)?)?.checked();
        match table.start() {
            Err(Error::NoEngine { .. }) => Ok(None),
            start => Ok(start.map(|_| Some(Handle(table)))?),
        }
    }

    /// Opens a table of which only `pieces` have come, by their offsets. `has(start, end)` tells
    /// whether a range of bytes has come since.
    #[wasm_bindgen(js_name = openPartial)]
    pub fn open_partial(len: f64, pieces: &Map, has: Function) -> Result<Handle> {
        let mut bytes = zeros(len)?;
        pieces.for_each(&mut |piece, offset| {
            let (piece, offset) = (
                Uint8Array::from(piece),
                offset.unchecked_into_f64() as usize,
            );
            piece.copy_to(&mut bytes[offset..][..piece.length() as usize]);
        });
        Handle::of(TableFile::from_partial(bytes, move |range| {
            let [start, end] = [range.start, range.end].map(|offset| (offset as f64).into());
            has.call2(&JsValue::UNDEFINED, &start, &end) == Ok(JsValue::TRUE)
        })?)
    }

    pub fn fill(&mut self, offset: usize, piece: &[u8]) {
        self.0.fill(offset, piece);
    }

    /// Reads the value after each move and ignores failures, so that all the pieces that they miss
    /// are noted at once.
    #[wasm_bindgen(js_name = probeSuccessors)]
    pub fn probe_successors(&self, position: &str) {
        if let Ok(from) = self.position(position) {
            let steps = self.0.game().steps(&from).into_iter().flatten();
            steps.for_each(|step| drop(self.0.value(step.next)));
        }
    }

    pub fn bytes(&self) -> Uint8Array {
        self.0.file().as_bytes().into()
    }

    pub fn verify(&self) -> Result<()> {
        Ok(TableFile::from_bytes(self.0.file().as_bytes())?.verify()?)
    }

    pub fn description(&self) -> Result<JsValue> {
        records::description(&self.0)
    }

    pub fn start(&self) -> Result<String> {
        Ok(self.0.parse("start")?.text)
    }

    pub fn value(&self, position: &str) -> Result<f64> {
        Ok(self.0.value(self.position(position)?)?.real())
    }

    pub fn values(&self, texts: Vec<String>) -> Result<Vec<f64>> {
        let at = |index: usize, error: Error| {
            Failure::from(error).at(format_args!("positions[{index}]"))
        };
        let texts = texts.iter().enumerate();
        let positions = texts.map(|(index, text)| self.position(text).map_err(|it| at(index, it)));
        // A partial table notes the pieces of every probe, so none is skipped after a failure.
        let positions = Result::<Vec<_>>::from_iter(Vec::from_iter(positions))?;
        let values = Vec::from_iter(self.0.values(positions))
            .into_iter()
            .enumerate();
        let numbers = values.map(|(index, value)| Ok(value.map_err(|it| at(index, it))?.real()));
        numbers.collect()
    }

    pub fn state(&self, position: &str) -> Result<JsValue> {
        records::state(&self.0, &self.0.parse(position)?)
    }

    pub fn moves(&self, position: &str) -> Result<JsValue> {
        let from = self.0.parse(position)?;
        let record = |named| records::valued_move(&self.0, &from.position, named);
        to_js(Vec::from_iter(
            self.0.named_moves(&from)?.into_iter().map(record),
        ))
    }

    #[wasm_bindgen(js_name = bestMove)]
    pub fn best_move(&self, position: &str) -> Result<JsValue> {
        let from = self.0.parse(position)?;
        self.chosen(&from, self.0.best_move(from.position.clone())?)
    }

    #[wasm_bindgen(js_name = bestLine)]
    pub fn best_line(&self, position: &str) -> Result<JsValue> {
        let start = self.0.parse(position)?;
        let (mut from, mut line) = (start.position.clone(), Vec::new());
        for named in self.0.named_line(&start) {
            let named = named?;
            let before = std::mem::replace(&mut from, named.next.position.clone());
            line.push(records::valued_move(&self.0, &before, named));
        }
        to_js(line)
    }

    /// An opponent's move, and the seed that it goes on with. JavaScript holds the seed, and so can
    /// repeat a choice that missed a piece.
    pub fn choose(&self, level: &str, seed: u64, position: &str) -> Result<Array> {
        let (mut opponent, from) = (Opponent::new(level.parse()?, seed), self.0.parse(position)?);
        let chosen = self.chosen(&from, opponent.choose(&self.0, from.position.clone())?)?;
        Ok(Array::of2(&chosen, &opponent.seed().into()))
    }

    #[wasm_bindgen(js_name = checkLevel)]
    pub fn check_level(&self, level: &str) -> Result<()> {
        Ok(level.parse::<Skill>().map(drop)?)
    }

    pub fn step(&self, position: &str, name: &str) -> Result<JsValue> {
        let from = self.0.parse(position)?;
        let (table, at) = (&self.0, &from.position);
        let mut names = table.rules().move_names(at)?;
        let action = find_move(&names, name.trim());
        let Some(step) = table
            .game()
            .steps(at)?
            .find(|step| Some(step.action) == action)
        else {
            let (name, legal) = (quoted(name), table.legal_moves_in_words(at)?);
            return Err(Code::Position.because(format_args!("{name} is not legal: {legal}")));
        };
        let label = Label {
            name: names.swap_remove(step.action),
            ..table
                .rules()
                .labels(at)?
                .into_iter()
                .nth(step.action)
                .unwrap_or_default()
        };
        // A throw's steps carry weights, and where plies count the scores do not.
        let has_score = at.node().kind != Kind::Chance && !table.scoring().counts_plies();
        let next = table.after(from.clone(), [step.action])?;
        to_js(Step::new(
            table,
            at,
            label,
            i64::from(has_score) * step.score,
            next,
        ))
    }

    pub fn take(&self, position: &str, row: usize, column: usize) -> Result<String> {
        let cell = Cell { row, column };
        let next = self.0.built_in()?.play(&self.position(position)?, cell)?;
        Ok(self.0.rules().line(&next)?)
    }

    pub fn draw(&self, position: &str) -> Result<String> {
        Ok(self.0.rules().picture(&self.position(position)?)?)
    }

    pub fn diagram(&self, position: &str) -> Result<JsValue> {
        records::diagram(&self.0, &self.position(position)?)
    }

    #[wasm_bindgen(js_name = inLines)]
    pub fn in_lines(&self, position: &str) -> Result<JsValue> {
        let position = self.position(position)?;
        let cells = self
            .0
            .built_in()
            .map_or(Ok(Vec::new()), |game| game.in_lines(&position))?;
        to_js(Vec::from_iter(cells.into_iter().map(records::Place::from)))
    }
}
