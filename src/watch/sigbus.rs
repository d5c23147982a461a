//! Surviving a read of a mapped page that was cut off its file.
//!
//! Such a read raises SIGBUS, and no check beforehand can rule it out, since another process may cut
//! the file in the middle of a batch. So a handler replaces the whole map with zeros and records
//! the change. The read then goes on, and the check after it refuses the answer. Any other SIGBUS
//! goes to the handler that was there before.

#![allow(unsafe_code)]

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ffi::{c_int, c_void};
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
use core::{mem, ptr};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use libc::{SIGBUS, sigaction, siginfo_t};

struct ShieldedMap {
    addresses: Range<usize>,
    has_changed: Arc<AtomicBool>,
}

static MAPS: Mutex<Vec<ShieldedMap>> = Mutex::new(Vec::new());
static EARLIER_ACTION: OnceLock<sigaction> = OnceLock::new();

/// The handler may take this lock, because a thread that holds it reads no map and so cannot fault.
fn maps() -> MutexGuard<'static, Vec<ShieldedMap>> {
    MAPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, a fault in its map does not end the process.
#[derive(Debug)]
pub(crate) struct Shield {
    start: usize,
}

impl Shield {
    /// `map` must be a whole mapping, which outlives the shield.
    pub(super) fn over(map: &[u8], has_changed: &Arc<AtomicBool>) -> Shield {
        EARLIER_ACTION.get_or_init(install_handler);
        let start = map.as_ptr().addr();
        maps().push(ShieldedMap {
            addresses: start..start + map.len(),
            has_changed: has_changed.clone(),
        });
        Shield { start }
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        let mut maps = maps();
        maps.retain(|map| map.addresses.start != self.start);
        // A C program's leak checker would report the empty list.
        maps.shrink_to_fit();
    }
}

/// Returns the action that the handler replaces.
fn install_handler() -> sigaction {
    // SAFETY: all zeros are a valid action, and the handler has the type that `SA_SIGINFO` calls for.
    unsafe {
        let (mut action, mut earlier): (sigaction, sigaction) = mem::zeroed();
        action.sa_sigaction = handle as *const () as libc::sighandler_t;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        sigaction(SIGBUS, &action, &mut earlier);
        earlier
    }
}

unsafe extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid `info`.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr().addr()) };
    // A signal that was sent by `kill` has another code, and no address.
    let is_fault = matches!(code, libc::BUS_ADRALN | libc::BUS_ADRERR | libc::BUS_OBJERR);
    if !(is_fault && replace_with_zeros(address)) {
        // SAFETY: these are the arguments that the system gave.
        unsafe { pass_on(signal, info, context) }
    }
}

/// Returns false if `address` is in no shielded map, or that map cannot be replaced.
fn replace_with_zeros(address: usize) -> bool {
    let maps = maps();
    let Some(map) = maps.iter().find(|map| map.addresses.contains(&address)) else {
        return false;
    };
    map.has_changed.store(true, SeqCst);
    let (start, len) = (map.addresses.start as *mut c_void, map.addresses.len());
    // Only the small marked page is ever written. A large writable map might be refused.
    let access = match len {
        ..=crate::format::header::LEN => libc::PROT_READ | libc::PROT_WRITE,
        _ => libc::PROT_READ,
    };
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
    // SAFETY: the addresses are those of a map of ours, which cannot be unmapped while it is listed.
    unsafe { libc::mmap(start, len, access, flags, -1, 0) == start }
}

/// Does what would have happened without our handler.
///
/// # Safety
///
/// The arguments must be those of a running handler.
unsafe fn pass_on(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    type Plain = unsafe extern "C" fn(c_int);
    type WithInfo = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    // The handler is being installed. A fault comes again as soon as this returns.
    let Some(earlier) = EARLIER_ACTION.get() else {
        return;
    };
    // SAFETY: the earlier action's flags tell its handler's type.
    unsafe {
        match earlier.sa_sigaction {
            libc::SIG_DFL | libc::SIG_IGN => {
                sigaction(signal, earlier, ptr::null_mut());
                libc::raise(signal);
            }
            handler if earlier.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, WithInfo>(handler)(signal, info, context)
            }
            handler => mem::transmute::<usize, Plain>(handler)(signal),
        }
    }
}
