//! Runs every `console` block of README.md and docs/.
//!
//! A line that starts with `$ ` is a shell command, and lines that start with `> ` continue it.
//! The lines after it are all that it prints, on either stream. It must succeed unless they hold
//! an error. The blocks of a page share a temporary folder, which has a copy of tables/.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

struct Example {
    line: usize,
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((fence, _)) = lines.find(|(text, _)| text.trim() == "```console") {
        let (indent, earlier) = (fence.len() - fence.trim_start().len(), examples.len());
        for (text, line) in lines.by_ref().take_while(|(text, _)| text.trim() != "```") {
            let text = text.get(indent..).unwrap_or_default();
            if let Some(command) = text.strip_prefix("$ ") {
                examples.push(Example {
                    line,
                    command: command.into(),
                    output: String::new(),
                });
                continue;
            }
            let example = examples[earlier..].last_mut();
            let example = example.unwrap_or_else(|| panic!("line {line} follows no command"));
            match text.strip_prefix("> ") {
                Some(more) if example.output.is_empty() => example.command += &format!("\n{more}"),
                _ => example.output += &format!("{text}\n"),
            }
        }
    }
    examples
}

/// Drops what a page cannot hold or foresee: spaces at line ends, and times such as `0.003 s`.
fn comparable(output: &str) -> String {
    let timeless = |line: &str| {
        let mut words: Vec<&str> = line.trim_end().split(' ').collect();
        for at in 1..words.len() {
            if words[at] == "s" && words[at - 1].parse::<f64>().is_ok() {
                words[at - 1] = "TIME";
            }
        }
        words.join(" ") + "\n"
    };
    output.trim_end().lines().map(timeless).collect()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(root().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A report for each example that does not do what the page says.
fn failures(page: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let tables = folder.path().join("tables");
    fs::create_dir(&tables).unwrap();
    for file in files_in("tables") {
        fs::copy(&file, tables.join(file.file_name().unwrap())).unwrap();
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_retrotab")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let failure = |Example {
                       line,
                       command,
                       output,
                   }| {
        let ran = Command::new("sh")
            .args(["-c", &format!("exec 2>&1\n{command}")])
            .current_dir(&folder)
            .env("PATH", &path)
            .env("NO_COLOR", "1")
            .output()
            .unwrap();
        let (printed, status) = (String::from_utf8_lossy(&ran.stdout), ran.status);
        let is_right = comparable(&printed) == comparable(&output)
            && (status.success() || output.contains("error:"));
        (!is_right).then(|| {
            format!("{line}: $ {command}\n-- expected\n{output}-- found, {status}\n{printed}")
        })
    };
    examples(page).into_iter().filter_map(failure).collect()
}

#[test]
fn every_example_prints_what_its_page_says() {
    let pages = files_in("docs").filter(|file| file.extension().is_some_and(|kind| kind == "md"));
    let (mut count, mut report) = (0, String::new());
    for path in pages.chain([root().join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        count += examples(&page).len();
        for failure in failures(&page) {
            report += &format!("\n{}:{failure}", path.display());
        }
    }
    assert!(report.is_empty(), "{report}");
    assert!(count > 0);
}

#[test]
fn a_wrong_example_is_caught() {
    let query = "$ retrotab query \\\n> tables/staircase-sample.rtab 0";
    for (block, wrong) in [
        (format!("{query}\n2"), 0),
        (format!("{query}\n3"), 1),
        (format!("{query}\n{query} 9\n2"), 2),
        ("$ false".into(), 1),
    ] {
        let page = format!("```sh\n$ false\n```\n```console\n{block}\n```\n");
        assert_eq!(failures(&page).len(), wrong, "{block}");
    }
}
