//! `lanecurve integrity`.

use std::fs;
use std::io::{self, Seek};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lanecurve_integrity::{Error, Progress, Verdict};

use crate::files::{STDIN, name, print};

/// Each damaged segment takes several checks to find.
const MOST_NAMED: NonZero<usize> = NonZero::new(16).unwrap();

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the tags of a file
    Tag {
        file: PathBuf,
        /// The new tag file
        #[arg(long, value_name = "TAGS")]
        out: PathBuf,
        /// Replace it if it exists
        #[arg(long)]
        force: bool,
    },
    /// Succeed only if a file is what was tagged, and otherwise print its damaged bytes
    ///
    /// Trust the tags only as you would a checksum file. Whoever made them can make another file
    /// that passes.
    Check {
        file: PathBuf,
        tags: PathBuf,
        /// Name every damaged segment, and not only the first 16, which can take minutes
        #[arg(long)]
        all: bool,
    },
}

pub fn run(command: Command) -> Result<()> {
    let (Command::Tag { file, out: tags, .. } | Command::Check { file, tags, .. }) = &command;
    ensure!(
        [file, tags].into_iter().all(|path| path != Path::new(STDIN)),
        "this command needs regular files, and cannot use - for stdin or stdout"
    );
    match command {
        Command::Tag { file, out, force } => tag(&file, &out, force),
        Command::Check { file, tags, all } => {
            check(&file, &tags, if all { NonZero::<usize>::MAX } else { MOST_NAMED })
        }
    }
}

/// Shows a bar if stderr is a terminal, and names the file that an error is about.
fn watched<T>(
    file: &Path,
    tags: &Path,
    work: impl FnOnce(Progress) -> Result<T, Error>,
) -> Result<T> {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let result = work(&|bytes, total| {
        bar.set_length(total);
        bar.inc(bytes);
    });
    result.map_err(|error| match error {
        Error::Tags(_) | Error::Format(_) => anyhow!("{}: {error}", name(tags)),
        _ => anyhow!("{}: {error}", name(file)),
    })
}

/// The tag file appears whole or not at all.
fn tag(file: &Path, out: &Path, replace: bool) -> Result<()> {
    // A link is followed, as by the shell's `>`.
    let target = fs::canonicalize(out).unwrap_or_else(|_| out.into());
    ensure!(
        !fs::canonicalize(file).is_ok_and(|file| file == target),
        "{}: this is the file to be tagged",
        name(out)
    );
    ensure!(!target.is_symlink(), "{}: this is a link to a file that does not exist", name(out));
    ensure!(
        target.is_file() || !target.exists(),
        "{}: this exists, and is not a regular file",
        name(out)
    );
    ensure!(replace || !target.exists(), "{}: the file exists; --force replaces it", name(out));

    let folder =
        target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let refused = |error: io::Error| {
        anyhow!("{}: cannot create a file in its folder: {}", name(out), error.kind())
    };
    // It has no name while the work lasts, so an interruption leaves nothing behind.
    let mut tags = tempfile::tempfile_in(folder).map_err(refused)?;
    watched(file, out, |progress| lanecurve_integrity::tag(file, &mut tags, progress))?;
    let mut draft = tempfile::Builder::new()
        .make_in(folder, |path| fs::File::create_new(path))
        .map_err(refused)?;
    tags.rewind()
        .and_then(|()| io::copy(&mut tags, draft.as_file_mut()))
        .with_context(|| name(out))?;
    draft.as_file().sync_all().with_context(|| name(out))?;
    let kept = if replace { draft.persist(&target) } else { draft.persist_noclobber(&target) };
    kept.map(drop).map_err(|failure| failure.error).with_context(|| name(out))
}

fn check(file: &Path, tags: &Path, most_named: NonZero<usize>) -> Result<()> {
    match watched(file, tags, |progress| {
        lanecurve_integrity::check(file, tags, most_named, progress)
    })? {
        Verdict::Intact => Ok(()),
        Verdict::OtherLength { tagged, found } => {
            bail!("{}: it has {found} bytes, but had {tagged} when it was tagged", name(file))
        }
        Verdict::Damaged(segments) => {
            let lines = segments.iter().map(|bytes| format!("{}-{}\n", bytes.start, bytes.end - 1));
            // A closed pipe must not turn this into a success.
            _ = print(lines.collect::<String>().as_bytes());
            let count = segments.len();
            let (more, hint) = if count == most_named.get() {
                (" or more", "; --all names them all")
            } else {
                ("", "")
            };
            bail!("{}: it is damaged in {count}{more} of its segments{hint}", name(file))
        }
    }
}
