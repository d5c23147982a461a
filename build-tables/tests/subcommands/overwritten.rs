//! A table that is changed or replaced while the library or a subcommand has it open.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;

use retrotab::TableFile;
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab_build::Builder;

use crate::common::{Run, retrotab, run};
use crate::fixtures::*;

/// X completes the top row, which wins under `classic`.
const BOARD: &str = "XX.../OO.../.....\n";

/// Tables that are too large to be simply read.
static CLASSIC: LazyLock<Vec<u8>> = LazyLock::new(|| large(Rule::Classic));
static MISERE: LazyLock<Vec<u8>> = LazyLock::new(|| large(Rule::Misere));

fn large(rule: Rule) -> Vec<u8> {
    let game = TicTacToe::new(3, 5, 3, rule).unwrap();
    let bytes = Builder::new().to_vec(&game).unwrap();
    assert!(bytes.len() > 1 << 20);
    bytes
}

fn writable(path: &Path) -> File {
    File::options().write(true).open(path).unwrap()
}

fn keeping_the_time(path: &Path, change: impl FnOnce()) {
    let time = fs::metadata(path).unwrap().modified().unwrap();
    change();
    writable(path).set_modified(time).unwrap();
}

const CHANGES_IN_PLACE: &[fn(&Path)] = &[
    |path| fs::write(path, &*MISERE).unwrap(),
    |path| fs::write(path, "").unwrap(),
    |path| writable(path).set_len(100_000).unwrap(),
    // The length and the time stay, and the header tells.
    |path| keeping_the_time(path, || writable(path).write_all(&MISERE[..4096]).unwrap()),
    // The length and the header stay, and the time tells.
    |path| {
        let mut file = writable(path);
        file.seek(SeekFrom::Start(5000)).unwrap();
        file.write_all(&[0x55; 80_000]).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    },
    // All three stay, as they may under `cp -p`.
    #[cfg(target_os = "linux")]
    |path| {
        let mut bytes = fs::read(path).unwrap();
        bytes[5000..].fill(0xff);
        keeping_the_time(path, || fs::write(path, bytes).unwrap());
    },
];

/// Runs a subcommand on a table up to its first line of output, makes `change`, and gives it `rest`
/// as input. The output is what follows that line.
fn across(table: &[u8], change: fn(&Path), subcommand: &str, first: &str, rest: &str) -> Run {
    let table = file_of(table);
    let mut child = retrotab(&[&subcommand, &table]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let (mut stdout, mut out) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdin.write_all(first.as_bytes()).unwrap();
    stdout.read_line(&mut String::new()).unwrap();
    change(&table);
    // It may have stopped already.
    let _ = stdin.write_all(rest.as_bytes());
    drop(stdin);
    stdout.read_to_string(&mut out).unwrap();
    let output = child.wait_with_output().unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    let code = output.status.code();
    Run { code, out, err }
}

#[test]
#[cfg(unix)]
fn a_change_in_place_stops_a_subcommand_before_it_gives_another_answer() {
    for &change in CHANGES_IN_PLACE {
        let query = across(&CLASSIC, change, "query", BOARD, BOARD);
        query.refused(&["the file changed"]);
        assert_eq!(query.out, "");
        across(&CLASSIC, change, "play", "", "2 2\n").refused(&["the file changed"]);
        across(&CLASSIC, change, "export", "", "").refused(&["the file changed"]);
    }
}

#[test]
fn a_small_table_keeps_its_answers_after_a_change_in_place() {
    let (table, board) = (fs::read(classic()).unwrap(), "XX./OO./...\n");
    for &change in &CHANGES_IN_PLACE[..3] {
        assert_eq!(
            across(&table, change, "query", board, board).answers(),
            "-1\n"
        );
    }
}

/// Builds another game's table in place of this one.
fn rebuild(path: &Path) -> Run {
    run(&[&"build", &"tictactoe", &"--rule", &"misere", &"-o", &path])
}

#[test]
fn a_rebuild_leaves_the_old_table_in_use() {
    let query = across(
        &CLASSIC,
        |path| _ = rebuild(path).answers(),
        "query",
        BOARD,
        BOARD,
    );
    assert_eq!(query.answers(), "-1\n");
}

#[test]
fn rebuilds_leave_no_file_behind_once_the_old_tables_are_closed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.rtab");
    let open = [Rule::Classic, Rule::Misere].map(|rule| {
        let game = TicTacToe::new(3, 5, 3, rule).unwrap();
        Builder::new().to_file(&game, &path).unwrap();
        TableFile::open(&path).unwrap()
    });
    rebuild(&path).answers();
    assert!(open[0].as_bytes() == *CLASSIC && open[1].as_bytes() == *MISERE);
    assert_eq!(TableFile::read(&path).unwrap().positions(), 39_366);
    drop(open);
    rebuild(&path).answers();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(windows)]
fn a_table_that_another_program_will_not_share_is_refused() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let path = file_of(&CLASSIC);
    let mut options = File::options();
    let _held = options
        .read(true)
        .share_mode(FILE_SHARE_READ)
        .open(&path)
        .unwrap();
    let refusal = rebuild(&path);
    refusal.refused(&["another program has it open"]);
    assert!(!refusal.err.contains(r"\\?\"), "{}", refusal.err);
    assert!(fs::read(&path).unwrap() == *CLASSIC);
}

#[test]
#[cfg(unix)]
fn renaming_another_over_it_or_deleting_it_leaves_the_old_table_in_use() {
    let changes: [fn(&Path); _] = [
        |path| fs::rename(file_of(&MISERE), path).unwrap(),
        |path| fs::remove_file(path).unwrap(),
    ];
    for change in changes {
        assert_eq!(
            across(&CLASSIC, change, "query", BOARD, BOARD).answers(),
            "-1\n"
        );
    }
}

#[test]
#[cfg(unix)]
fn opening_a_table_that_is_being_renamed_over_gives_one_of_the_two() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("0"), &*CLASSIC).unwrap();
    fs::write(at("1"), &*MISERE).unwrap();
    fs::hard_link(at("1"), at("t.rtab")).unwrap();
    std::thread::scope(|scope| {
        let renaming = scope.spawn(|| {
            for name in ["0", "1"].repeat(2000) {
                fs::hard_link(at(name), at("next")).unwrap();
                fs::rename(at("next"), at("t.rtab")).unwrap();
            }
        });
        while !renaming.is_finished() {
            TableFile::open(at("t.rtab"))
                .unwrap()
                .check_unchanged()
                .unwrap();
        }
    });
}

#[test]
#[cfg(unix)]
fn a_change_in_the_middle_of_a_call_is_an_error_and_no_crash() {
    use crate::common::oracle::Grid;
    use retrotab::{Encoding, Error, staircase, tictactoe};
    use retrotab_build::verify_deep;

    let grid = Grid::random(12, 12, 0..=100_000, 1).game();
    let grids = [Encoding::Fast, Encoding::Small]
        .map(|encoding| Builder::new().encoding(encoding).to_vec(&grid).unwrap());
    let go_on = |_| std::ops::ControlFlow::Continue(());
    for change in CHANGES_IN_PLACE {
        let path = file_of(&CLASSIC);
        let table = tictactoe::Table::try_from(TableFile::open(&path).unwrap()).unwrap();
        let proof = table.file().while_unchanged(|| {
            change(&path);
            (
                table.best_line(table.start()).count(),
                verify_deep(&table, go_on),
            )
        });
        assert!(matches!(proof, Err(Error::Changed)), "{proof:?}");
        for bytes in &grids {
            let path = file_of(bytes);
            let table = staircase::Table::try_from(TableFile::open(&path).unwrap()).unwrap();
            let line = table.file().while_unchanged(|| {
                change(&path);
                table.best_line(table.start()).count()
            });
            assert!(matches!(line, Err(Error::Changed)), "{line:?}");
            assert!(matches!(table.file().verify(), Err(Error::Changed)));
        }
    }
}
