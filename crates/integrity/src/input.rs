//! A file that several threads read, each through a handle of its own.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use crate::Error;

/// More would take too much memory.
const MAX_THREADS: usize = 48;

pub fn open_at(path: &Path, offset: u64) -> io::Result<File> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset)).map(|_| file)
}

/// The file that is tagged or checked.
pub struct Input<'a> {
    path: &'a Path,
    pub length: u64,
    modified: Option<SystemTime>,
}

impl<'a> Input<'a> {
    pub fn new(path: &'a Path) -> Result<Self, Error> {
        let facts = open_at(path, 0).and_then(|file| file.metadata()).map_err(Error::File)?;
        Ok(Self { path, length: facts.len(), modified: facts.modified().ok() })
    }

    /// Shows `take` each of these segments. A short last one comes after zeros, so that it is
    /// still the same big-endian number.
    pub fn read(
        &self,
        size: u64,
        segments: Range<u64>,
        mut take: impl FnMut(&[u8], u64),
    ) -> Result<(), Error> {
        let mut file = open_at(self.path, segments.start * size).map_err(Error::File)?;
        let mut buffer = vec![0; size as usize];
        for index in segments {
            let count = size.min(self.length - index * size);
            let (zeros, bytes) = buffer.split_at_mut((size - count) as usize);
            zeros.fill(0);
            file.read_exact(bytes).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::Changed,
                _ => Error::File(error),
            })?;
            take(&buffer, count);
        }
        Ok(())
    }

    pub fn ensure_unchanged(&self) -> Result<(), Error> {
        let now = Self::new(self.path)?;
        // Files such as those in /proc hold more than their length says.
        let more = open_at(self.path, self.length).and_then(|mut file| file.read(&mut [0]));
        let is_same = (now.length, now.modified) == (self.length, self.modified);
        if is_same && more.map_err(Error::File)? == 0 { Ok(()) } else { Err(Error::Changed) }
    }
}

/// Cuts a range into a part for each core, and returns their results in order.
pub fn on_all_cores<T: Send>(
    range: Range<u64>,
    work: impl Fn(Range<u64>) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let (share, work) = ((range.end - range.start).div_ceil(cores as u64).max(1), &work);
    thread::scope(|scope| {
        let spawn = |start: u64| scope.spawn(move || work(start..range.end.min(start + share)));
        let threads: Vec<_> = range.clone().step_by(share as usize).map(spawn).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
