//! Games that are solved from their rules: the examples, as whole processes.

use std::fs;

use retrotab::rules::Summary;
use retrotab::{AnyTable, Encoding, TableFile};
use retrotab_build::ByteCount;

use crate::mirror_images::with_mirror_images;
use crate::programs::{CONNECT_FOUR_BASELINE, Usage, measure};
use crate::report::{Rounded, Time, faster, row, slower};
use crate::timing::{median, race, seconds};

const DOBUTSU_MODULE: &str = "target/wasm32-unknown-unknown/module/examples/dobutsu.wasm";
const CAP: [&str; 2] = ["--memory", "1G"];
const SIX_BY_FOUR: [&str; 4] = ["--columns", "6", "--rows", "4"];

/// An example, and a temporary place for its table.
pub struct Example {
    program: String,
    pub table: String,
    _folder: tempfile::TempDir,
}

impl Example {
    pub fn new(name: &str) -> Example {
        let folder = tempfile::tempdir().unwrap();
        Example {
            program: format!("target/release/examples/{name}"),
            table: format!("{}/table.rtab", folder.path().display()),
            _folder: folder,
        }
    }

    pub fn run(&self, args: &[&str]) -> Usage {
        measure(&self.program, args)
    }

    pub fn build(&self, flags: &[&str], encoding: Encoding) -> Usage {
        let _ = fs::remove_file(&self.table);
        let output = ["--encoding", encoding.name(), "-o", &self.table];
        self.run(&[&["build"], flags, &output].concat())
    }

    pub fn file(&self) -> TableFile<'static> {
        // SAFETY: nothing else knows of the file, and a build replaces it by a rename.
        unsafe { TableFile::map(&self.table) }.unwrap()
    }

    fn start(&self) -> String {
        self.run(&["query", &self.table, "start", "--json"]).output
    }

    /// The game has so many positions.
    pub fn report(&self, work: &str, usage: &Usage, positions: u64) {
        let file = self.file();
        let bytes = file.as_bytes().len() as u64;
        let (time, memory) = (Time(usage.seconds), Rounded(usage.peak_megabytes));
        let measured = format!("{time}, {memory} MB of memory, {}", ByteCount(bytes));
        let bits = (8.0 * bytes as f64 / positions as f64, " bits a position");
        row(
            &format!("{work}, `{}`", file.encoding()),
            measured,
            "",
            bits,
        );
    }
}

pub fn run() {
    let four = Example::new("connect_four");
    let (mut fast, mut keys) = (None, String::new());
    let [ours, theirs] = race(
        3,
        [
            &mut || {
                fast.insert(four.build(&SIX_BY_FOUR, Encoding::Fast))
                    .seconds
            },
            &mut || {
                let usage = measure(CONNECT_FOUR_BASELINE, &["6", "4"]);
                keys = usage.output;
                usage.seconds
            },
        ],
    );
    assert_eq!(keys, format!("{}\n-1\n", four.file().positions()));
    faster("Connect Four 6×4", ours, "sorted levels", theirs);
    let fast = Usage {
        seconds: ours,
        ..fast.unwrap()
    };
    four.report("Connect Four 6×4", &fast, 94_910_577);
    assert_eq!(with_mirror_images(four.file(), 6, 4), 94_910_577);
    for flags in [&["verify", "--deep"][..], &["stats"]] {
        let time = four.run(&[flags, &[&four.table]].concat()).seconds;
        slower(
            &format!("`{}` of it", flags.join(" ")),
            time,
            "its build",
            ours,
        );
    }
    let tiny = four.build(&SIX_BY_FOUR, Encoding::Tiny);
    four.report("Connect Four 6×4", &tiny, 94_910_577);
    assert!(
        four.start()
            .contains(r#""value":-1,"winner":"second","plies":24,"moves""#)
    );

    let kalah = Example::new("kalah");
    for encoding in [Encoding::Fast, Encoding::Tiny] {
        let usage = kalah.build(&["--pits", "4", "--seeds", "3"], encoding);
        kalah.report("Kalah, 4 pits of 3", &usage, kalah.file().positions());
    }
}

/// Builds a board that is a draw, and checks John Tromp's count of its positions.
fn build_drawn_board(columns: u32, rows: u32, memory: Option<&str>, positions: u64) {
    let four = Example::new("connect_four");
    let mut flags = vec![format!("--columns={columns}"), format!("--rows={rows}")];
    let mut work = format!("Connect Four {columns}×{rows}");
    if let Some(memory) = memory {
        flags.push(format!("--memory={memory}"));
        work += &format!(", `--memory {memory}`");
    }
    let flags = Vec::from_iter(flags.iter().map(String::as_str));
    four.report(&work, &four.build(&flags, Encoding::Fast), positions);
    assert_eq!(with_mirror_images(four.file(), columns, rows), positions);
    assert!(
        four.start()
            .contains(r#""value":0,"winner":null,"plies":null,"moves""#)
    );
}

pub fn run_seven_by_four(memory: Option<&str>) {
    build_drawn_board(7, 4, memory, 2_265_792_710);
}

pub fn run_five_by_seven() {
    build_drawn_board(5, 7, Some("8G"), 14_171_315_454);
}

/// Tanaka published the counts.
fn build_dobutsu(work: &str, flags: &[&str], encoding: Encoding) -> (Example, f64) {
    let dobutsu = Example::new("dobutsu");
    let usage = dobutsu.build(flags, encoding);
    dobutsu.report(work, &usage, 246_803_167);
    let summary = Summary::of(&dobutsu.file()).unwrap().unwrap();
    let counts = [summary.wins, summary.draws, summary.losses];
    assert_eq!(counts, [196_773_087, 2_682_700, 47_347_380]);
    (dobutsu, usage.seconds)
}

pub fn run_dobutsu() {
    let (dobutsu, _) = build_dobutsu(
        "Dobutsu shogi",
        &["--rules", DOBUTSU_MODULE],
        Encoding::Tiny,
    );
    let open = || {
        AnyTable::try_from(TableFile::open(&dobutsu.table).unwrap())
            .unwrap()
            .checked()
    };
    let first_move = |_| {
        seconds(|| {
            let table = open();
            table
                .best_move(table.start().unwrap())
                .unwrap()
                .unwrap()
                .action
        })
    };
    let time = median((0..21).map(first_move).collect());
    row(
        "Opening it, with its module, and a best move",
        Time(time),
        "",
        (1.0 / time, " a second"),
    );
    let table = open();
    let line = table.best_line(table.start().unwrap());
    let line = Vec::from_iter(line.map(|each| each.unwrap().next));
    let moves = || {
        line.iter()
            .for_each(|at| drop(table.best_move(at.clone()).unwrap()))
    };
    let [time] = race(21, [&mut || seconds(moves) / line.len() as f64]);
    row(
        "A later best move",
        Time(time),
        "",
        (1.0 / time, " a second"),
    );
    if let Some(copy) = std::env::var_os("KEEP_TABLE") {
        fs::copy(&dobutsu.table, copy).unwrap();
    }
}

pub fn run_dobutsu_capped() {
    let (dobutsu, built) = build_dobutsu("Dobutsu shogi, `--memory 1G`", &CAP, Encoding::Fast);
    let proof = dobutsu.run(&[&["verify", "--deep", &dobutsu.table][..], &CAP].concat());
    let work = format!(
        "`verify --deep` of it, in {} MB",
        Rounded(proof.peak_megabytes)
    );
    slower(&work, proof.seconds, "its build", built);
}

/// The count, the draws and the distance are those of severzemlya/gobblet-cuda.
pub fn run_gobblet() {
    let gobblet = Example::new("gobblet");
    let usage = gobblet.build(&["--memory", "4G"], Encoding::Fast);
    gobblet.report(
        "Gobblet Gobblers, `--memory 4G`",
        &usage,
        gobblet.file().positions(),
    );
    assert!(
        gobblet
            .start()
            .contains(r#""winner":"first","plies":13,"moves""#)
    );
    let draws = Summary::of(&gobblet.file()).unwrap().unwrap().draws;
    assert_eq!((gobblet.file().positions(), draws), (341_024_631, 104_150));
}
