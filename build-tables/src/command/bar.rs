//! The progress bar of a long job.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use crate::Progress;

/// A job shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Bar {
    /// Hidden at first. It is there from the start, or it would take the work done so far for the
    /// work of an instant.
    bar: ProgressBar,
    is_shown: bool,
}

impl Bar {
    pub fn new(activity: &'static str) -> Bar {
        let rate = |state: &ProgressState, out: &mut dyn Write| {
            let _ = write!(out, "{:.1} M positions/s", state.per_sec() / 1e6);
        };
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {rate}  {eta} left");
        let bar = ProgressBar::hidden()
            .with_style(style.expect("the template is valid").with_key("rate", rate))
            .with_message(activity)
            .with_finish(ProgressFinish::AndClear);
        let is_shown = false;
        Bar { bar, is_shown }
    }

    pub fn update(&mut self, progress: Progress) {
        self.bar.update(|state| {
            state.set_len(progress.total);
            state.set_pos(progress.done);
        });
        if !self.is_shown && self.bar.elapsed() >= PATIENCE {
            self.is_shown = true;
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.tick();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_frame_has_the_rate_since_the_start() {
        let mut bar = Bar::new("solving");
        std::thread::sleep(PATIENCE);
        let (done, total) = (1_000, 5_000);
        bar.update(Progress { done, total });
        let (rate, most) = (bar.bar.per_sec(), done as f64 / PATIENCE.as_secs_f64());
        assert!(bar.is_shown && 0.0 < rate && rate < 1.01 * most, "{rate}");
    }
}
