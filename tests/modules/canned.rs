//! Modules that are put together byte by byte, and give the same answer to a question every time.

#![allow(dead_code, reason = "the fuzzer uses a part")]

/// Some of the questions, as docs/modules.md numbers them.
pub const DESCRIBE: usize = 0;
pub const CONFIGURE: usize = 1;
pub const START: usize = 2;
pub const STARTS: usize = 3;
pub const POSITION: usize = 4;
pub const SUCCESSORS: usize = 5;
pub const EXPAND: usize = 6;
pub const PARSE: usize = 8;
pub const PRINT: usize = 9;
pub const LABELS: usize = 11;
pub const DIAGRAM: usize = 12;
pub const FAILURE: usize = 13;
pub const QUESTIONS: usize = 14;

#[derive(Clone, Debug)]
pub struct Canned {
    pub answers: [Vec<u64>; QUESTIONS],
    /// Instructions that run before the answer to `START`.
    pub before_start: Vec<u8>,
    pub version: u32,
    pub pages: u32,
    pub has_import: bool,
}

/// The first page starts with the place of each answer. The second is for the input.
const INPUT: u32 = 1 << 16;
const ANSWERS: u32 = 2 << 16;

pub fn text(text: &str) -> Vec<u64> {
    let word = |piece: &[u8]| piece.iter().rfold(0, |word, &it| word << 8 | u64::from(it));
    let words = text.as_bytes().chunks(8).map(word);
    [text.len() as u64].into_iter().chain(words).collect()
}

/// A position with this key and these flags, whose state is empty.
pub fn position(key: u64, flags: u64) -> Vec<u64> {
    vec![key, 0, 0, 0, flags, 0]
}

impl Default for Canned {
    /// A game of one position, whose one move leads back to it.
    fn default() -> Canned {
        let mut answers = [const { Vec::new() }; QUESTIONS];
        answers[DESCRIBE] = [text("loop"), vec![1, 0], text("size"), vec![3]].concat();
        answers[CONFIGURE] = vec![1];
        answers[START] = position(7, 0);
        answers[POSITION] = position(7, 0);
        answers[SUCCESSORS] = [vec![0], position(7, 0)].concat();
        answers[EXPAND] = vec![1, 7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0];
        answers[PARSE] = [vec![1], position(7, 0)].concat();
        answers[PRINT] = text("here");
        answers[LABELS] = [text("stay"), vec![1, 0]].concat();
        answers[DIAGRAM] = [vec![0, 1, 0, 0, 1], text("A"), vec![0, 0]].concat();
        Canned {
            answers,
            before_start: Vec::new(),
            version: 1,
            pages: 0,
            has_import: false,
        }
    }
}

/// LEB128, always in five bytes. Below 2^31 it is the same signed and unsigned.
pub fn number(number: u32) -> [u8; 5] {
    [0, 1, 2, 3, 4].map(|nth| (number >> (7 * nth)) as u8 & 0x7F | u8::from(nth < 4) << 7)
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len() as u32), bytes].concat()
}

fn section(id: u8, items: &[Vec<u8>]) -> Vec<u8> {
    let body = [&number(items.len() as u32), &items.concat()[..]].concat();
    [vec![id], sized(&body)].concat()
}

impl Canned {
    pub fn answering(question: usize, words: &[&[u64]]) -> Canned {
        let mut module = Canned::default();
        module.answers[question] = words.concat();
        module
    }

    pub fn running(instructions: &[&[u8]]) -> Canned {
        Canned {
            before_start: instructions.concat(),
            ..Canned::default()
        }
    }

    pub fn wasm(&self) -> Vec<u8> {
        let (mut places, mut answers) = (Vec::new(), Vec::new());
        for answer in &self.answers {
            places.extend((ANSWERS + answers.len() as u32).to_le_bytes());
            places.extend((8 * answer.len() as u32).to_le_bytes());
            answers.extend(answer.iter().flat_map(|word| word.to_le_bytes()));
        }
        let constant = |value| [&[0x41][..], &number(value), &[0x0B]].concat();
        let function = |code: &[u8]| sized(&[&[0], code].concat());
        let ask = [
            // if (question == START) { ... }
            &[0x20, 0, 0x41, START as u8, 0x46, 0x04, 0x40][..],
            &self.before_start,
            // return places[question]
            &[0x0B, 0x20, 0, 0x41, 8, 0x6C, 0x29, 3, 0, 0x0B],
        ];
        let first = u8::from(self.has_import);
        let import = [sized(b"env"), sized(b"read\x1b[2J"), vec![0, 0]].concat();
        let export = |name: &str, kind, nth| [sized(name.as_bytes()), vec![kind, nth]].concat();
        let data = |at, bytes| [vec![0], constant(at), sized(bytes)].concat();
        let pages = self.pages.max(3 + answers.len() as u32 / (1 << 16));
        let types = [vec![0x60, 0, 1, 0x7F], vec![0x60, 2, 0x7F, 0x7F, 1, 0x7E]];
        let exports = [
            export("retrotab_version", 0, first),
            export("retrotab_input", 0, first + 1),
            export("retrotab_ask", 0, first + 2),
            export("memory", 2, 0),
        ];
        let code = [constant(self.version), constant(INPUT), ask.concat()];
        [
            b"\0asm\x01\0\0\0".to_vec(),
            section(1, &types),
            section(2, &[import][..first.into()]),
            section(3, &[vec![0], vec![0], vec![1]]),
            section(5, &[[&[0][..], &number(pages)].concat()]),
            section(7, &exports),
            section(10, &code.map(|code| function(&code))),
            section(11, &[data(0, &places), data(ANSWERS, &answers)]),
        ]
        .concat()
    }
}
