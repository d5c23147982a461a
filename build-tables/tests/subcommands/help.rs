//! What holds for the command as a whole.

use std::fs;

use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

fn help(path: &[String], flag: &str) -> String {
    feed(retrotab(&[]).args(path).arg(flag), "").answers()
}

/// A subcommand and all those below it, as its help lists them.
fn subcommands(path: Vec<String>) -> Vec<Vec<String>> {
    let text = help(&path, "--help");
    let listed = text.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let below = names
        .filter(|&name| name != "help")
        .flat_map(|name| subcommands([&path[..], &[name.into()]].concat()));
    below.chain([path.clone()]).collect()
}

#[test]
fn every_help_has_an_example_of_its_own_subcommand() {
    let all = subcommands(Vec::new());
    assert!(all.contains(&vec!["build".into(), "staircase".into()]));
    for path in all {
        for flag in ["-h", "--help"] {
            let text = help(&path, flag);
            let examples = text.split_once("\nExample").unwrap_or_default().1;
            let call = format!("retrotab {}", path.join(" "));
            assert!(examples.contains(&call), "{call} {flag}:\n{text}");
        }
    }
}

#[test]
fn every_subcommand_has_a_man_page_with_its_example() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("man/man1");
    run(&[&"man", &folder]).answers();
    for mut path in subcommands(Vec::new()) {
        path.insert(0, "retrotab".into());
        let page = fs::read_to_string(folder.join(path.join("-") + ".1")).unwrap();
        assert!(
            page.contains(".SH SYNOPSIS") && page.contains("Example"),
            "{page}"
        );
    }
    run(&[&"man", &sample()]).refused(&["cannot write to"]);
}

#[test]
fn completions_know_the_subcommands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&[&"completions", &shell]).answers();
        for word in ["export", "reachable", "staircase", "deep"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for wrong in [
        run(&[]),
        run(&[&"query"]),
        run(&[&"query", &sample(), &"--deep"]),
        run(&[&"show", &sample(), &"3", &"1"]),
        run(&[&"export", &sample(), &"--format", &"xml"]),
        run(&[&"play", &sample(), &"--as", &"third"]),
    ] {
        assert_eq!((wrong.code, wrong.out.as_str()), (Some(2), ""), "{wrong:?}");
    }
}

#[test]
fn a_closed_pipe_ends_every_subcommand_quietly() {
    for mut command in [
        retrotab(&[&"query", &sample()]),
        retrotab(&[&"query", &sample(), &"0", &"--json"]),
        retrotab(&[&"show", &sample()]),
        retrotab(&[&"play", &sample()]),
        retrotab(&[&"info", &sample()]),
        retrotab(&[&"info", &sample(), &"--json"]),
        retrotab(&[&"verify", &sample()]),
        retrotab(&[&"export", &classic()]),
        retrotab(&[&"completions", &"bash"]),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let ended = feed(command.stdout(writer), "0\n");
        assert_eq!(
            (ended.code, ended.err.as_str()),
            (Some(0), ""),
            "{command:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for subcommand in ["query", "show", "play", "info", "verify", "export"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        feed(retrotab(&[&subcommand, &sample()]).stdout(full), "0\n").refused(&["No space left"]);
    }
}
