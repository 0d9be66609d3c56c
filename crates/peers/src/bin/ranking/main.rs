//! Ranks libraries by geometric means, as the comparison of libraries in the SPEED 2007 record does,
//! over the operations that all of them have: I^3, I^65537 and I^J modulo an odd K.
//!
//! A call goes from a plain integer to a plain integer, in the library's own type. Whatever a
//! library can precompute from K alone, it has.

mod gmp;
mod openssl;
mod rust;
mod score;
#[allow(dead_code, reason = "these candidates need no names")]
#[path = "../../timing.rs"]
mod timing;

use std::hint::black_box;

use timing::Candidate;

const SIZES: [usize; 5] = [768, 1024, 2048, 3072, 4096];
const OPERATIONS: [&str; 3] = ["I^3", "I^65537", "I^J"];
const ROUNDS: usize = 100;

/// Big-endian.
struct Inputs {
    base: Vec<u8>,
    exponent: Vec<u8>,
    modulus: Vec<u8>,
}

/// Computes the power. If asked, it also returns it, big-endian and with any leading zeros.
type Power = Box<dyn FnMut(bool) -> Option<Vec<u8>>>;
type Library = (&'static str, fn(&Inputs) -> Power);

const CONSTANT_TIME: &[Library] = &[
    ("lanecurve", |inputs| rust::lanecurve(inputs, false)),
    ("GMP", |inputs| gmp::power(inputs, true)),
    ("OpenSSL", |inputs| openssl::power(inputs, true)),
    ("crypto-bigint", rust::crypto_bigint),
];

const ANY_TIME: &[Library] = &[
    ("lanecurve", |inputs| rust::lanecurve(inputs, inputs.exponent.len() < 4)),
    ("GMP", |inputs| gmp::power(inputs, false)),
    ("OpenSSL", |inputs| openssl::power(inputs, false)),
    ("crypto-bigint", rust::crypto_bigint),
    ("num-bigint", rust::num_bigint),
];

fn inputs(operation: usize, bits: usize) -> Inputs {
    let mut state: u64 = 0x243f_6a88_85a3_08d3;
    let mut byte = || -> u8 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 32) as u8
    };
    let [mut base, mut random, mut modulus] =
        [(); 3].map(|()| -> Vec<u8> { (0..bits / 8).map(|_| byte()).collect() });
    (base[0], random[0], modulus[0]) = (base[0] >> 1, random[0] | 0x80, modulus[0] | 0x80);
    modulus[bits / 8 - 1] |= 1;
    Inputs { base, exponent: [vec![3], vec![1, 0, 1], random][operation].clone(), modulus }
}

/// The least cycles of each library, after they have all given the same answer.
fn cycles(libraries: &[Library], inputs: &Inputs, rounds: usize) -> Vec<f64> {
    let (mut candidates, mut expected) = (vec![timing::clock_cycle()], None);
    for (name, prepare) in libraries {
        let mut power = prepare(inputs);
        let answer: Vec<u8> =
            power(true).into_iter().flatten().skip_while(|byte| *byte == 0).collect();
        assert_eq!(*expected.get_or_insert_with(|| answer.clone()), answer, "{name} disagrees");
        let call = Box::new(move |_| _ = black_box(power(false)));
        candidates.push(Candidate { results: 1, call, ..timing::clock_cycle() });
    }
    let timings = timing::measure(&mut candidates, rounds);
    timings[1..].iter().map(|timing| timing.minimum / timings[0].minimum).collect()
}

fn rank(title: &str, libraries: &[Library], rounds: usize) {
    let names: Vec<&str> = libraries.iter().map(|(name, _)| *name).collect();
    println!("## {title}\n\n| Cycles, and ranks | {} |", names.join(" | "));
    println!("|---|{}", "--:|".repeat(names.len()));
    let print = |label: &str, cells: &[f64], digits: usize| {
        let cells: Vec<String> = cells.iter().map(|cell| format!("{cell:.digits$}")).collect();
        println!("| {label} | {} |", cells.join(" | "));
    };
    let mut ranks: Vec<Vec<f64>> = Vec::new();
    for (index, operation) in OPERATIONS.into_iter().enumerate() {
        let rows = SIZES.map(|bits| cycles(libraries, &inputs(index, bits), rounds));
        SIZES
            .iter()
            .zip(&rows)
            .for_each(|(bits, row)| print(&format!("{operation}, {bits} bits"), row, 0));
        ranks.push(score::ranks(&rows));
        print(&format!("**{operation}**"), &ranks[index], 2);
    }
    print("**Score**", &score::geometric_means(&ranks), 2);
    println!();
}

fn main() -> Result<(), std::num::ParseIntError> {
    let rounds = std::env::args().nth(1).map_or(Ok(ROUNDS), |rounds| rounds.parse())?.max(1);
    rank("Constant-time code", CONSTANT_TIME, rounds);
    rank("Variable time allowed", ANY_TIME, rounds);
    Ok(())
}
