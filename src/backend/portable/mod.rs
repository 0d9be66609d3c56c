//! The backends that run anywhere, on 64-bit or 32-bit limbs and in either byte order.

mod lanes;

pub use lanes::Mask;

use super::engine::{Entry, Features};
use super::formulas::kummer_layouts::Apart;
use super::formulas::{kummer, montgomery};
use super::kernels::{Encoders, KummerKernels, X25519Kernels, multiplication};
use super::p127::{Field127, PlainMultiplier, Saturated};
use super::p25519::Field25519;
use super::unsaturated::Unsaturated;

pub type Wide25519 = Unsaturated<u64, 255, 5>;
pub type Narrow25519 = Unsaturated<u32, 255, 10>;
pub type Wide127 = Saturated<PlainMultiplier>;
pub type Narrow127 = Unsaturated<u32, 127, 5>;

#[cfg(not(wide_multiplier))]
pub use {Narrow127 as Native127, Narrow25519 as Native25519};
#[cfg(wide_multiplier)]
pub use {Wide127 as Native127, Wide25519 as Native25519};

pub static X25519_64: Entry<X25519Kernels> = x25519::<Wide25519>("portable64");
pub static X25519_32: Entry<X25519Kernels> = x25519::<Narrow25519>("portable32");
pub static KUMMER_64: Entry<KummerKernels> = kummer::<Wide127>("portable64");
pub static KUMMER_32: Entry<KummerKernels> = kummer::<Narrow127>("portable32");

const fn x25519<F: Field25519<Word = u64>>(name: &'static str) -> Entry<X25519Kernels> {
    let kernels = X25519Kernels {
        ladder: multiplication!(Montgomery { single: montgomery::ladders::<F> }),
        #[cfg(feature = "precomputed-tables")]
        comb: multiplication!(Comb { single: super::formulas::comb::combs::<F> }),
        encode: Encoders::montgomery::<F>(),
    };
    Entry { name, needs: Features::NONE, kernels }
}

const fn kummer<F: Field127<Word = u64>>(name: &'static str) -> Entry<KummerKernels> {
    let kernels = KummerKernels {
        ladder: multiplication!(Kummer { single: kummer::ladders::<Apart<F>, F> }),
        encode: Encoders::kummer::<F>(),
    };
    Entry { name, needs: Features::NONE, kernels }
}

#[inline(always)]
pub fn words_from_bytes(bytes: &[u8; 32]) -> [u64; 4] {
    let chunks: &[[u8; 8]] = bytes.as_chunks().0;
    array!(i < 4 => u64::from_le_bytes(chunks[i]))
}

#[inline(always)]
pub fn bytes_from_words(words: &[u64; 4]) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes.copy_from_slice(words.map(u64::to_le_bytes).as_flattened());
    bytes
}
