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

/// The executable, if this code is part of it and it has not been replaced since the process began.
#[cfg(all(feature = "files", any(target_os = "macos", windows)))]
pub fn program_file() -> Option<std::fs::File> {
    let file = std::fs::File::open(std::env::current_exe().ok()?).ok()?;
    let written = file.metadata().ok()?.modified().ok()?;
    let (own, mut system) = (
        sysinfo::get_current_pid().ok()?,
        sysinfo::System::new().ok()?,
    );
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    // The start is known only to the second, and `cargo run` starts a program as soon as it is made.
    let started = std::time::Duration::from_secs(system.process(own)?.start_time() + 1);
    (written < std::time::UNIX_EPOCH + started && is_in_executable()).then_some(file)
}

#[cfg(not(all(feature = "files", any(target_os = "macos", windows))))]
pub fn program_file() -> Option<std::fs::File> {
    None
}

#[cfg(all(feature = "files", target_os = "macos"))]
#[allow(unsafe_code)]
fn is_in_executable() -> bool {
    const MH_EXECUTE: u32 = 2;
    let mut image = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: a call that succeeds fills `image`, whose base is a Mach-O header. That header's
    // fourth word is the kind of the file.
    unsafe {
        libc::dladdr(is_in_executable as *const _, image.as_mut_ptr()) != 0
            && *image.assume_init().dli_fbase.cast::<u32>().add(3) == MH_EXECUTE
    }
}

#[cfg(all(feature = "files", windows))]
#[allow(unsafe_code)]
fn is_in_executable() -> bool {
    unsafe extern "system" {
        /// The linker puts this at the start of the module that the code is linked into.
        static __ImageBase: u8;
        fn GetModuleHandleW(name: *const u16) -> *const u8;
    }
    // SAFETY: a null name asks for the executable, whose handle is its address.
    std::ptr::eq(
        unsafe { GetModuleHandleW(std::ptr::null()) },
        &raw const __ImageBase,
    )
}
