//! The progress bar of a long job.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use crate::{ByteCount, Progress};

/// A job shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Bar {
    /// Hidden at first. It is there from the start, or it would take the work done so far for the
    /// work of an instant.
    bar: ProgressBar,
    is_shown: bool,
    is_finding: bool,
}

const WORKING: &str = "{msg} {wide_bar} {percent:>3}%  {rate}  {eta} left{prefix}";
const FINDING: &str = "finding  {human_len} positions so far{prefix}";

fn style(template: &str) -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn Write| {
        let _ = write!(out, "{:.1} M positions/s", state.per_sec() / 1e6);
    };
    let style = ProgressStyle::with_template(template);
    style.expect("the template is valid").with_key("rate", rate)
}

impl Bar {
    pub fn new(activity: &'static str) -> Bar {
        let bar = ProgressBar::hidden()
            .with_style(style(WORKING))
            .with_message(activity)
            .with_finish(ProgressFinish::AndClear);
        Bar {
            bar,
            is_shown: false,
            is_finding: false,
        }
    }

    pub fn update(&mut self, progress: Progress) {
        if progress.is_finding != self.is_finding {
            self.is_finding = progress.is_finding;
            self.bar
                .set_style(style(if self.is_finding { FINDING } else { WORKING }));
            self.bar.reset_eta();
        }
        self.bar.update(|state| {
            state.set_len(progress.total);
            state.set_pos(progress.done);
        });
        if let Some(memory) = progress.memory {
            self.bar
                .set_prefix(format!("  {} of memory", ByteCount(memory)));
        }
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
        bar.update(Progress::of_slots(done, total, total));
        let (rate, most) = (bar.bar.per_sec(), done as f64 / PATIENCE.as_secs_f64());
        assert!(bar.is_shown && 0.0 < rate && rate < 1.01 * most, "{rate}");
    }
}
