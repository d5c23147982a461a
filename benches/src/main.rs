//! Prints the figures of docs/performance.md. `benches/run` builds what it needs and starts it.

mod bare;
mod build;
mod judge;
mod probe;
mod programs;
mod report;
mod scaling;
mod size;
mod solve;
mod timing;

const SECTIONS: [(&str, fn()); 7] = [
    ("judge", judge::run),
    ("solve", solve::run),
    ("scaling", scaling::run),
    ("build", build::run),
    ("probe", probe::run),
    ("size", size::run),
    ("large", build::run_large),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for word in wanted.iter().filter(|&word| word != "kernels") {
        let is_known = SECTIONS.iter().any(|(name, _)| name == word);
        assert!(is_known, "there is no section {word:?}");
    }
    for (name, run) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            report::heading(name);
            run();
        }
    }
}
