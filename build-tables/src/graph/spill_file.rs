//! The file of the pages that have left memory.
//!
//! It is a row of *frames*, each with room for one page. A frame is used again as soon as its page
//! has been read, unless the last checkpoint has *pinned* it.

use std::fs::File;
use std::io;
use std::sync::{Mutex, OnceLock};

use retrotab::internal::chunk::checksum;

use crate::BuildError;
use crate::output::Spill;

/// Where a page lies.
#[derive(Clone, Copy)]
pub struct Frame {
    pub number: u64,
    pub words: usize,
    pub checksum: u64,
}

pub struct SpillFile {
    pub place: Spill,
    pub page_words: usize,
    /// It is opened when it is first needed.
    file: OnceLock<File>,
    frames: Mutex<Frames>,
}

#[derive(Default)]
struct Frames {
    count: u64,
    free: Vec<u64>,
    /// It ends with the last pinned frame.
    is_pinned: Vec<bool>,
    /// The pinned frames that only the checkpoint still needs.
    free_once_unpinned: Vec<u64>,
}

impl SpillFile {
    pub fn new(place: Spill, page_words: usize) -> SpillFile {
        SpillFile {
            place,
            page_words,
            file: OnceLock::new(),
            frames: Mutex::default(),
        }
    }

    fn file(&self) -> Result<&File, BuildError> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let _one_at_a_time = self.frames.lock().unwrap();
        let opened = self.place.open_pages()?;
        Ok(self.file.get_or_init(|| opened))
    }

    /// The file's signature takes the place of one frame.
    fn offset(&self, number: u64) -> u64 {
        (number + 1) * 8 * self.page_words as u64
    }

    pub fn write(&self, words: &[u64]) -> Result<Frame, BuildError> {
        let (file, bytes) = (self.file()?, bytemuck::cast_slice(words));
        let number = self.frames.lock().unwrap().take();
        write_at(file, bytes, self.offset(number)).map_err(|error| self.place.failed(error))?;
        Ok(Frame {
            number,
            words: words.len(),
            checksum: checksum(bytes),
        })
    }

    pub fn read<'b>(
        &self,
        frame: Frame,
        buffer: &'b mut Vec<u64>,
    ) -> Result<&'b [u64], BuildError> {
        buffer.resize(buffer.len().max(frame.words), 0);
        let words = &mut buffer[..frame.words];
        let bytes = bytemuck::cast_slice_mut(words);
        match read_at(self.file()?, bytes, self.offset(frame.number)) {
            Ok(()) if checksum(bytes) == frame.checksum => Ok(words),
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                Err(self.place.failed(error))
            }
            _ => Err(BuildError::WorkChanged),
        }
    }

    pub fn free(&self, frame: Frame) {
        let mut frames = self.frames.lock().unwrap();
        match frames.is_pinned.get(frame.number as usize) {
            Some(true) => frames.free_once_unpinned.push(frame.number),
            _ => frames.free.push(frame.number),
        }
    }

    pub fn sync(&self) -> Result<(), BuildError> {
        self.place.sync(self.file()?)
    }

    /// Drops every page, and the checkpoint.
    pub fn discard(&self) {
        *self.frames.lock().unwrap() = Frames::default();
        if let Some(file) = self.file.get() {
            self.place.remove();
            let _ = file.set_len(0);
        }
    }

    /// Keeps these frames as they are until the next call, and lets the earlier ones go.
    pub fn pin(&self, pinned: impl Iterator<Item = Frame>) {
        let frames = &mut *self.frames.lock().unwrap();
        frames.free.append(&mut frames.free_once_unpinned);
        frames.is_pinned.clear();
        for number in pinned.map(|frame| frame.number as usize) {
            let len = frames.is_pinned.len().max(number + 1);
            frames.is_pinned.resize(len, false);
            frames.is_pinned[number] = true;
        }
        // In a file that an earlier build left, the frames between the pinned ones are free.
        let inherited = frames.count..frames.is_pinned.len() as u64;
        frames.count = frames.count.max(inherited.end);
        (frames.free).extend(inherited.filter(|&number| !frames.is_pinned[number as usize]));
    }
}

impl Frames {
    /// The latest one to be freed is the likeliest to be in the system's cache.
    fn take(&mut self) -> u64 {
        self.free.pop().unwrap_or_else(|| {
            self.count += 1;
            self.count - 1
        })
    }
}

impl Drop for SpillFile {
    /// Gives back all the disk that the next build does not need.
    fn drop(&mut self) {
        let pinned = self.frames.get_mut().map_or(0, |it| it.is_pinned.len());
        match self.file.take() {
            Some(file) if pinned > 0 => drop(file.set_len(self.offset(pinned as u64))),
            Some(_) => self.place.remove(),
            None => {}
        }
    }
}

#[cfg(unix)]
fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Elsewhere threads take turns to move the file's cursor.
#[cfg(not(unix))]
static CURSOR: Mutex<()> = Mutex::new(());

#[cfg(not(unix))]
fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    let _turn = CURSOR.lock().unwrap();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Write::write_all(&mut file, bytes)
}

#[cfg(not(unix))]
fn read_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let _turn = CURSOR.lock().unwrap();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, bytes)
}
