//! The progress bar of a long job.

use std::fmt::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::Progress;

/// A job shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Bar {
    activity: &'static str,
    started: Instant,
    shown: Option<ProgressBar>,
}

impl Bar {
    pub fn new(activity: &'static str) -> Bar {
        Bar {
            activity,
            started: Instant::now(),
            shown: None,
        }
    }

    pub fn update(&mut self, progress: Progress) {
        if self.started.elapsed() >= PATIENCE {
            let bar = self
                .shown
                .get_or_insert_with(|| show(self.activity, progress));
            bar.set_position(progress.done);
        }
    }
}

fn show(activity: &'static str, progress: Progress) -> ProgressBar {
    let rate = |state: &ProgressState, out: &mut dyn Write| {
        let _ = write!(out, "{:.1} M positions/s", state.per_sec() / 1e6);
    };
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {rate}  {eta} left");
    let bar = ProgressBar::new(progress.total)
        .with_style(style.expect("the template is valid").with_key("rate", rate))
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
        .with_position(progress.done);
    // What is done already took time that the bar did not see.
    bar.reset_eta();
    bar
}
