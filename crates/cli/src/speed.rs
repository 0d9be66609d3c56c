//! `lanecurve speed`: every operation on every backend, timed in interleaved bursts.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use lanecurve::kummer::{self, hazmat::Unchecked};
use lanecurve::{Error, x25519};

const BATCH: usize = 64;
const BURST: Duration = Duration::from_micros(500);
const TOTAL: Duration = Duration::from_secs(2);

/// Takes the scalars, and returns how many results it computed.
type Call = Box<dyn FnMut(&[[u8; 32]]) -> usize>;

struct Row {
    operation: String,
    backend: &'static str,
    call: Call,
    /// Seconds a result, one entry a burst.
    samples: Vec<f64>,
}

/// Adds rows for one multiplication and for a batch.
fn add<const N: usize>(
    rows: &mut Vec<Row>,
    operation: &str,
    backend: &'static str,
    point: [u8; N],
    multiply: impl Fn(&[[u8; 32]], &[[u8; N]], &mut [[u8; N]]) -> Result<(), Error> + Copy + 'static,
) {
    for (count, suffix) in [(1, String::new()), (BATCH, format!(", batch of {BATCH}"))] {
        let (points, mut out) = (vec![point; count], vec![[0; N]; count]);
        let call = move |scalars: &[[u8; 32]]| -> usize {
            multiply(&scalars[..count], &points, black_box(&mut out)).expect("equal lengths");
            count
        };
        let operation = format!("{operation}{suffix}");
        rows.push(Row { operation, backend, call: Box::new(call), samples: Vec::new() });
    }
}

fn rows() -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for backend in x25519::Backend::available() {
        let (name, base) = (backend.name(), x25519::X25519_BASEPOINT_BYTES);
        add(&mut rows, "X25519", name, base, move |k, u, out| backend.x25519_batch(k, u, out));
        add(&mut rows, "X25519 public key", name, base, move |k, _, out| {
            backend.x25519_base_batch(k, out)
        });
    }
    for backend in kummer::Backend::available() {
        let (raw, base) = (Unchecked::new(backend), kummer::KUMMER_BASEPOINT_BYTES);
        add(&mut rows, "Kummer", backend.name(), base, move |k, u, out| {
            raw.scalar_mult_batch(k, u, out)
        });
    }
    // The sort is stable, so the default backend stays first.
    rows.sort_by_key(|row| {
        (row.operation.starts_with('K'), row.operation.contains("key"), row.operation.len())
    });
    rows
}

pub fn run() -> Result<()> {
    if cfg!(debug_assertions) {
        writeln!(io::stderr(), "lanecurve: this is a debug build; use --release for real figures")?;
    }
    let mut rows = rows();
    let mut scalars: [[u8; 32]; BATCH] = std::array::from_fn(|index| [index as u8; 32]);
    let start = Instant::now();
    while start.elapsed() < TOTAL {
        for row in &mut rows {
            let (burst, mut results) = (Instant::now(), 0);
            while results == 0 || burst.elapsed() < BURST {
                scalars[0][1] = scalars[0][1].wrapping_add(1);
                results += (row.call)(&scalars);
            }
            row.samples.push(burst.elapsed().as_secs_f64() / results as f64);
        }
    }

    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{:<32}{:<12}{:>11}{:>12}{:>12}",
        "operation", "backend", "minimum µs", "median µs", "per second"
    )?;
    for Row { operation, backend, mut samples, .. } in rows {
        samples.sort_by(f64::total_cmp);
        let (minimum, median) = (samples[0] * 1e6, samples[samples.len() / 2] * 1e6);
        writeln!(
            out,
            "{operation:<32}{backend:<12}{minimum:>11.2}{median:>12.2}{:>12.0}",
            1e6 / median
        )?;
    }
    Ok(())
}
