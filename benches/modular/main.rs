//! Large moduli on every backend, and the two ways to share one product among lanes or threads.
//!
//! `cargo bench --bench modular -- [operations] [lanes] [threads]`

mod lanes;
mod threads;

use std::hint::black_box;
use std::time::{Duration, Instant};

use lanecurve::modular::{Backend, mul_batch, pow_batch};

/// The least time of a call, in cycles. A dependent multiplication takes three on current cores.
fn cycles(mut call: impl FnMut()) -> f64 {
    const CHAIN: u32 = 4096;
    let seconds = |calls: u32, call: &mut dyn FnMut()| -> f64 {
        let start = Instant::now();
        (0..calls).for_each(|_| call());
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    let mut chain = || _ = black_box((0..CHAIN).fold(black_box(3_u64), |x, _| x.wrapping_mul(x)));
    let (start, calls) = (Instant::now(), (5e-5 / seconds(1, &mut call)).ceil() as u32);
    let (mut least, mut cycle) = (f64::MAX, f64::MAX);
    while start.elapsed() < Duration::from_millis(40) || least == f64::MAX {
        least = least.min(seconds(calls, &mut call));
        cycle = cycle.min(seconds(1, &mut chain) / f64::from(3 * CHAIN));
    }
    least / cycle
}

/// Odd, with the top bit set. Another seed gives other words.
fn words(count: usize, seed: u64) -> Vec<u64> {
    let word = |index: u64| (seed + index).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1 << 63 | 1;
    (0..count as u64).map(word).collect()
}

fn operations() {
    println!("Cycles for each result. An exponent is as long as its modulus.\n");
    println!("| Backend | Bits | Product | 8 products | Power | 2 powers | 8 powers |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for backend in Backend::available() {
        for bits in [512, 1024, 1536, 2048, 4096, 8192] {
            let bytes: Vec<u8> =
                words(bits / 64, 1).into_iter().flat_map(u64::to_be_bytes).collect();
            let modulus = backend.modulus(&bytes).expect("it is odd");
            let factors = vec![modulus.reduce(&bytes[1..]); 8];
            let mut values = factors.clone();
            let product = cycles(|| values[0] *= &factors[0]);
            let products = cycles(|| mul_batch(&mut values, &factors).expect("they match")) / 8.0;
            let [one, two, eight] = [1, 2, 8].map(|count| {
                let (values, exponents) = (&mut values[..count], &[&bytes; 8][..count]);
                cycles(|| pow_batch(values, exponents).expect("they match")) / count as f64
            });
            let name = backend.name();
            println!(
                "| {name} | {bits} | {product:.0} | {products:.0} | {one:.0} | {two:.0} | {eight:.0} |"
            );
        }
    }
}

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|name| name != "--bench").collect();
    let parts: [(&str, fn()); 3] =
        [("operations", operations), ("lanes", lanes::run), ("threads", threads::run)];
    for (name, run) in parts {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            run();
            println!();
        }
    }
}
