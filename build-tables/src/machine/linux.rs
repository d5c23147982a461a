//! The amounts on Linux, which keeps most of them in text files.

use std::fs;
use std::path::{Path, PathBuf};

use super::cgroup;

/// Swap does not count: a build reads all of a level at random.
pub fn physical_memory() -> Option<u64> {
    let machine = number_after("MemAvailable:", &read("/proc/meminfo")).map(|kib| kib << 10);
    let container = cgroup::free_memory(&read("/proc/self/cgroup"), &read("/proc/self/mountinfo"));
    machine.into_iter().chain(container).min()
}

/// What `ulimit -v` and `ulimit -d` leave.
pub fn address_space() -> Option<u64> {
    let limits = read("/proc/self/limits");
    let left = |(limit, usage)| {
        let limit = number_after(limit, &limits)?;
        Some(limit.saturating_sub(number_after(usage, &read("/proc/self/status"))? << 10))
    };
    let kinds = [
        ("Max address space", "VmSize:"),
        ("Max data size", "VmData:"),
    ];
    kinds.into_iter().filter_map(left).min()
}

#[cfg(feature = "files")]
#[allow(unsafe_code)]
pub fn available_disk(folder: &Path) -> Option<u64> {
    const TMPFS_AND_RAMFS: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    let folder = std::ffi::CString::new(folder.as_os_str().as_encoded_bytes()).ok()?;
    let mut space = std::mem::MaybeUninit::uninit();
    // SAFETY: the path ends in a nul, and a call that succeeds fills `space`.
    let space = unsafe {
        (libc::statfs64(folder.as_ptr(), space.as_mut_ptr()) == 0).then(|| space.assume_init())?
    };
    // Some file systems report no size at all.
    let free = (space.f_blocks > 0).then(|| space.f_bavail.saturating_mul(space.f_frsize as u64));
    let is_in_memory = TMPFS_AND_RAMFS.contains(&(space.f_type as u32));
    let memory = is_in_memory.then(physical_memory).flatten();
    free.into_iter().chain(memory).min()
}

#[cfg(feature = "files")]
pub fn is_mount_point(path: &Path) -> bool {
    mounts(&read("/proc/self/mountinfo")).any(|mount| mount.point == path)
}

/// The executable or shared library that this code was loaded from, even if a compiler has since put
/// another at its path. A library that was replaced can no longer be opened.
pub fn program_file() -> Option<fs::File> {
    const EXECUTABLE: &str = "/proc/self/exe";
    let path = own_code_path()?;
    if fs::read_link(EXECUTABLE).is_ok_and(|executable| executable == path) {
        return fs::File::open(EXECUTABLE).ok();
    }
    // Linux adds " (deleted)" to the path of a file that was replaced, so ask again once it is open.
    let library = fs::File::open(&path).ok()?;
    (own_code_path()? == path).then_some(library)
}

fn own_code_path() -> Option<PathBuf> {
    let address = (own_code_path as *const ()).addr();
    read("/proc/self/maps").lines().find_map(|line| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        let [start, end] = [start, end].map(|hex| usize::from_str_radix(hex, 16).ok());
        let path = &line[line.find('/')?..];
        (start?..end?).contains(&address).then(|| path.into())
    })
}

pub(super) struct Mount<'m> {
    /// The folder of the file system that appears at `point`.
    pub root: PathBuf,
    pub point: PathBuf,
    pub kind: &'m str,
}

pub(super) fn mounts(mountinfo: &str) -> impl Iterator<Item = Mount<'_>> {
    mountinfo.lines().filter_map(|line| {
        let (mount, file_system) = line.split_once(" - ")?;
        let mut paths = mount.split(' ').skip(3);
        let mut path = || Some(paths.next()?.replace(r"\040", " ").into());
        Some(Mount {
            root: path()?,
            point: path()?,
            kind: file_system.split(' ').next()?,
        })
    })
}

/// Empty if the file cannot be read.
pub(super) fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The number on the line that starts with `label`.
pub(super) fn number_after(label: &str, text: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}
