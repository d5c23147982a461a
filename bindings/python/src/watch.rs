//! Noticing Ctrl-C during long work that runs without the GIL.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use retrotab_build::Progress;

use crate::errors::Raise;

/// Taking the GIL from a busy thread costs 5 ms, so it is taken no more often than this.
const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub struct Watch {
    last_look: Instant,
}

impl Watch {
    pub fn start() -> Watch {
        Watch {
            last_look: Instant::now(),
        }
    }

    /// Runs Python's signal handlers if it is time to, and returns what they raise.
    pub fn check_signals(&mut self) -> PyResult<()> {
        self.look(false, |_| Ok(()))
    }

    /// Runs the signal handlers and then `then`, if it is time to or if `now`.
    pub fn look(
        &mut self,
        now: bool,
        then: impl FnOnce(Python<'_>) -> PyResult<()>,
    ) -> PyResult<()> {
        if !now && self.last_look.elapsed() < INTERVAL {
            return Ok(());
        }
        // A daemon thread may outlive the interpreter.
        let looked = Python::try_attach(|py| py.check_signals().and_then(|()| then(py)));
        self.last_look = Instant::now();
        looked.unwrap_or(Ok(()))
    }
}

/// Runs a job of the generator. An exception from a signal handler or from `progress` stops the
/// job, and is raised in place of its result.
pub fn watched<T, E: Raise>(
    progress: Option<&Py<PyAny>>,
    job: impl FnOnce(&mut dyn FnMut(Progress) -> ControlFlow<()>) -> Result<T, E>,
) -> PyResult<T> {
    let (mut watch, mut raised, mut is_first) = (Watch::start(), None, true);
    let result = job(&mut |Progress {
                               done,
                               total,
                               is_finding,
                               ..
                           }| {
        // While positions are being found, Python's rules report for themselves.
        let progress = progress.filter(|_| !is_finding);
        let is_an_end = !is_finding && (std::mem::take(&mut is_first) || done == total);
        let report = |py: Python<'_>| match progress {
            Some(progress) => progress.call1(py, (done, total)).map(drop),
            None => Ok(()),
        };
        if let Err(exception) = watch.look(is_an_end && progress.is_some(), report) {
            raised = Some(exception);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    raised.map_or_else(|| result.map_err(Raise::raise), Err)
}
