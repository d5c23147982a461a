//! What a build does to the files at and beside its output.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::ops::ControlFlow;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::Command;

use retrotab::rules::Keyed;
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab_build::{BuildError, Builder};

use crate::common::desk::{Desk, NOBODY};
use crate::common::graph::SumGraph;
use crate::common::{Run, feed, run};

const TABLE: &[u8] = include_bytes!("../../../tables/tictactoe.rtab");
const OLD: &[u8] = include_bytes!("../../../tables/staircase-sample.rtab");
const WORK_FILES: [&str; 2] = ["t.rtab.partial", "t.rtab.journal"];

fn build(output: &Path) -> Run {
    run(&[&"build", &"tictactoe", &"-o", &output])
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o7777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_work_file_is_never_a_link_a_pipe_or_a_folder() {
    let plants: [fn(&Path, &Path); _] = [
        |victim, at| symlink(victim, at).unwrap(),
        |victim, at| symlink(victim.with_file_name("absent"), at).unwrap(),
        |victim, at| fs::hard_link(victim, at).unwrap(),
        |_, at| assert!(Command::new("mkfifo").arg(at).status().unwrap().success()),
        |_, at| fs::create_dir(at).unwrap(),
    ];
    for plant in plants {
        for name in WORK_FILES {
            let folder = tempfile::tempdir().unwrap();
            let at = |name| folder.path().join(name);
            fs::write(at("victim"), "precious").unwrap();
            plant(&at("victim"), &at(name));
            build(&at("t.rtab")).refused(&[name, "remove it"]);
            run(&[&"build", &"tictactoe", &"--force", &"-o", &at("t.rtab")]).refused(&[name]);
            assert_eq!(fs::read(at("victim")).unwrap(), b"precious");
            assert_eq!(folder.path().read_dir().unwrap().count(), 2);
        }
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn someone_elses_file_under_a_work_files_name_is_left_alone() {
    for contents in [b"accounts", &[0; 200][..], TABLE] {
        for name in WORK_FILES {
            let folder = tempfile::tempdir().unwrap();
            let at = |name| folder.path().join(name);
            fs::write(at(name), contents).unwrap();
            build(&at("t.rtab")).refused(&[name, "remove it"]);
            run(&[&"build", &"tictactoe", &"--force", &"-o", &at("t.rtab")]).refused(&[name]);
            assert!(fs::read(at(name)).unwrap() == contents);
            assert_eq!(names_in(folder.path()), [name]);
        }
    }
}

#[test]
fn an_output_that_is_no_table_is_replaced_only_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("main.c");
    fs::write(&output, "int main;").unwrap();
    build(&output).refused(&["main.c exists and is not a table", "--force"]);
    assert_eq!(fs::read(&output).unwrap(), b"int main;");
    assert_eq!(names_in(folder.path()), ["main.c"]);
    run(&[&"build", &"tictactoe", &"--force", &"-o", &output]).answers();
    let mut damaged = OLD.to_vec();
    damaged[20] ^= 1;
    for replaceable in [&[], &OLD[..3], &OLD[..200], &damaged] {
        assert!(fs::read(&output).unwrap() == TABLE);
        fs::write(&output, replaceable).unwrap();
        build(&output).answers();
    }
}

#[test]
fn a_file_that_is_saved_at_the_output_meanwhile_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("t.rtab");
    let save = |_| {
        fs::write(&output, "notes").unwrap();
        ControlFlow::Continue(())
    };
    let built = Builder::new()
        .on_progress(save)
        .to_file(&TicTacToe::default(), &output);
    assert!(
        matches!(built, Err(BuildError::NotATable { .. })),
        "{built:?}"
    );
    assert_eq!(fs::read(&output).unwrap(), b"notes");
    // The finished table is still known for a work file.
    fs::remove_file(&output).unwrap();
    build(&output).answers();
    assert_eq!(names_in(folder.path()), ["t.rtab"]);
}

#[test]
fn a_finished_build_removes_the_work_of_any_earlier_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let mut stopped = Builder::new().on_progress(|_| ControlFlow::Break(()));
    stopped
        .to_file(&TicTacToe::default(), at("t.rtab"))
        .unwrap_err();
    let work = fs::read(at("t.rtab.journal")).unwrap();
    let others = ["t.rtab.partial-2.journal", "u.rtab.partial-keys"];
    for name in ["t.rtab.journal-keys", "t.rtab.partial-moves"]
        .iter()
        .chain(&others)
    {
        fs::write(at(name), &work).unwrap();
    }
    fs::write(at("t.rtab.partial-keys"), OLD).unwrap();
    fs::write(at("t.rtab.partial-copy"), OLD).unwrap();
    fs::write(at("t.rtab.partial-notes"), "precious").unwrap();
    build(&at("t.rtab")).answers();
    let kept = [
        "t.rtab",
        others[0],
        "t.rtab.partial-copy",
        "t.rtab.partial-notes",
        others[1],
    ];
    assert_eq!(names_in(folder.path()), kept);
}

/// On Windows, a build that is killed between its two renames leaves the old table under that name.
#[test]
fn an_old_table_that_was_moved_aside_is_kept_until_a_new_one_is_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let aside = ["t.rtab.journal-old0", "t.rtab.partial-old0"];
    fs::write(at(aside[0]), b"\x89RTABWRK").unwrap();
    fs::write(at(aside[1]), OLD).unwrap();
    let endless_sum = Keyed(SumGraph::of_edges(&[&[1], &[0]]));
    let failed = Builder::new().to_file(&endless_sum, at("t.rtab"));
    assert!(
        matches!(failed, Err(BuildError::BrokenGame { .. })),
        "{failed:?}"
    );
    assert_eq!(names_in(folder.path()), aside);
    assert_eq!(fs::read(at(aside[1])).unwrap(), OLD);

    build(&at("t.rtab")).answers();
    assert_eq!(names_in(folder.path()), ["t.rtab"]);
}

#[test]
fn a_work_file_that_is_swapped_meanwhile_is_not_published() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("t.rtab"), OLD).unwrap();
    let swap = |_| {
        fs::remove_file(at(WORK_FILES[0])).unwrap();
        fs::write(at(WORK_FILES[0]), "planted").unwrap();
        ControlFlow::Continue(())
    };
    let game = TicTacToe::new(3, 3, 3, Rule::Classic).unwrap();
    let built = Builder::new()
        .on_progress(swap)
        .to_file(&game, at("t.rtab"));
    assert!(built.unwrap_err().to_string().contains("replaced"));
    assert_eq!(fs::read(at("t.rtab")).unwrap(), OLD);
}

#[test]
fn a_link_at_the_output_is_followed_whether_or_not_its_file_exists() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("store")).unwrap();
    symlink("store/current", at("t.rtab")).unwrap();
    symlink("first.rtab", at("store/current")).unwrap();
    for _dangling_then_live in 0..2 {
        build(&at("t.rtab")).answers();
        assert!(at("t.rtab").is_symlink() && at("store/current").is_symlink());
        assert!(fs::read(at("store/first.rtab")).unwrap() == TABLE);
        fs::write(at("store/first.rtab"), OLD).unwrap();
    }
    for (link, target) in [("loop", "loop"), ("astray", "missing/t.rtab")] {
        symlink(target, at(link)).unwrap();
        build(&at(link)).refused(&["cannot write", target]);
        assert!(at(link).is_symlink());
    }
}

#[test]
fn a_rebuild_keeps_the_mode_and_a_new_table_follows_the_umask() {
    let desk = Desk::new();
    let build = || {
        feed(
            &mut desk.shell("umask 027; ./retrotab build tictactoe -o t.rtab"),
            "",
        )
    };
    build().answers();
    assert_eq!(mode(&desk.at("t.rtab")), 0o640);
    for kept in [0o600, 0o444, 0o666, 0o755] {
        set_mode(&desk.at("t.rtab"), kept);
        build().answers();
        assert_eq!(mode(&desk.at("t.rtab")), kept);
    }
}

#[test]
fn the_work_on_a_private_table_is_private() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("t.rtab"), OLD).unwrap();
    set_mode(&at("t.rtab"), 0o600);
    let game = TicTacToe::new(3, 3, 3, Rule::Classic).unwrap();
    let mut stopped = Builder::new().on_progress(|_| ControlFlow::Break(()));
    stopped.to_file(&game, at("t.rtab")).unwrap_err();
    assert_eq!(WORK_FILES.map(|name| mode(&at(name))), [0o600; 2]);
}

#[test]
fn a_build_succeeds_in_a_folder_that_cannot_be_listed() {
    let desk = Desk::new();
    let script = "mkdir -m 333 drop; ./retrotab build tictactoe -o drop/t.rtab";
    let built = feed(&mut desk.shell(script), "");
    set_mode(&desk.at("drop"), 0o755);
    built.answers();
    assert!(fs::read(desk.at("drop/t.rtab")).unwrap() == TABLE);
    assert_eq!(desk.at("drop").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_cannot_be_replaced_is_refused_before_solving() {
    let desk = Desk::new();
    let script = "mkdir shut; cd shut; touch t.rtab t.rtab.partial t.rtab.journal; chmod 555 .
                  ../retrotab build tictactoe -o t.rtab";
    let built = feed(&mut desk.shell(script), "");
    set_mode(&desk.at("shut"), 0o755);
    built.refused(&["t.rtab", "cannot be replaced"]);
    assert_eq!(fs::read(desk.at("shut/t.rtab.partial")).unwrap(), b"");
}

#[test]
#[cfg(target_os = "linux")]
fn files_of_other_users_keep_their_owner_or_are_refused() {
    let desk = Desk::new();
    if !desk.is_lent() {
        return eprintln!("skipped: only root can make files of two users");
    }
    let (table, theirs) = (desk.at("shared/t.rtab"), (4321, 8765, 0o640));
    let access = || {
        table
            .metadata()
            .map(|it| (it.uid(), it.gid(), mode(&table)))
            .unwrap()
    };
    let as_nobody = |flags| {
        let script = format!("./retrotab build tictactoe {flags} -o shared/t.rtab");
        feed(&mut desk.shell(&script), "")
    };
    fs::create_dir(desk.at("shared")).unwrap();
    fs::write(&table, OLD).unwrap();
    chown(&table, Some(theirs.0), Some(theirs.1)).unwrap();
    set_mode(&table, theirs.2);

    set_mode(&desk.at("shared"), 0o1777);
    as_nobody("").refused(&["t.rtab", "cannot be replaced"]);
    assert_eq!(desk.at("shared").read_dir().unwrap().count(), 1);

    build(&table).answers();
    assert_eq!(access(), theirs);

    // What the old group could read must not pass to the new one.
    set_mode(&desk.at("shared"), 0o777);
    as_nobody("").refused(&["cannot be read", "--force"]);
    as_nobody("--force").answers();
    assert_eq!(access(), (NOBODY, NOBODY, 0o600));
}

#[test]
fn the_summary_names_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("t.rtab");
    let unasked = build(&output).err;
    assert!(unasked.contains("rule difference") && unasked.contains("--rule classic"));
    for rule in ["difference", "classic", "misere"] {
        let said = run(&[&"build", &"tictactoe", &"--rule", &rule, &"-o", &output]).err;
        assert!(said.contains(&format!("\nrule {rule}: ")), "{said}");
    }
}
