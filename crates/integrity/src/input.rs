//! A file that several threads read, each through a handle of its own.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use crate::Error;
use crate::sum::ROW_BYTES;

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

/// What differs once a file has been written to or replaced.
#[derive(PartialEq)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
    /// Programs such as `rsync` put the time of modification back, but cannot do so with these.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let facts = open_at(path, 0)?.metadata()?;
        Ok(Self {
            length: facts.len(),
            modified: facts.modified().ok(),
            #[cfg(unix)]
            inode: (facts.ino(), facts.ctime(), facts.ctime_nsec()),
        })
    }
}

/// The file that is tagged or checked.
pub struct Input<'a> {
    path: &'a Path,
    pub length: u64,
    stamp: Stamp,
}

impl<'a> Input<'a> {
    pub fn new(path: &'a Path) -> Result<Self, Error> {
        let stamp = Stamp::of(path).map_err(Error::File)?;
        Ok(Self { path, length: stamp.length, stamp })
    }

    /// Shows `take` these segments, `at_once` at a time. The file's last may be short.
    pub fn read(
        &self,
        size: u64,
        segments: Range<u64>,
        at_once: usize,
        mut take: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let (bytes, most) =
            (segments.start * size..self.length.min(segments.end * size), at_once * size as usize);
        let mut file = open_at(self.path, bytes.start).map_err(Error::File)?;
        // No row may straddle two cache lines.
        let mut space: Vec<u8> = vec![0; most + ROW_BYTES];
        let skipped = space.as_ptr().addr().wrapping_neg() % ROW_BYTES;
        for start in bytes.clone().step_by(most) {
            let buffer = &mut space[skipped..][..(bytes.end - start).min(most as u64) as usize];
            file.read_exact(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::Changed,
                _ => Error::File(error),
            })?;
            take(buffer);
        }
        Ok(())
    }

    pub fn ensure_unchanged(&self) -> Result<(), Error> {
        // Files such as those in /proc hold more than their length says.
        let more = open_at(self.path, self.length).and_then(|mut file| file.read(&mut [0]));
        let is_same = Stamp::of(self.path).map_err(Error::File)? == self.stamp;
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
