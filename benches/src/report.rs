//! Rows of a Markdown table.

use std::fmt::{self, Display};

pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

pub fn heading(section: &str) {
    println!(
        "\n### {section}\n\n| Work | Measured | Against | Result | Target |\n|---|---|---|---|---|"
    );
}

/// `figure` is what the target applies to, and `unit` follows it.
pub fn row(
    work: &str,
    measured: impl Display,
    against: impl Display,
    (figure, unit): (f64, &str),
    target: Target,
) {
    let verdict = |is_met| if is_met { "met" } else { "**missed**" };
    let target = match target {
        Target::AtLeast(least) => format!("≥ {least}: {}", verdict(figure >= least)),
        Target::AtMost(most) => format!("≤ {most}: {}", verdict(figure <= most)),
        Target::None => String::new(),
    };
    println!(
        "| {work} | {measured} | {against} | {}{unit} | {target} |",
        Rounded(figure)
    );
}

pub fn faster(work: &str, ours: f64, rival: &str, theirs: f64, target: Target) {
    let against = format!("{rival}, {}", Time(theirs));
    row(
        work,
        Time(ours),
        against,
        (theirs / ours, "× faster"),
        target,
    );
}

pub fn slower(work: &str, ours: f64, rival: &str, theirs: f64, target: Target) {
    let against = format!("{rival}, {}", Time(theirs));
    row(
        work,
        Time(ours),
        against,
        (ours / theirs, "× its time"),
        target,
    );
}

/// Three significant figures.
pub struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = (2.0 - self.0.log10().floor()).clamp(0.0, 2.0) as usize;
        write!(f, "{:.decimals$}", self.0)
    }
}

/// Seconds, in the unit that suits them.
pub struct Time(pub f64);

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
        let fitting = units.into_iter().find(|&(size, _)| self.0 >= size);
        let (size, unit) = fitting.unwrap_or((1e-9, "ns"));
        write!(f, "{} {unit}", Rounded(self.0 / size))
    }
}
