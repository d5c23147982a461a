//! The progress bar of a long job.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{
    HumanCount, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle,
};

use super::exit::tell;
use crate::{ByteCount, Progress};

/// A job shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);
/// With no terminal, as in a batch job's log, a line is written this often.
const LOG_EVERY: Duration = Duration::from_secs(60);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Bar {
    /// Hidden at first. It is there from the start, or it would take the work done so far for the
    /// work of an instant.
    bar: ProgressBar,
    is_shown: bool,
    is_finding: bool,
    next_log: Duration,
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
            next_log: LOG_EVERY,
        }
    }

    /// A watcher that draws a bar for as long as it lives, and never stops the job.
    pub fn watcher(activity: &'static str) -> impl FnMut(Progress) -> ControlFlow<()> {
        let mut bar = Bar::new(activity);
        move |progress| {
            bar.update(progress);
            ControlFlow::Continue(())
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
        if self.bar.elapsed() >= self.next_log {
            self.next_log = self.bar.elapsed() + LOG_EVERY;
            if !io::stderr().is_terminal() {
                tell(self.log_line(progress));
            }
        }
    }

    fn log_line(&self, Progress { done, total, .. }: Progress) -> String {
        let (minutes, prefix) = (self.bar.elapsed().as_secs() / 60, self.bar.prefix());
        let (done, total) = (HumanCount(done), HumanCount(total));
        match self.is_finding {
            true => format!("{minutes} min: finding  {total} positions so far{prefix}"),
            false => format!(
                "{minutes} min: {}  {done} of {total} positions{prefix}",
                self.bar.message()
            ),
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
