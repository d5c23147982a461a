//! Noticing that a mapped table was changed in place, as `cp` changes it.
//!
//! A write stamps the file before it alters the bytes. So an answer that was worked out before the
//! stamp was last seen unchanged is the old table's, and only such answers are printed.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::time::SystemTime;

use memmap2::{Mmap, MmapOptions};
use retrotab::internal::header;
use retrotab::{Error, TableFile};

const CHANGED: &str = "the file changed while it was in use; \
                       replace a table by renaming another over it, as `mv` does";

#[derive(Default)]
pub struct Watch(OnceLock<Watched>);

struct Watched {
    /// Not the path: renaming another table over that leaves this one whole.
    file: File,
    stamp: Stamp,
    /// The header as it is and as it was, since `cp -p` may put the same time back.
    header: (Mmap, Vec<u8>),
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(metadata: Metadata) -> Stamp {
    (metadata.len(), metadata.modified().ok())
}

impl Watch {
    /// Maps a table and starts to watch it.
    #[allow(unsafe_code)]
    pub fn map(&self, path: &Path) -> Result<TableFile<'static>, Error> {
        #[cfg(unix)]
        exit_at_bus_error(format!("error: {}: {CHANGED}\n", path.display()));
        let stamp = stamp(fs::metadata(path)?);
        // SAFETY: the reader is within bounds whatever the bytes are. If they change, nothing
        // that comes of them is printed, and a page that was cut off ends the process.
        let table = unsafe { TableFile::map(path) }?;
        let file = File::open(path)?;
        // SAFETY: the same; these bytes are only compared.
        let live = unsafe { MmapOptions::new().len(header::LEN).map(&file) }?;
        let header = (live, table.as_bytes()[..header::LEN].to_vec());
        self.0.get_or_init(|| Watched {
            file,
            stamp,
            header,
        });
        Ok(table)
    }

    pub fn check(&self) -> io::Result<()> {
        match self.0.get() {
            Some(it) if stamp(it.file.metadata()?) != it.stamp || *it.header.0 != *it.header.1 => {
                Err(io::Error::other(CHANGED))
            }
            _ => Ok(()),
        }
    }

    /// A writer that fails once the file has changed.
    pub fn guard<W: Write>(&self, out: W) -> Guarded<'_, W> {
        Guarded { watch: self, out }
    }
}

pub struct Guarded<'w, W> {
    watch: &'w Watch,
    out: W,
}

impl<W: Write> Write for Guarded<'_, W> {
    /// All or nothing, so that the output ends with a whole answer.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.check()?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Reading a page that was cut off raises SIGBUS, which would end the process without a word.
#[cfg(unix)]
#[allow(unsafe_code)]
fn exit_at_bus_error(message: String) {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    static MESSAGE: OnceLock<String> = OnceLock::new();
    static TOLD: AtomicBool = AtomicBool::new(false);
    extern "C" fn exit(_: libc::c_int) {
        let message = MESSAGE.get().map_or("", String::as_str);
        // SAFETY: a signal handler may make these calls, and the message lasts for ever.
        unsafe {
            // Several threads may fault at once, and the first speaks for all.
            while TOLD.swap(true, Relaxed) {
                libc::pause();
            }
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(1)
        }
    }
    MESSAGE.get_or_init(|| message);
    // SAFETY: the handler has the type that `signal` expects.
    unsafe { libc::signal(libc::SIGBUS, exit as *const () as libc::sighandler_t) };
}
