//! The module's side of the interface, for rules in Rust.
//!
//! A position travels as the bytes that it has in memory. The host never looks into them, and gives
//! them back only to an instance of the same module.

#![allow(unsafe_code, reason = "the host and the module share memory")]

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::MaybeUninit;

use super::Export;
pub use super::interface::VERSION;
use super::interface::{INPUT_LEN, IS_TRANSIENT, Question, SCORINGS, SECOND_MOVES};
use crate::any::{Expansion, Node, digest};
use crate::rules::Rules;
use crate::rules::node::steps;
use crate::{Diagram, Notation, Side};

/// The most further starts in one answer.
const STARTS_AT_ONCE: usize = 256;

static mut INPUT: [u8; INPUT_LEN] = [0; INPUT_LEN];

std::thread_local! {
    static GAME: RefCell<Option<Box<dyn Game>>> = const { RefCell::new(None) };
    static ANSWER: RefCell<Answer> = const { RefCell::new(Answer(Vec::new())) };
    /// A panic leaves the other two borrowed, so its message has a place of its own.
    static FAILURE: RefCell<Answer> = const { RefCell::new(Answer(Vec::new())) };
}

/// Where the host writes a question's input.
pub fn input() -> *mut u8 {
    (&raw mut INPUT).cast()
}

impl<R: Rules + Notation<R::Position, R::Action> + 'static, const N: usize> Export<R, N> {
    /// Answers a question whose input has `len` bytes.
    ///
    /// # Safety
    ///
    /// The input is as the interface says. A position in it is one that this module gave.
    pub unsafe fn ask(&self, question: u32, len: usize) -> u64 {
        // SAFETY: The host writes there only between calls, and at most `INPUT_LEN` bytes.
        let input = unsafe { core::slice::from_raw_parts(input(), len) };
        let question = match Question::numbered(question) {
            None => return 0,
            Some(Question::Failure) => return FAILURE.with_borrow(Answer::place),
            Some(question) => question,
        };
        ANSWER.with_borrow_mut(|out| {
            out.0.clear();
            GAME.with_borrow_mut(|game| match (question, game) {
                (Question::Describe, _) => self.describe(out),
                (Question::Configure, game) => *game = self.configure(input, out),
                // SAFETY: The caller vouches for the input.
                (_, Some(game)) => unsafe { game.answer(question, input, out) },
                (_, None) => {}
            });
            out.place()
        })
    }

    fn describe(&self, out: &mut Answer) {
        let scoring = SCORINGS.iter().take_while(|&&it| it != R::SCORING).count();
        out.text(R::NAME);
        out.words([scoring as u64, (size_of::<R::Key>() > 8).into()]);
        for (name, default) in self.parameters {
            out.text(name);
            out.words([default as u64]);
        }
    }

    fn configure(&self, input: &[u8], out: &mut Answer) -> Option<Box<dyn Game>> {
        std::panic::set_hook(Box::new(|panic| {
            FAILURE.with_borrow_mut(|failure| failure.text(&panic.to_string()));
        }));
        let values = input.as_chunks().0;
        let rules = (self.new)(core::array::from_fn(|nth| i64::from_le_bytes(values[nth])));
        let rules: &R = Box::leak(Box::new(out.unless_refused(rules)?));
        let starts = None;
        Some(Box::new(Configured { rules, starts }))
    }
}

/// The rules with their type erased, since a static cannot be generic.
trait Game {
    /// # Safety
    ///
    /// As for [`Export::ask`].
    unsafe fn answer(&mut self, question: Question, input: &[u8], out: &mut Answer);
}

struct Configured<R: Rules + 'static> {
    rules: &'static R,
    /// The further starts that have not been given yet.
    starts: Option<Box<dyn Iterator<Item = R::Position>>>,
}

impl<R: Rules + Notation<R::Position, R::Action>> Game for Configured<R> {
    unsafe fn answer(&mut self, question: Question, input: &[u8], out: &mut Answer) {
        let rules = self.rules;
        // SAFETY: Where this is called, the input is the bytes that `Answer::position` wrote.
        let given = || unsafe { input.as_ptr().cast::<R::Position>().read_unaligned() };
        match question {
            Question::Start => out.position(rules, rules.start()),
            Question::Starts => {
                if input == [0; 8] {
                    self.starts = Some(Box::new(rules.starts()));
                }
                for start in self.starts.iter_mut().flatten().take(STARTS_AT_ONCE) {
                    out.position(rules, start);
                }
            }
            Question::Position => positions(rules, input).for_each(|it| out.position(rules, it)),
            Question::Successors => steps(rules, given()).for_each(|step| {
                out.words([step.score as u64]);
                out.position(rules, step.next);
            }),
            Question::Expand => match input.split_at(8) {
                ([0, ..], keys) => out.expansion(rules, keys, Node::unexamined),
                (_, keys) => out.expansion(rules, keys, examined),
            },
            Question::Digest => out.words(halves(digest(&given()))),
            Question::Parse => {
                let parsed = rules.parse(str::from_utf8(input).unwrap_or_default());
                if let Some(position) = out.unless_refused(parsed) {
                    out.position(rules, position);
                }
            }
            Question::Print => out.text(&rules.print(given())),
            Question::Draw => out.text(&rules.draw(given())),
            Question::Labels => steps(rules, given()).for_each(|step| {
                out.text(&rules.print_move(step.action));
                let points = rules.touches(given(), step.action);
                out.words([points.len() as u64]);
                points.iter().for_each(|&point| out.words([point as u64]));
            }),
            Question::Diagram => rules.diagram(given()).iter().for_each(|it| out.diagram(it)),
            Question::Describe | Question::Configure | Question::Failure => {}
        }
    }
}

/// [`Node::of`], compiled once, which keeps the module small.
#[inline(never)]
fn examined<R: Rules>(rules: &R, position: R::Position) -> Node {
    Node::of(rules, position)
}

/// The positions of some keys, up to one that is too wide for the rules.
fn positions<R: Rules>(rules: &R, keys: &[u8]) -> impl Iterator<Item = R::Position> {
    let keys = keys.as_chunks().0.iter();
    keys.map_while(|&key| Some(rules.position(u128::from_le_bytes(key).try_into().ok()?)))
}

#[inline(always)]
fn halves(number: u128) -> [u64; 2] {
    [number as u64, (number >> 64) as u64]
}

#[inline(always)]
fn node_words(node: Node) -> [u64; 5] {
    let [low, high] = halves(node.key);
    let mover = u64::from(node.mover == Side::Min) * SECOND_MOVES;
    let flags = node.kind as u64 | mover | (u64::from(node.is_transient) * IS_TRANSIENT);
    [low, high, node.tier, node.result as u64, flags]
}

/// The words of an answer. Those of a position may hold its padding.
struct Answer(Vec<MaybeUninit<u64>>);

impl Answer {
    /// Its length in bytes, above its address.
    fn place(&self) -> u64 {
        (8 * self.0.len() as u64) << 32 | self.0.as_ptr().expose_provenance() as u64
    }

    #[inline(always)]
    fn words<const N: usize>(&mut self, words: [u64; N]) {
        self.0.extend(words.map(MaybeUninit::new));
    }

    /// The size of a value, and then its bytes, filled up to whole words.
    fn bytes_of<T: ?Sized>(&mut self, value: &T) {
        let len = size_of_val(value);
        self.words([len as u64]);
        let first = self.0.len();
        self.0.resize(first + len.div_ceil(8), MaybeUninit::new(0));
        let (from, to) = (core::ptr::from_ref(value), self.0[first..].as_mut_ptr());
        // SAFETY: Both have `len` bytes, and the words may be uninitialised.
        unsafe { core::ptr::copy_nonoverlapping(from.cast::<u8>(), to.cast(), len) };
    }

    fn text(&mut self, text: &str) {
        self.bytes_of(text);
    }

    /// Writes 1 for a success, or else 0 and the reason.
    fn unless_refused<T>(&mut self, outcome: Result<T, String>) -> Option<T> {
        self.words([outcome.is_ok().into()]);
        outcome.map_err(|reason| self.text(&reason)).ok()
    }

    fn position<R: Rules>(&mut self, rules: &R, position: R::Position) {
        self.words(node_words(examined(rules, position)));
        self.bytes_of(&position);
    }

    #[inline(always)]
    fn numbered_node(number: u64, node: Node) -> [u64; 6] {
        let [low, high, tier, result, flags] = node_words(node);
        [number, low, high, tier, result, flags]
    }

    /// As [`Expansion::fill`], but with no copy in between, which an interpreter would feel.
    #[inline(always)]
    fn expansion<R: Rules>(
        &mut self,
        rules: &R,
        keys: &[u8],
        successor: impl Fn(&R, R::Position) -> Node,
    ) {
        let mut edges = 0;
        for position in positions(rules, keys) {
            let head = self.0.len();
            self.words([0; 6]);
            steps(rules, position).for_each(|step| {
                let node = successor(rules, step.next);
                self.words(Answer::numbered_node(step.score as u64, node));
            });
            let count = (self.0.len() - head) / 6 - 1;
            let node = Node::unexamined(rules, position).examined(rules, position, count > 0);
            let words = Answer::numbered_node(count as u64, node).map(MaybeUninit::new);
            self.0[head..head + 6].copy_from_slice(&words);
            edges += count;
            if edges >= Expansion::FULL {
                break;
            }
        }
    }

    fn diagram(&mut self, diagram: &Diagram) {
        self.words([diagram.look as u64, diagram.points.len() as u64]);
        for point in &diagram.points {
            let owner = point.owner.map_or(0, |side| side as u64 + 1);
            self.words([point.x.into(), point.y.into(), owner]);
            self.text(&point.label);
        }
        for line in &diagram.lines {
            self.words(line.map(|point| point as u64));
        }
    }
}
