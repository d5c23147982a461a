//! The answers that every binding must give, asked of the library. Nothing here opens a file, so
//! it also runs under emulation.

use retrotab::Worth;
use retrotab::{AnyTable, Cell, Error, GridGame, Move, Table, TableFile};

macro_rules! tables {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("../../tables/", $name)))),*] };
}

const TABLES: [(&str, &[u8]); 4] = tables![
    "tictactoe.rtab",
    "tictactoe-classic.rtab",
    "staircase-sample.rtab",
    "staircase-10x10.rtab"
];

/// The rows about a table, without their first field.
fn rows(table: &str) -> impl Iterator<Item = Vec<&'static str>> {
    let rows = include_str!("../known-answers.tsv").lines();
    rows.filter_map(move |row| row.strip_prefix(table)?.strip_prefix('\t'))
        .map(|row| row.split('\t').collect())
}

fn value_and_plies(value: impl Into<Worth>) -> [String; 2] {
    let outcome = value.into();
    let plies = outcome
        .plies()
        .map_or("-".into(), |plies| plies.to_string());
    [outcome.number().to_string(), plies]
}

fn cell(Cell { row, column }: Cell) -> String {
    format!("{row},{column}")
}

fn described<G: GridGame>(each: Move<G>) -> String {
    let [value, plies] = value_and_plies(each.value);
    let best = u8::from(each.best);
    format!("{},{value},{plies},{best}", cell(each.action))
}

fn listed(words: impl IntoIterator<Item = String>) -> String {
    let list = words.into_iter().reduce(|list, word| list + " " + &word);
    list.unwrap_or("-".into())
}

fn check_row<G: GridGame>(table: &Table<'_, G>, row: &[&str]) -> Result<(), Error> {
    let &[text, to_move, value, plies, moves, line, error] = row else {
        panic!("a malformed row: {row:?}")
    };
    if error != "-" {
        let message = table.parse(text).expect_err(text).to_string();
        assert!(message.contains(error), "{text}: {message}");
        return Ok(());
    }
    let (game, position) = (table.game(), table.parse(text)?);
    assert_eq!(position.to_string(), text);
    assert_eq!(game.side_name(game.to_move(position)), to_move, "{text}");
    for found in table.values([position; 3]).chain([table.value(position)]) {
        assert_eq!(value_and_plies(found?), [value, plies], "{text}");
    }
    assert_eq!(listed(table.moves(position)?.map(described)), moves);

    let best = moves.split(' ').filter(|each| each.ends_with(",1"));
    let best: Vec<&str> = best.collect();
    let found: Vec<String> = table.best_moves(position)?.map(described).collect();
    assert_eq!(found, best, "{text}");
    let found = table.best_move(position)?.map(described);
    assert_eq!(found.as_deref(), best.first().copied(), "{text}");

    let found: Vec<Move<G>> = table.best_line(position).collect::<Result<_, _>>()?;
    assert_eq!(listed(found.iter().map(|each| cell(each.action))), line);
    Ok(())
}

fn check_every_table(open: impl Fn(TableFile<'_>) -> Result<AnyTable<'_>, Error>) {
    let tiny = &include_bytes!("../frozen/v2/staircase-10x10-tiny.rtab")[..];
    for (name, bytes) in TABLES.into_iter().chain([("staircase-10x10.rtab", tiny)]) {
        assert!(rows(name).count() >= 10, "{name} has too few answers");
        for shift in 0..8 {
            let shifted = [&[0; 8][..shift], bytes].concat();
            let file = TableFile::from_bytes(&shifted[shift..]).unwrap();
            file.verify().unwrap();
            let table = open(file).unwrap();
            for row in rows(name) {
                retrotab::with_built_in!(table.built_in().unwrap().clone(), game => {
                    check_row(&table.typed(game).unwrap(), &row).unwrap();
                });
            }
        }
    }
}

#[test]
fn plain_probes_give_the_known_answers_at_every_alignment() {
    check_every_table(|file| AnyTable::try_from(file));
}

#[test]
fn checked_probes_give_the_known_answers_at_every_alignment() {
    check_every_table(|file| AnyTable::try_from(file).map(AnyTable::checked));
}
