//! One product across threads, by rows (method I) and by slices (method II), on 64-bit words.
//!
//! The threads are running before the clock starts, and spin while they wait.

use std::hint::spin_loop;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use lanecurve::internals::arith::modular::Odd;
use lanecurve::internals::word::carry::mul_add;
use num_bigint::BigUint;

use crate::words;

/// How many words of a row go to the next thread at a time.
const RUN: usize = 64;

struct Inputs {
    x: Vec<u64>,
    y: Vec<u64>,
    m: Vec<u64>,
    negated_inverse: u64,
}

impl Inputs {
    fn multiple(&self, lowest: u64, row: usize) -> u64 {
        mul_add(self.x[0], self.y[row], lowest, 0).0.wrapping_mul(self.negated_inverse)
    }

    /// Word `j` of `z + x y[row] + m multiple`, with a carry for each product.
    #[inline(always)]
    fn word(&self, z: u64, j: usize, [y, multiple]: [u64; 2], carries: &mut [u64; 2]) -> u64 {
        let mut sum;
        (sum, carries[0]) = mul_add(self.x[j], y, z, carries[0]);
        (sum, carries[1]) = mul_add(self.m[j], multiple, sum, carries[1]);
        sum
    }
}

/// On a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Signal {
    count: AtomicUsize,
    word: AtomicU64,
}

impl Signal {
    fn send(&self, count: usize, word: u64) {
        self.word.store(word, Relaxed);
        self.count.store(count, Release);
    }

    fn wait(&self, count: usize) -> u64 {
        while self.count.load(Acquire) < count {
            spin_loop();
        }
        self.word.load(Relaxed)
    }
}

fn defaults<T: Default>(count: usize) -> Vec<T> {
    (0..count).map(|_| T::default()).collect()
}

/// The time from when all threads are running until all are done, and what each returned.
fn together<R: Send>(threads: usize, work: impl Fn(usize) -> R + Sync) -> (Duration, Vec<R>) {
    let arrived = Signal::default();
    let meet = |times: usize| {
        arrived.count.fetch_add(1, Release);
        arrived.wait(times * threads);
        Instant::now()
    };
    let timed = |index: usize| -> (Duration, R) {
        let (start, result) = (meet(1), work(index));
        (meet(2) - start, result)
    };
    thread::scope(|scope| {
        let handles: Vec<_> = (0..threads).map(|index| scope.spawn(move || timed(index))).collect();
        let (times, results): (Vec<Duration>, Vec<R>) =
            handles.into_iter().map(|handle| handle.join().expect("it does not panic")).unzip();
        (times.into_iter().max().unwrap_or_default(), results)
    })
}

fn integer(words: impl IntoIterator<Item = u64>) -> BigUint {
    BigUint::from_bytes_le(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>())
}

/// Method I: each thread does whole rows, close behind the thread with the row before.
fn by_rows(inputs: &Inputs, threads: usize) -> (Duration, BigUint) {
    let size = inputs.m.len();
    // Word j of the sum is at j + 1, so that a row can write its dropped word somewhere.
    let z: Vec<AtomicU64> = defaults(size + 2);
    // How many words each row has written, the dropped one included.
    let written: Vec<Signal> = defaults(size + 1);
    written[0].send(usize::MAX, 0);
    let (time, _) = together(threads, |first| {
        for row in (first..size).step_by(threads) {
            written[row].wait(2);
            let factors = [inputs.y[row], inputs.multiple(z[1].load(Relaxed), row)];
            let mut carries = [0; 2];
            for start in (0..size).step_by(RUN) {
                let end = size.min(start + RUN);
                written[row].wait(end + 1);
                for j in start..end {
                    z[j].store(
                        inputs.word(z[j + 1].load(Relaxed), j, factors, &mut carries),
                        Relaxed,
                    );
                }
                written[row + 1].send(end, 0);
            }
            written[row].wait(size + 2);
            let (low, high) = mul_add(z[size + 1].load(Relaxed), 1, carries[0], carries[1]);
            z[size].store(low, Relaxed);
            z[size + 1].store(high, Relaxed);
            written[row + 1].send(size + 2, 0);
        }
    });
    (time, integer(z[1..].iter().map(|word| word.load(Relaxed))))
}

/// Method II: each thread keeps a slice, and passes its lowest word down after each row.
fn by_slices(inputs: &Inputs, threads: usize) -> (Duration, BigUint) {
    let (size, length) = (inputs.m.len(), inputs.m.len() / threads);
    // For each row: the multiple, then the word that leaves each slice but the lowest.
    let signals: Vec<Signal> = defaults(size * threads);
    let (time, slices) = together(threads, |slice| {
        let (mut z, start) = (vec![0; length + 1], slice * length);
        for (row, signals) in signals.chunks(threads).enumerate() {
            if slice == 0 {
                signals[0].send(1, inputs.multiple(z[0], row));
            }
            let (factors, mut carries) = ([inputs.y[row], signals[0].wait(1)], [0; 2]);
            let dropped = inputs.word(z[0], start, factors, &mut carries);
            if slice > 0 {
                signals[slice].send(1, dropped);
            }
            for j in 1..length {
                z[j - 1] = inputs.word(z[j], start + j, factors, &mut carries);
            }
            let from_above = signals.get(slice + 1).map_or(0, |signal| signal.wait(1));
            let top: u128 =
                [z[length], carries[0], carries[1], from_above].map(u128::from).iter().sum();
            (z[length - 1], z[length]) = (top as u64, (top >> 64) as u64);
        }
        z
    });
    let placed = |(index, z): (usize, Vec<u64>)| integer(z) << (64 * length * index);
    (time, slices.into_iter().enumerate().map(placed).sum())
}

pub fn run() {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    println!("Microseconds for one product across threads.\n");
    println!("| Bits | Threads | I: rows | II: slices |\n|--:|--:|--:|--:|");
    for bits in [2048, 8192, 32_768, 131_072, 524_288] {
        let [m, x, y] = [1, 100_000, 200_000].map(|seed| words(bits / 64, seed));
        let modulus = integer(m.clone());
        let expected = integer(x.clone()) * integer(y.clone()) % &modulus;
        let inputs =
            Inputs { negated_inverse: Odd::new(&m[0].to_be_bytes()).negated_inverse, x, y, m };
        for threads in [1, 2, 4, 8].into_iter().filter(|threads| *threads <= cores) {
            let [first, second] = [by_rows, by_slices].map(|method| -> f64 {
                let runs = (0..(1 << 19) / bits + 1).map(|_| method(&inputs, threads));
                let (time, product) = runs.min().expect("there is a run");
                assert!((product << bits) % &modulus == expected, "the product is wrong");
                1e6 * time.as_secs_f64()
            });
            println!("| {bits} | {threads} | {first:.1} | {second:.1} |");
        }
    }
}
