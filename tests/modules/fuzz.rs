//! Whatever a module is and whatever it answers, nothing that uses it panics or hangs.

use retrotab::any::{AnyGame, Expansion};
use retrotab::module::Module;
use retrotab::{AnyTable, Encoding, Error, TableFile};
use retrotab_build::{Builder, verify_deep};

use crate::canned::{Canned, QUESTIONS};

/// The bytes are a module, or else they are edits to the answers of a sound one.
pub fn check(bytes: &[u8]) {
    if bytes.starts_with(b"\0asm") {
        if let Ok(game) = Module::new(bytes, &[]).map_err(tell) {
            let _ = ask_everything(&game).map_err(tell);
        }
    } else if let Ok(game) = Module::new(&edited(bytes).wasm(), &[]).map_err(tell) {
        let _ = ask_everything(&game).map_err(tell);
        // With answers that never change, the game is small enough to solve.
        let encoding = [Encoding::Fast, Encoding::Tiny][bytes.len() % 2];
        let mut builder = Builder::new().threads(1).encoding(encoding);
        if let Ok(table) = builder.to_vec(&game as &dyn AnyGame).map_err(tell) {
            let _ = probe(&table).map_err(tell);
        }
    }
}

/// Each four bytes choose an answer, a place in it, a word, and what to do with that.
fn edited(bytes: &[u8]) -> Canned {
    let mut module = Canned::default();
    for &[question, place, word, how] in bytes.as_chunks().0 {
        let answer = &mut module.answers[usize::from(question) % QUESTIONS];
        let place = usize::from(place) % (answer.len() + 1);
        let word = u64::from(word);
        let word = [word, word % 8, word.wrapping_neg(), word << 56][usize::from(how % 4)];
        match how / 4 % 8 {
            0 => answer.truncate(place),
            1 => answer.insert(place, word),
            2 if answer.len() < 1000 => answer.extend_from_within(place..),
            _ => answer.get_mut(place).into_iter().for_each(|it| *it = word),
        }
    }
    module
}

/// A message may quote the module, but never lets it control a terminal.
fn tell(error: impl ToString) {
    let message = error.to_string();
    assert!(
        !message.contains(|it: char| it.is_control() && it != '\n'),
        "{message:?}"
    );
}

fn ask_everything(game: &dyn AnyGame) -> Result<(), Error> {
    game.starts()
        .take(100)
        .filter_map(Result::err)
        .for_each(tell);
    let mut position = game.start()?;
    for turn in 0..4 {
        let (key, mut expansion) = (position.node().key, Expansion::default());
        let _ = game.position(key).map_err(tell);
        if game.expand(&[key; 2], &mut expansion).is_ok() {
            let counted: usize = expansion.iter().map(|(_, edges)| edges.len()).sum();
            assert!(counted == expansion.edges.len() && (1..=2).contains(&expansion.nodes.len()));
        }
        let _ = game.digest(&position).map_err(tell);
        let _ = game.picture(&position).map_err(tell);
        let _ = game
            .line(&position)
            .and_then(|line| game.parse(&line))
            .map_err(tell);
        if let (Ok(labels), Ok(diagram)) = (game.labels(&position), game.diagram(&position)) {
            let points = diagram.map_or(0, |diagram| diagram.points.len());
            assert!(
                labels
                    .iter()
                    .flat_map(|it| &it.points)
                    .all(|&it| it < points)
            );
        }
        let successors = game.successors(&position)?;
        match successors.iter().cycle().nth(turn) {
            Some(successor) => position = successor.next.clone(),
            None => break,
        }
    }
    Ok(())
}

fn probe(bytes: &[u8]) -> Result<(), Error> {
    let table = AnyTable::try_from(TableFile::from_bytes(bytes)?)?;
    let _ = verify_deep(&table, |_| std::ops::ControlFlow::Continue(())).map_err(tell);
    for text in ["start", "here", "stay stay"] {
        let at = table.parse(text)?;
        table.named_moves(&at)?;
        assert!(table.best_line(at.position).take(1000).count() < 1000);
    }
    Ok(())
}
