//! The ready-made tables are what the command builds today.

use crate::common::{run, shipped};

#[test]
fn rebuilding_gives_the_same_bytes() {
    let (sample, grid) = (
        shipped("staircase-sample.txt"),
        shipped("staircase-10x10.txt"),
    );
    let recipes: [(_, &[&dyn AsRef<_>]); _] = [
        ("staircase-10x10.rtab", &[&"staircase", &grid]),
        ("staircase-sample.rtab", &[&"staircase", &sample]),
        (
            "tictactoe-classic.rtab",
            &[&"tictactoe", &"--rule", &"classic"],
        ),
        (
            "tictactoe-classic-4x4.rtab",
            &[
                &"tictactoe",
                &"--size=4x4",
                &"--rule=classic",
                &"--encoding=tiny",
            ],
        ),
        ("tictactoe.rtab", &[&"tictactoe"]),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, arguments) in recipes {
        let output = folder.path().join(name);
        run(&[&[&"build" as _], arguments, &[&"-o", &output]].concat()).answers();
        let is_same = std::fs::read(output).unwrap() == std::fs::read(shipped(name)).unwrap();
        assert!(
            is_same,
            "{name} is out of date; tables/README.md says how to rebuild it"
        );
    }
}
