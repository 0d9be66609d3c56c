//! Prints the speed of the integrity check on one core, for a cached file of 1 GiB, beside BLAKE3's.

#[allow(dead_code, reason = "these calls are too long for bursts")]
#[path = "../timing.rs"]
mod timing;

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufReader, Read};
use std::num::NonZero;
use std::path::Path;
use std::time::Instant;

use lanecurve::modular::Backend;
use lanecurve_integrity::{Verdict, check, tag};
use tempfile::NamedTempFile;

const BYTES: u64 = 1 << 30;
const ROUNDS: usize = 9;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The clock is measured before and after, and the faster counts. That also pins the thread, and
/// so those that it starts.
fn cycles_a_byte(work: &dyn Fn() -> Outcome) -> Outcome<f64> {
    let cycle = || timing::measure(&mut [timing::clock_cycle()], 5)[0].minimum;
    let (before, start) = (cycle(), Instant::now());
    work()?;
    Ok(start.elapsed().as_secs_f64() / before.min(cycle()) / BYTES as f64)
}

/// In pieces that stay in the second-level cache, as the check's do.
fn read(file: &Path, mut out: impl io::Write) -> Outcome {
    let mut reader = BufReader::with_capacity(512 << 10, File::open(file)?);
    assert_eq!(io::copy(&mut reader, &mut out)?, BYTES);
    black_box(out);
    Ok(())
}

fn main() -> Outcome {
    let (file, tags) = (NamedTempFile::new()?, NamedTempFile::new()?);
    io::copy(&mut blake3::Hasher::new().finalize_xof().take(BYTES), &mut file.as_file())?;
    file.as_file().sync_all()?;
    let (file, quiet) = (file.path(), &|_, _| ());

    let tagging = cycles_a_byte(&|| Ok(tag(file, tags.as_file(), quiet)?))?;
    assert_eq!(std::thread::available_parallelism()?.get(), 1, "it could not pin to one core");
    println!("tag on {}: {tagging:.1} cycles a byte", Backend::active().name());

    let checking = || -> Outcome {
        assert_eq!(check(file, tags.path(), NonZero::<usize>::MIN, quiet)?, Verdict::Intact);
        Ok(())
    };
    let candidates: [(&str, &dyn Fn() -> Outcome); 3] = [
        ("check", &checking),
        ("BLAKE3", &|| read(file, blake3::Hasher::new())),
        ("reading alone", &|| read(file, io::sink())),
    ];
    let mut samples = [[0.0; ROUNDS]; 3];
    for round in 0..ROUNDS {
        for ((_, work), samples) in candidates.iter().zip(&mut samples) {
            samples[round] = cycles_a_byte(work)?;
        }
    }
    for ((name, _), mut samples) in candidates.into_iter().zip(samples) {
        samples.sort_by(f64::total_cmp);
        println!("{name}: {:.2} cycles a byte (median {:.2})", samples[0], samples[ROUNDS / 2]);
    }
    Ok(())
}
