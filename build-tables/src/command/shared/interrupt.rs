//! Ctrl-C, for a subcommand that has something to do before it ends.
//!
//! A shell stops its loop or script only if the command died of the signal, so once that is done
//! the signal is [passed on](pass_on). Elsewhere than on Unix, Ctrl-C ends the process at once.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// When the first signal came, in milliseconds since 1970, or 0.
static CAUGHT_AT: AtomicU64 = AtomicU64::new(0);

pub fn is_caught() -> bool {
    CAUGHT_AT.load(Relaxed) != 0
}

#[cfg(unix)]
pub use unix::{catch, pass_on};

#[cfg(not(unix))]
pub fn catch() {}

#[cfg(not(unix))]
pub fn pass_on() {}

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use std::time::UNIX_EPOCH;

    use libc::{SIG_DFL, SIG_IGN, SIGINT};

    use super::{CAUGHT_AT, Relaxed, is_caught};

    /// A signal so many milliseconds after the first is a second Ctrl-C, and does not wait. One
    /// that comes sooner is an echo: `timeout`, for one, signals the process and then its group.
    const ECHO: u64 = 500;

    /// From now on Ctrl-C is noted, and ends standard input. If it was ignored, as in a script's
    /// background job, it stays so.
    pub fn catch() {
        // SAFETY: all zeros is a valid `sigaction`, and the handler has the type that is expected.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGINT, std::ptr::null(), &mut action);
            if action.sa_sigaction != SIG_IGN {
                action.sa_sigaction = note as *const () as libc::sighandler_t;
                action.sa_flags = libc::SA_RESTART;
                libc::sigaction(SIGINT, &action, std::ptr::null_mut());
            }
        }
    }

    extern "C" fn note(_: libc::c_int) {
        let now = UNIX_EPOCH.elapsed().map_or(1, |it| it.as_millis() as u64);
        match CAUGHT_AT.compare_exchange(0, now, Relaxed, Relaxed) {
            // A read that was waiting starts again, on the empty file. With a flag alone, a signal
            // just before the read would be missed.
            // SAFETY: a signal handler may make these calls, and standard input stays open.
            Ok(_) => unsafe {
                let empty = libc::open(c"/dev/null".as_ptr(), libc::O_RDONLY);
                libc::dup2(empty, libc::STDIN_FILENO);
            },
            Err(first) if now.abs_diff(first) >= ECHO => die(),
            Err(_) => {}
        }
    }

    /// Dies of the signal, if one was caught.
    pub fn pass_on() {
        if is_caught() {
            die();
            // The first process of a container outlives that.
            std::process::exit(128 + SIGINT);
        }
    }

    fn die() {
        // SAFETY: any code may make these calls, a signal handler too.
        unsafe {
            libc::signal(SIGINT, SIG_DFL);
            libc::raise(SIGINT);
        }
    }
}
