//! What the system says about free memory, free disk and the running program. An amount is `None`
//! where there is no limit or the system does not say. A build then goes on until an allocation or a
//! write fails.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod system;

use crate::BuildError;
#[cfg(feature = "files")]
pub(crate) use system::available_disk;
#[cfg(all(feature = "files", target_os = "linux"))]
pub(crate) use system::is_mount_point;
pub(crate) use system::program_file;

/// Asking the system takes about as long as a build that needs this much.
const WORTH_ASKING: u64 = 1 << 20;
/// A thread's stack, and the heap that glibc sets aside for it.
const ADDRESS_SPACE_A_THREAD: u64 = (4 + 64) << 20;
/// Address space that growing lists and the allocator take, and never touch.
const ALLOCATOR_SLACK: u64 = 4 << 20;
/// The most that a build may touch between two looks at the memory.
const HEADROOM: u64 = 64 << 20;

/// What the process can still take within the machine, its container and its own limits.
pub fn available_memory() -> Option<u64> {
    let limits = [system::physical_memory(), system::address_space()];
    limits.into_iter().flatten().min()
}

pub(crate) fn check_memory(needed: u64) -> Result<(), BuildError> {
    check(needed, available_memory)
}

/// Past `ulimit -v` even the smallest allocation aborts the process, so a build is refused here for
/// what it is likely to need, and not only for what it is certain to need.
pub(crate) fn check_address_space(likely: u64) -> Result<(), BuildError> {
    check(likely, || {
        Some(system::address_space()?.saturating_sub(ALLOCATOR_SLACK))
    })
}

/// Checks that a table which is `held` in memory can go on growing.
pub(crate) fn check_growth(held: u64) -> Result<(), BuildError> {
    let room = || Some(held + system::physical_memory()?);
    check(held + held.min(HEADROOM), room)
}

fn check(needed: u64, available: impl FnOnce() -> Option<u64>) -> Result<(), BuildError> {
    match available_for(needed, available) {
        available if available < needed => Err(BuildError::NotEnoughMemory { needed, available }),
        _ => Ok(()),
    }
}

/// The available amount, or no limit if `needed` is too small to be worth asking the system.
fn available_for(needed: u64, available: impl FnOnce() -> Option<u64>) -> u64 {
    let answer = (needed >= WORTH_ASKING).then(available).flatten();
    answer.unwrap_or(u64::MAX)
}

/// Halves the number of threads until the job fits, or one is left. `memory` gives the bytes that the
/// job takes on a number of threads.
pub(crate) fn threads_that_fit(wanted: usize, memory: impl Fn(usize) -> u64) -> usize {
    if wanted == 1 {
        return 1;
    }
    let physical = available_for(memory(wanted), system::physical_memory);
    let address_space = system::address_space().unwrap_or(u64::MAX);
    let fits = |&threads: &usize| {
        let reserved = threads as u64 * ADDRESS_SPACE_A_THREAD;
        memory(threads) <= physical.min(address_space.saturating_sub(reserved))
            && reserved <= address_space
    };
    let mut halves = (0..wanted.ilog2()).map(|halvings| wanted >> halvings);
    halves.find(fits).unwrap_or(1)
}
