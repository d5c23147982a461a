//! Rows of a Markdown table.

use std::fmt::{self, Display};

pub fn heading(section: &str) {
    println!("\n### {section}\n\n| Work | Measured | Against | Result |\n|---|---|---|---|");
}

/// `figure` is the result, and `unit` follows it.
pub fn row(work: &str, measured: impl Display, against: impl Display, (figure, unit): (f64, &str)) {
    println!(
        "| {work} | {measured} | {against} | {}{unit} |",
        Rounded(figure)
    );
}

pub fn faster(work: &str, ours: f64, rival: &str, theirs: f64) {
    let against = format!("{rival}, {}", Time(theirs));
    row(work, Time(ours), against, (theirs / ours, "× faster"));
}

pub fn slower(work: &str, ours: f64, rival: &str, theirs: f64) {
    let against = format!("{rival}, {}", Time(theirs));
    row(work, Time(ours), against, (ours / theirs, "× its time"));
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
