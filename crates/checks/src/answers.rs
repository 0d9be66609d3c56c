//! Known answers, on whatever backends the CPU is offered.

use anyhow::{Result, ensure};
use lanecurve::kummer::hazmat::{self, Unchecked};
use lanecurve::{kummer, x25519};

use crate::backends::Chosen;

const X25519: &str = include_str!("../../../tests/vectors/x25519.txt");
const KUMMER: &str = include_str!("../../../tests/vectors/kummer.txt");

/// How many of a file's vectors to use. The library's own tests use them all.
const SAMPLE: usize = 27;

pub fn check(chosen: &Chosen) -> Result<()> {
    let [scalars, points, answers] = columns(X25519);
    let (scalars, points, answers) = (decode(&scalars)?, decode(&points)?, decode(&answers)?);
    ensure!(x25519::x25519(scalars[0], points[0]) == answers[0], "X25519 is wrong by default");
    let bases = scalars.iter().map(|k| x25519::x25519(*k, x25519::X25519_BASEPOINT_BYTES));
    let bases: Vec<_> = bases.collect();
    for &backend in &chosen.x25519 {
        let (mut batch, mut public) = (vec![[0; 32]; SAMPLE], vec![[0; 32]; SAMPLE]);
        backend.x25519_batch(&scalars, &points, &mut batch)?;
        backend.x25519_base_batch(&scalars, &mut public)?;
        let single = backend.x25519(scalars[0], points[0]);
        let key = backend.public_key(&x25519::StaticSecret::from(scalars[0])).to_bytes();
        let right = batch == answers && single == answers[0] && public == bases && key == bases[0];
        ensure!(right, "X25519 is wrong on {}", backend.name());
    }

    let [scalars, points, answers] = columns(KUMMER);
    let (scalars, points, answers) = (decode(&scalars)?, decode(&points)?, decode(&answers)?);
    ensure!(hazmat::scalar_mult(scalars[0], points[0]) == answers[0], "Kummer is wrong by default");
    for &backend in &chosen.kummer {
        let mut batch = vec![[0; 48]; SAMPLE];
        Unchecked::new(backend).scalar_mult_batch(&scalars, &points, &mut batch)?;
        let single = Unchecked::new(backend).scalar_mult(scalars[0], points[0]);
        ensure!(batch == answers && single == answers[0], "Kummer is wrong on {}", backend.name());
    }

    let (x25519, kummer) = (x25519::Backend::active().name(), kummer::Backend::active().name());
    println!("right answers; the defaults are {x25519} for X25519 and {kummer} for Kummer");
    Ok(())
}

/// The three columns of lines taken evenly from a file of vectors.
fn columns(file: &str) -> [Vec<&str>; 3] {
    let lines: Vec<_> = file.lines().filter(|l| !l.is_empty() && !l.starts_with('#')).collect();
    let sample = || (0..SAMPLE).map(|index| lines[index * lines.len() / SAMPLE]);
    [0, 1, 2].map(|column| sample().filter_map(|line| line.split(' ').nth(column)).collect())
}

fn decode<const N: usize>(column: &[&str]) -> Result<Vec<[u8; N]>> {
    let mut values = vec![[0; N]; column.len()];
    for (text, value) in column.iter().zip(&mut values) {
        hex::decode_to_slice(text, value)?;
    }
    Ok(values)
}
