//! Refusing a build that the machine has no room for.

use std::path::Path;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::BuildError;

/// Asking the system takes longer than a build that needs less than this.
const WORTH_ASKING: u64 = 16 << 20;

pub(crate) fn check_memory(needed: u64) -> Result<(), BuildError> {
    if needed < WORTH_ASKING {
        return Ok(());
    }
    match available_memory() {
        Some(available) if available < needed => {
            Err(BuildError::NotEnoughMemory { needed, available })
        }
        _ => Ok(()),
    }
}

fn available_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let pid = sysinfo::get_current_pid().ok()?;
    let only_this = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing());
    // Not the container's `free_memory`, which counts the page cache as taken.
    let limits = system
        .process(pid)
        .and_then(sysinfo::Process::cgroup_limits);
    let container = limits.map_or(u64::MAX, |limits| {
        limits.total_memory.saturating_sub(limits.rss)
    });
    Some(system.available_memory().min(container))
}

/// `reusable` bytes are already on the disk, from a build that was stopped.
pub(crate) fn check_disk(folder: &Path, needed: u64, reusable: u64) -> Result<(), BuildError> {
    let free = fs4::available_space(folder).map_err(|error| BuildError::Io {
        path: folder.into(),
        error,
    })?;
    match free.saturating_add(reusable) {
        available if available < needed => Err(BuildError::NotEnoughDisk { needed, available }),
        _ => Ok(()),
    }
}
