//! The command where threads, memory or disk are short.

#![cfg(target_os = "linux")]

use std::fs;

use retrotab_build::Builder;

use crate::common::desk::Desk;
use crate::common::oracle::Grid;
use crate::common::{Run, feed, run};
use crate::fixtures::{sample, sample_grid};

const BUILD: &str = "./retrotab build staircase - -o t.rtab";

#[test]
fn everything_runs_where_no_thread_can_start() {
    let desk = Desk::new();
    let alone = |command: &str, input: &str| {
        feed(
            &mut desk.shell(&format!("ulimit -u 1; exec {command}")),
            input,
        )
        .answers()
    };
    // Large enough for threads, and to be synced while it is written.
    let grid = Grid::random(13, 13, 0..=1_000_000_000_000, 1);
    alone(BUILD, &grid.text());
    let table = fs::read(desk.at("t.rtab")).unwrap();
    assert!(table.len() > 40_000_000 && table == Builder::new().to_vec(&grid.game()).unwrap());

    alone(BUILD, &sample_grid().text());
    alone("./retrotab verify --deep t.rtab", "");
    let rows = run(&[&"export", &sample()]).answers();
    assert_eq!(alone("./retrotab export t.rtab", ""), rows);
}

/// From the least that the command starts in, up to where threads have room.
#[test]
fn a_build_under_any_limit_on_address_space_finishes_or_is_refused() {
    let desk = Desk::new();
    let grid = Grid::random(12, 12, 0..=1_000_000_000_000, 1);
    let expected = Builder::new().to_vec(&grid.game()).unwrap();
    for kind in ["-v", "-d"] {
        let under = |megabytes: u64, command: &str| {
            let script = format!("ulimit {kind} {megabytes}000; exec {command}");
            feed(&mut desk.shell(&script), grid.text())
        };
        let starts =
            |&limit: &u64| under(limit, "./retrotab build staircase - --dry-run").code == Some(0);
        let least = (1..100).find(starts).unwrap() + 1;
        let build = |limit| under(limit, &format!("{BUILD} --threads 4"));
        build(least).refused(&["not enough memory", "available", "--force"]);
        let is_built = |&limit: &u64| {
            let built = build(limit);
            assert!(
                built.code == Some(0) || built.err.contains("not enough memory"),
                "{built:?}"
            );
            built.code == Some(0)
        };
        let enough = (least..least + 16).find(is_built).unwrap();
        for spare in [4, 70, 140, 280] {
            build(enough + spare).answers();
            assert!(fs::read(desk.at("t.rtab")).unwrap() == expected);
        }
    }
}

/// Runs a script with a file system of its own at `disk`, if the system lets users mount one.
fn on_disk(options: &str, script: &str, input: &str) -> Option<Run> {
    let desk = Desk::new();
    let mounted = |script| {
        format!("mkdir -p disk; unshare -rm bash -ec 'mount {options} none disk; {script}'")
    };
    if feed(&mut desk.shell(&mounted("true")), "").code != Some(0) {
        eprintln!("skipped: no user may mount a file system here");
        return None;
    }
    Some(feed(&mut desk.shell(&mounted(script)), input))
}

#[test]
fn only_a_table_that_cannot_fit_on_the_disk_is_refused() {
    let build = "./retrotab build staircase - -o disk/t.rtab";
    let equal_scores = Grid::random(12, 12, 1_000_000..=1_000_000, 1).text();
    let on = |options, script: &str| on_disk(options, script, &equal_scores);
    let Some(roomy) = on("-t tmpfs -o size=1m", build) else {
        return;
    };
    assert!(
        roomy.code == Some(0) && roomy.err.contains("warning"),
        "{roomy:?}"
    );

    let cramped = "-t tmpfs -o size=16k";
    let refused = on(cramped, build).unwrap();
    refused.refused(&["not enough disk", "at least", "16.4 kB", "--force"]);
    let forced = on(cramped, &format!("{build} --force")).unwrap();
    forced.refused(&["warning", "No space left", "make room"]);

    let sizeless = on("-t ramfs", build).unwrap();
    assert!(
        sizeless.code == Some(0) && !sizeless.err.contains("warning"),
        "{sizeless:?}"
    );
}

#[test]
#[cfg(feature = "modules")]
fn a_table_from_rules_is_built_on_a_disk_that_it_nearly_fills() {
    use std::os::unix::fs::PermissionsExt;

    let wasm = crate::carried::module("connect-four-5x4.rtab");
    fs::set_permissions(&wasm, fs::Permissions::from_mode(0o644)).unwrap();
    let build = format!(
        "./retrotab build rules {} --set columns=4 -o disk/t.rtab",
        wasm.display()
    );
    let script = format!("{build} >&2; stat -c %s disk/t.rtab");
    let Some(roomy) = on_disk("-t tmpfs", &script, "") else {
        return;
    };
    let bytes = roomy.answers();
    // That leaves a page for the journal, and two for the ends of the files.
    let size = bytes.trim().parse::<u64>().unwrap() + 3 * 4096;
    let cramped = on_disk(&format!("-t tmpfs -o size={size}"), &script, "");
    assert_eq!(cramped.unwrap().answers(), bytes);
}

#[test]
fn an_output_that_is_a_mount_point_is_refused_before_solving() {
    for flag in ["", "--force"] {
        let script = format!(
            "touch disk/file t.rtab; mount --bind disk/file t.rtab
             ./retrotab build tictactoe -o t.rtab {flag} || ls"
        );
        if let Some(built) = on_disk("-t tmpfs", &script, "") {
            assert!(built.err.contains("mount point"), "{built:?}");
            assert_eq!(built.answers(), "disk\nretrotab\nt.rtab\n");
        }
    }
}
