//! Whatever a module does wrong is a clear error.

use retrotab::Error;
use retrotab::any::{AnyGame, Expansion};
use retrotab::module::Module;

use crate::canned::*;

/// Asks every question once.
fn exercise(wasm: &[u8]) -> Result<(), Error> {
    let game = Module::of_table(wasm, &[3], 1)?;
    let start = game.start()?;
    game.starts().try_for_each(|start| start.map(drop))?;
    game.successors(&game.position(7)?)?;
    game.expand(&[7], &mut Expansion::default())?;
    game.parse(&game.print(&start)?)?;
    game.diagram(&start)?;
    game.labels(&start).map(drop)
}

#[track_caller]
fn refused(wasm: &[u8], words: &str) {
    let error = exercise(wasm).expect_err(words);
    let message = error.to_string();
    assert!(matches!(error, Error::Rules(_)), "{message}");
    assert!(message.contains(words), "no {words:?} in {message:?}");
    assert!(!message.contains(char::is_control), "{message:?}");
}

#[test]
fn the_module_that_the_others_spoil_is_sound() {
    exercise(&Canned::default().wasm()).unwrap();
}

#[test]
fn optional_questions_may_be_left_out() {
    let mut module = Canned::answering(LABELS, &[&text("stay"), &[0]]);
    for question in [CONFIGURE, EXPAND, PARSE, DIAGRAM] {
        module.answers[question].clear();
    }
    let game = Module::new(&module.wasm(), &[]).unwrap();
    let (start, mut expansion) = (game.start().unwrap(), Expansion::default());
    game.expand(&[7, 7], &mut expansion).unwrap();
    assert_eq!(expansion.nodes, [(*start.node(), 1); 2]);
    assert_eq!(game.draw(&start).unwrap(), "here");
    assert!(matches!(game.parse("here"), Err(Error::Text(why)) if why.is_empty()));
}

#[test]
fn what_is_no_game_is_refused() {
    let sound = Canned::default;
    refused(b"", "expected a WebAssembly module");
    refused(b"\0asm\x01\0\0\0", "must export `retrotab_version`");
    refused(&sound().wasm()[..90], "cannot be run");
    let mut huge = sound().wasm();
    huge.resize(Module::MOST_BYTES + 1, 0);
    refused(&huge, "limit of 16777216");
    let (version, has_import, pages) = (2, true, 1025);
    refused(&Canned { version, ..sound() }.wasm(), "upgrade retrotab");
    refused(
        &Canned {
            has_import,
            ..sound()
        }
        .wasm(),
        "imports \"env.read",
    );
    refused(&Canned { pages, ..sound() }.wasm(), "as it was loaded");
}

#[test]
fn parameters_are_set_by_name() {
    let wasm = Canned::default().wasm();
    let values = |settings| Module::new(&wasm, settings).map(|it| it.identity().parameters.clone());
    assert_eq!(values(&[]).unwrap(), [3]);
    assert_eq!(values(&[("size", -5)]).unwrap(), [-5]);
    let unknown = values(&[("rows", 5)]).unwrap_err().to_string();
    assert_eq!(
        unknown,
        "the module has no parameter \"rows\"; it has size=3"
    );
    let too_many = Module::with_parameters(&wasm, &[1, 2]).unwrap_err();
    assert!(too_many.to_string().contains("1 parameters, not 2"));

    let [small, large] = [3, 4].map(|size| Module::with_parameters(&wasm, &[size]).unwrap());
    let stray = large.print(&small.start().unwrap());
    assert!(matches!(stray, Err(Error::Position(_))));
}

const UNREACHABLE: &[u8] = &[0x00];

#[test]
fn a_call_that_does_not_return_is_stopped() {
    let running = |instructions: &[&[u8]]| Canned::running(instructions).wasm();
    // The constants that it drops use up fuel, but take an engine no time.
    let idling = [0x41, 0, 0x1A].repeat(10_000);
    refused(
        &running(&[&[0x03, 0x40], &idling, &[0x0C, 0, 0x0B]]),
        "endless loop",
    );
    refused(&running(&[&[0x20, 0, 0x20, 1, 0x10, 2, 0x1A]]), "stack");
    refused(
        &running(&[&[0x41], &number(1024), &[0x40, 0, 0x1A]]),
        "memory",
    );
    refused(&running(&[UNREACHABLE]), "asked for the start");
    refused(&running(&[&[0x42, 0x7F, 0x0F]]), "outside its memory");

    let mut panicking = Canned::running(&[UNREACHABLE]);
    panicking.answers[FAILURE] = text("no\x1b[2J\nmoves");
    refused(&panicking.wasm(), r"the start: no\u{1b}[2J moves");
}

#[test]
fn earlier_calls_do_not_spoil_later_ones() {
    // It traps if a flag at address 1000 is set, and then sets it.
    let address = [&[0x41][..], &number(1000)].concat();
    let check: &[u8] = &[0x28, 2, 0, 0x04, 0x40, 0x00, 0x0B];
    let module = Canned::running(&[&address, check, &address, &[0x41, 1, 0x36, 2, 0]]);
    let game = Module::new(&module.wasm(), &[]).unwrap();
    for _ in 0..3 {
        assert_eq!(game.start().unwrap().node().key, 7);
    }

    let game = Module::new(&Canned::running(&[UNREACHABLE]).wasm(), &[]).unwrap();
    game.start().unwrap_err();
    assert_eq!(game.print(&game.position(7).unwrap()).unwrap(), "here");
}

#[test]
fn nonsense_is_refused() {
    let successor = [&[0], &position(7, 0)[..]].concat();
    let cases: [(usize, &[&[u64]], &str); _] = [
        (DESCRIBE, &[&text("a\nb"), &[1, 0]], "printable ASCII"),
        (DESCRIBE, &[&text("loop"), &[9, 0]], "9 as the scoring"),
        (CONFIGURE, &[&[0], &text("too\x07 big")], r"too\u{7} big"),
        (START, &[], "cut short"),
        (START, &[&position(7, 0), &[0]], "too long"),
        (START, &[&position(7, 16)], "unknown flags"),
        (START, &[&position(7, 1)], "a throw"),
        (START, &[&position(7, 3)], "a goal"),
        (START, &[&[7, 1, 0, 0, 0, 0]], "more than 64 bits"),
        (START, &[&[7, 0, 0, 1, 0, 0]], "not finished"),
        (START, &[&[7, 0, 0, 0, 0, u64::MAX]], "size of a position"),
        (
            STARTS,
            &[&position(7, 0).repeat(9000)],
            "further starts and gave more than",
        ),
        (STARTS, &[&position(7, 0)], "again and again"),
        (POSITION, &[&position(7, 2)], "calls finished"),
        (SUCCESSORS, &[], "calls unfinished"),
        (
            SUCCESSORS,
            &[&successor.repeat(65_537)],
            "more than 65536 moves",
        ),
        (
            EXPAND,
            &[&[2, 7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0]],
            "cut short",
        ),
        (EXPAND, &[&[u64::MAX, 7, 0, 0, 0, 0]], "a count of moves"),
        (EXPAND, &[&[0, 7, 0, 0, 0, 2].repeat(2)], "too long"),
        (PRINT, &[&[1, 0xFF]], "not UTF-8"),
        (PRINT, &[&text(&"x".repeat(65_537))], "length of a text"),
        (LABELS, &[], "0 names for 1 moves"),
        (
            LABELS,
            &[&text("stay"), &[1, 1]],
            "point 1 of a diagram with 1",
        ),
        (DIAGRAM, &[&[0, 1, 256, 0, 0, 0]], "256 as a point's x"),
        (
            DIAGRAM,
            &[&[0, 1, 0, 0, 0, 0, 0, 1]],
            "point 1 of a diagram with 1",
        ),
        (DIAGRAM, &[&[0, 1 << 40]], "a count of points"),
    ];
    for (question, words, message) in cases {
        refused(&Canned::answering(question, words).wasm(), message);
    }

    let mut weightless = Canned::answering(POSITION, &[&position(7, 1)]);
    weightless.answers[DESCRIBE][2] = 4;
    refused(&weightless.wasm(), "a weight of 0");
}
