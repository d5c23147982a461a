//! The amounts on systems other than Linux.

#[cfg(feature = "files")]
use std::path::Path;

#[cfg(feature = "files")]
pub fn physical_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

#[cfg(not(feature = "files"))]
pub fn physical_memory() -> Option<u64> {
    None
}

pub fn address_space() -> Option<u64> {
    None
}

#[cfg(feature = "files")]
pub fn available_disk(folder: &Path) -> Option<u64> {
    let space = fs4::statvfs(folder).ok()?;
    (space.total_space() > 0).then(|| space.available_space())
}

#[cfg(feature = "files")]
pub fn is_mount_point(_: &Path) -> bool {
    false
}
