//! A module as an [`AnyGame`].

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::{self, Vec};
use core::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::answer::{Answer, Parameter, Read};
use super::fault::{Fault, Stop};
use super::interface::{INPUT_LEN, Question};
use super::sandbox::{self, Instance, Program};
use crate::any::{
    AnyGame, Carried, Code, Edge, Expansion, Identity, Label, Node, Position, Successor, digest,
    printable, quoted,
};
use crate::format::chunk::checksum;
use crate::format::header::encode_parameters;
use crate::{Diagram, Error, PositionError};

/// The most further starts that a module may give.
const MOST_STARTS: u64 = 1 << 32;
/// A list of starts that begins again so often is taken to be endless.
const MOST_ROUNDS: u32 = 1000;
/// The most keys in a question. An answer seldom has room for more.
const KEYS_AT_ONCE: usize = Expansion::FULL / 2;

/// The rules of a game, as a WebAssembly module with its parameters set.
///
/// The module may be a stranger's. It runs in a sandbox, and whatever it does wrong is an
/// [`Error::Rules`]. Threads may share one, and each then gets an instance of its own.
pub struct Module {
    wasm: Vec<u8>,
    program: Program,
    identity: Identity,
    /// Marks the positions of this module under these parameters.
    mark: u128,
    most_starts: u64,
    /// The points in each of its diagrams, once that is known.
    points: OnceLock<usize>,
    /// They are boxed, since each call moves one out and back.
    idle: Mutex<Vec<Boxed>>,
}

type Boxed = Box<Instance>;

/// A position as its module knows it.
struct State {
    mark: u128,
    bytes: Box<[u8]>,
}

impl Module {
    /// The most bytes that a module may have.
    pub const MOST_BYTES: usize = sandbox::MOST_BYTES;

    /// Loads a module, and sets the named parameters. The others keep their defaults.
    ///
    /// # Errors
    ///
    /// [`Error::Rules`] if the module is no game, or has no such parameters, or refuses them.
    pub fn new(wasm: &[u8], settings: &[(&str, i64)]) -> Result<Module, Error> {
        Module::load(wasm, |mut parameters| {
            for &(name, value) in settings {
                match parameters.iter_mut().find(|(known, _)| known == name) {
                    Some(parameter) => parameter.1 = value,
                    None => return Err(no_such_parameter(name, &parameters)),
                }
            }
            Ok(parameters.into_iter().map(|(_, value)| value).collect())
        })
    }

    /// Loads a module, and sets all of its parameters, in the order that a table records them.
    ///
    /// # Errors
    ///
    /// As for [`Module::new`].
    pub fn with_parameters(wasm: &[u8], values: &[i64]) -> Result<Module, Error> {
        Module::load(wasm, |parameters| match (parameters.len(), values.len()) {
            (expected, found) if expected != found => {
                Err(Fault::ParameterCount { expected, found })
            }
            _ => Ok(values.to_vec()),
        })
    }

    /// Loads the module of a table that has these parameters and so many positions.
    ///
    /// # Errors
    ///
    /// As for [`Module::new`].
    pub fn of_table(wasm: &[u8], values: &[i64], positions: u64) -> Result<Module, Error> {
        let mut module = Module::with_parameters(wasm, values)?;
        // Every start was solved, so a list that is far longer than the table is endless.
        let most = positions.saturating_mul(1 << 8).saturating_add(1 << 16);
        module.most_starts = most.min(MOST_STARTS);
        Ok(module)
    }

    fn load(
        wasm: &[u8],
        choose: impl FnOnce(Vec<Parameter>) -> Result<Vec<i64>, Fault>,
    ) -> Result<Module, Error> {
        let program = Program::new(wasm)?;
        let mut instance = Box::new(program.instantiate()?);
        let code = checksum(wasm);
        let read = |it: &mut Answer<'_>| it.description(Code::Hashed(code));
        let (mut identity, parameters) = ask(&mut instance, Question::Describe, &[], read)?;
        identity.parameters = choose(parameters)?;
        configure(&mut instance, &identity)?;
        Ok(Module {
            wasm: wasm.to_vec(),
            program,
            mark: digest(&(code, &identity.parameters)),
            identity,
            most_starts: MOST_STARTS,
            points: OnceLock::new(),
            idle: Mutex::new(alloc::vec![instance]),
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Boxed>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_instance(&self) -> Result<Box<Instance>, Fault> {
        let mut instance = Box::new(self.program.instantiate()?);
        configure(&mut instance, &self.identity)?;
        Ok(instance)
    }

    /// Asks an instance that no other thread is using. One that fails is thrown away.
    fn ask<T>(
        &self,
        question: Question,
        input: &[u8],
        mut read: impl FnMut(&mut Answer<'_>) -> Read<T>,
    ) -> Result<T, Error> {
        let mut ask_and_keep = |mut instance: Box<Instance>| {
            let value = ask(&mut instance, question, input, &mut read)?;
            self.idle().push(instance);
            Ok(value)
        };
        let used = self.idle().pop();
        match used.map(&mut ask_and_keep) {
            // Earlier calls may be to blame, as when they leak memory, so a new instance decides.
            None
            | Some(Err(Fault::Stopped {
                stop: Stop::OutOfMemory(_) | Stop::Trap(_),
                ..
            })) => Ok(ask_and_keep(self.new_instance()?)?),
            Some(outcome) => Ok(outcome?),
        }
    }

    fn ask_about<T>(
        &self,
        question: Question,
        position: &Position,
        read: impl FnMut(&mut Answer<'_>) -> Read<T>,
    ) -> Result<T, Error> {
        self.ask(question, self.bytes_of(position)?, read)
    }

    fn bytes_of<'p>(&self, position: &'p Position) -> Result<&'p [u8], PositionError> {
        let State { mark, bytes } = position.state()?;
        let bytes = (*mark == self.mark).then_some(&**bytes);
        bytes.ok_or(PositionError::NotInGame)
    }

    fn own(&self, (node, bytes): (Node, &[u8])) -> Position {
        let (mark, bytes) = (self.mark, bytes.into());
        Position::new(node, State { mark, bytes })
    }

    fn read_position(&self, answer: &mut Answer<'_>) -> Read<Position> {
        Ok(self.own(answer.position(&self.identity)?))
    }

    /// For a module that leaves out the question for many keys.
    fn expand_singly(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error> {
        out.clear();
        for &key in keys {
            let position = self.position(key)?;
            let successors = self.successors(&position)?;
            out.nodes.push((*position.node(), successors.len()));
            out.edges.extend(successors.iter().map(|successor| Edge {
                score: successor.score,
                to: *successor.next.node(),
            }));
            if out.edges.len() >= Expansion::FULL {
                break;
            }
        }
        Ok(())
    }

    /// The count of points in the diagram of the start, which every other must have too.
    fn points(&self) -> Result<usize, Error> {
        if let Some(&points) = self.points.get() {
            return Ok(points);
        }
        let read = |it: &mut Answer<'_>| it.optional(Answer::diagram);
        let diagram = self.ask_about(Question::Diagram, &self.start()?, read)?;
        Ok(*self.points.get_or_init(|| count_points(diagram.as_ref())))
    }
}

fn count_points(diagram: Option<&Diagram>) -> usize {
    diagram.map_or(0, |diagram| diagram.points.len())
}

/// Asks a question and reads the whole answer. After a trap it asks for the module's own words.
fn ask<T>(
    instance: &mut Instance,
    question: Question,
    input: &[u8],
    read: impl FnOnce(&mut Answer<'_>) -> Read<T>,
) -> Result<T, Fault> {
    let mut fault = match instance.ask(question, input) {
        Ok(answer) => {
            return Answer::read(answer, read).map_err(|what| Fault::Nonsense { question, what });
        }
        Err(fault) => fault,
    };
    if let Fault::Stopped {
        stop: Stop::Trap(cause),
        ..
    } = &mut fault
        && let Ok(answer) = instance.ask(Question::Failure, &[])
        && let Ok(words) = Answer::read(answer, Answer::text)
    {
        *cause = printable(&words.replace('\n', " "));
    }
    Err(fault)
}

fn configure(instance: &mut Instance, game: &Identity) -> Result<(), Fault> {
    let values = Vec::from_iter(encode_parameters(game.parameters.iter().copied()));
    let read = |it: &mut Answer<'_>| it.optional(|it| it.unless_refused(|_| Ok(())));
    let outcome = ask(instance, Question::Configure, &values, read)?.unwrap_or(Ok(()));
    outcome.map_err(|reason| Fault::Refused(printable(&reason)))
}

fn no_such_parameter(name: &str, parameters: &[Parameter]) -> Fault {
    let describe = |(name, default): &Parameter| format!("{}={default}", printable(name));
    let known = match Vec::from_iter(parameters.iter().map(describe)).join(", ") {
        none if none.is_empty() => "it has none".into(),
        all => format!("it has {all}"),
    };
    let name = quoted(name);
    Fault::NoSuchParameter { name, known }
}

impl AnyGame for Module {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn start(&self) -> Result<Position, Error> {
        self.ask(Question::Start, &[], |it| self.read_position(it))
    }

    fn starts(&self) -> Box<dyn Iterator<Item = Result<Position, Error>> + '_> {
        Box::new(Starts {
            module: self,
            instance: None,
            given: 0,
            first: None,
            rounds: 0,
            ready: Vec::new().into_iter(),
            has_ended: false,
        })
    }

    fn successors(&self, position: &Position) -> Result<Vec<Successor>, Error> {
        self.ask_about(Question::Successors, position, |it| {
            it.successors(&self.identity, position.node(), |score, next| Successor {
                score,
                next: self.own(next),
            })
        })
    }

    fn digest(&self, position: &Position) -> Result<u128, Error> {
        match self.ask_about(Question::Digest, position, |it| it.optional(Answer::wide))? {
            Some(digest) => Ok(digest),
            None => Ok(digest(self.bytes_of(position)?)),
        }
    }

    fn position(&self, key: u128) -> Result<Position, Error> {
        let read = |it: &mut Answer<'_>| it.optional(|it| self.read_position(it));
        let position = self.ask(Question::Position, &key.to_le_bytes(), read)?;
        Ok(position.ok_or(PositionError::NotInGame)?)
    }

    fn expand(&self, keys: &[u128], out: &mut Expansion) -> Result<(), Error> {
        if keys.is_empty() {
            out.clear();
            return Ok(());
        }
        let keys = &keys[..keys.len().min(KEYS_AT_ONCE)];
        let mut input = Vec::with_capacity(8 + size_of_val(keys));
        input.extend(u64::from(out.looks_ahead).to_le_bytes());
        input.extend(keys.iter().flat_map(|key| key.to_le_bytes()));
        let answered = self.ask(Question::Expand, &input, |it| {
            it.optional(|it| it.expansion(&self.identity, keys.len(), out))
        })?;
        answered.map_or_else(|| self.expand_singly(keys, out), Ok)
    }

    fn parse(&self, text: &str) -> Result<Position, Error> {
        if text.len() > INPUT_LEN {
            let reason = format!("a position has at most {INPUT_LEN} bytes");
            return Err(Error::Text(reason));
        }
        let parsed = self.ask(Question::Parse, text.as_bytes(), |it| {
            it.optional(|it| it.unless_refused(|it| self.read_position(it)))
        })?;
        let parsed = parsed.unwrap_or(Err(String::new()));
        parsed.map_err(|reason| Error::Text(printable(&reason)))
    }

    fn print(&self, position: &Position) -> Result<String, Error> {
        self.ask_about(Question::Print, position, |it| it.text())
    }

    fn draw(&self, position: &Position) -> Result<String, Error> {
        match self.ask_about(Question::Draw, position, |it| it.optional(Answer::text))? {
            Some(drawing) => Ok(drawing),
            None => match self.diagram(position)? {
                Some(diagram) => Ok(diagram.to_string()),
                None => self.print(position),
            },
        }
    }

    fn labels(&self, position: &Position) -> Result<Vec<Label>, Error> {
        let (moves, points) = (self.successors(position)?.len(), self.points()?);
        self.ask_about(Question::Labels, position, |it| it.labels(moves, points))
    }

    fn diagram(&self, position: &Position) -> Result<Option<Diagram>, Error> {
        let expected = self.points()?;
        self.ask_about(Question::Diagram, position, |it| {
            let diagram = it.optional(Answer::diagram)?;
            match count_points(diagram.as_ref()) {
                found if found == expected => Ok(diagram),
                found => Err(format!("{found} points, where the start has {expected}")),
            }
        })
    }

    fn has_move_names(&self) -> bool {
        true
    }

    fn is_interpreted(&self) -> bool {
        !cfg!(feature = "jit")
    }

    fn carried(&self) -> Result<Option<Carried>, Error> {
        Ok(Some(Carried::Module(self.wasm.clone())))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(f)
    }
}

/// The further starts. The module keeps its place among them, so they hold on to one instance.
struct Starts<'m> {
    module: &'m Module,
    instance: Option<Box<Instance>>,
    given: u64,
    /// A hash of the keys in the first answer, and the count of answers that had them.
    first: Option<u128>,
    rounds: u32,
    ready: vec::IntoIter<Position>,
    has_ended: bool,
}

impl Starts<'_> {
    fn more(&mut self) -> Result<Vec<Position>, Fault> {
        let (module, given) = (self.module, self.given);
        let kept = self.instance.take().or_else(|| module.idle().pop());
        let mut instance = kept.map_or_else(|| module.new_instance(), Ok)?;
        let read = |it: &mut Answer<'_>| {
            let starts = it.starts(&module.identity)?;
            let keys = digest(&Vec::from_iter(starts.iter().map(|(node, _)| node.key)));
            self.rounds += u32::from(*self.first.get_or_insert(keys) == keys);
            if self.rounds > MOST_ROUNDS {
                return Err("the same ones again and again".into());
            }
            if given + starts.len() as u64 > module.most_starts {
                return Err(format!("more than {}", module.most_starts));
            }
            Ok(Vec::from_iter(starts.into_iter().map(|it| module.own(it))))
        };
        let starts = ask(&mut instance, Question::Starts, &given.to_le_bytes(), read)?;
        self.given += starts.len() as u64;
        self.instance = Some(instance);
        Ok(starts)
    }
}

impl Iterator for Starts<'_> {
    type Item = Result<Position, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.len() == 0 && !self.has_ended {
            self.has_ended = true;
            match self.more() {
                Ok(starts) => self.ready = starts.into_iter(),
                Err(fault) => return Some(Err(fault.into())),
            }
            self.has_ended = self.ready.len() == 0;
        }
        self.ready.next().map(Ok)
    }
}

impl Drop for Starts<'_> {
    fn drop(&mut self) {
        self.module.idle().extend(self.instance.take());
    }
}
