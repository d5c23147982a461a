//! Games that are solved from their rules: the examples, as whole processes.

use std::fs;

use retrotab::rules::Summary;
use retrotab::{Encoding, TableFile};
use retrotab_build::ByteCount;

use crate::programs::{CONNECT_FOUR_BASELINE, Usage, measure};
use crate::report::{Rounded, Time, faster, row};
use crate::timing::race;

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
    for encoding in [Encoding::Fast, Encoding::Tiny] {
        four.build(&["--columns", "5", "--rows", "4"], encoding);
        let time = four.run(&["verify", &four.table, "--deep"]).seconds;
        let rate = (
            four.file().positions() as f64 / 1e6 / time,
            " million keys a second",
        );
        row(
            &format!("`verify --deep`, 5×4, `{encoding}`"),
            Time(time),
            "",
            rate,
        );
    }
}

pub fn run_connect_four() {
    let four = Example::new("connect_four");
    let usage = four.build(&["--columns", "7", "--rows", "4"], Encoding::Fast);
    four.report("Connect Four 7×4", &usage, 2_265_792_710);
    assert!(
        four.start()
            .contains(r#""value":0,"winner":null,"plies":null,"moves""#)
    );
}

pub fn run_dobutsu() {
    let dobutsu = Example::new("dobutsu");
    let usage = dobutsu.build(&[], Encoding::Tiny);
    dobutsu.report("Dobutsu shogi", &usage, 246_803_167);
    let Summary {
        wins,
        draws,
        losses,
        ..
    } = Summary::of(&dobutsu.file()).unwrap().unwrap();
    assert_eq!([wins, draws, losses], [196_773_087, 2_682_700, 47_347_380]);
}
