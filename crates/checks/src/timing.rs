//! A timing test in the manner of dudect: time a call on a fixed secret and on random ones, in
//! random order, and ask with Welch's t-test whether the two means differ.

use std::arch::x86_64::{_mm_lfence, _rdtsc};
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::case::{Case, Generator, Output, Secrets};
use crate::controls;

/// Chance alone does not reach this, even as the largest of thousands of tests.
const LEAK: f64 = 10.0;
/// Fewer samples than this say nothing, whatever the time allowed.
const MIN_SAMPLES: usize = 1000;

pub fn check(cases: &[Case], each: Duration) -> Result<()> {
    let control = controls::secret_branch();
    let t = largest_t(&mut measure(&control, each));
    ensure!(t > LEAK, "missed the control (|t| = {t:.1}): the machine is too noisy");
    println!("control caught: {} (|t| = {t:.1})", control.name);

    let mut failures = 0;
    for case in cases {
        let mut samples = measure(case, each);
        let t = largest_t(&mut samples);
        let verdict = if t < LEAK { "ok" } else { "FAILED" };
        println!("{case:<66} {:>8} samples  |t| = {t:>5.1}  {verdict}", samples.len());
        failures += usize::from(verdict != "ok");
    }
    ensure!(failures == 0, "the time of {failures} of {} cases depends on the secret", cases.len());
    Ok(())
}

struct Sample {
    ticks: u64,
    fixed: bool,
}

fn measure(case: &Case, duration: Duration) -> Vec<Sample> {
    let (start, mut generator, mut samples) = (Instant::now(), Generator::default(), Vec::new());
    while start.elapsed() < duration || samples.len() < MIN_SAMPLES {
        // Inputs are made ahead, so that making them leaves no mark on the call that follows.
        let classes = [(); 100].map(|()| generator.word() & 1 == 1);
        let inputs: Vec<_> = classes
            .iter()
            .map(|&fixed| if fixed { Secrets::sparse() } else { Secrets::random(&mut generator) })
            .collect();
        // Brings both classes into the same level of cache.
        let inputs = black_box(inputs.clone());
        for (secrets, fixed) in inputs.iter().zip(classes) {
            let mut output = black_box(Output::EMPTY);
            let before = now();
            (case.call)(secrets, &mut output);
            samples.push(Sample { ticks: now().wrapping_sub(before), fixed });
        }
    }
    samples
}

fn now() -> u64 {
    // SAFETY: every x86-64 CPU has both instructions, and neither touches memory.
    unsafe {
        _mm_lfence();
        let ticks = _rdtsc();
        _mm_lfence();
        ticks
    }
}

/// Interrupts give timings a long tail that hides small differences, so the test is repeated with
/// more and more of the slowest samples left out.
fn largest_t(samples: &mut [Sample]) -> f64 {
    samples.sort_by_key(|sample| sample.ticks);
    [100, 99, 90, 75, 50]
        .map(|percent| welch_t(&samples[..samples.len() * percent / 100]).abs())
        .into_iter()
        .fold(0.0, f64::max)
}

fn welch_t(samples: &[Sample]) -> f64 {
    let [(mean_a, error_a), (mean_b, error_b)] = [true, false].map(|class| {
        let ticks = || samples.iter().filter(|s| s.fixed == class).map(|s| s.ticks as f64);
        let count = ticks().count() as f64;
        let mean = ticks().sum::<f64>() / count;
        let variance = ticks().map(|t| (t - mean).powi(2)).sum::<f64>() / (count - 1.0);
        (mean, variance / count)
    });
    (mean_a - mean_b) / (error_a + error_b).sqrt()
}

#[test]
fn welch_t_matches_a_worked_example() {
    // Means 2 and 6, variances 1 and 4, three samples each.
    let samples = [(1, true), (2, true), (3, true), (4, false), (6, false), (8, false)];
    let t = welch_t(&samples.map(|(ticks, fixed)| Sample { ticks, fixed }));
    assert!((t + 4.0 / (5.0f64 / 3.0).sqrt()).abs() < 1e-12);
}
