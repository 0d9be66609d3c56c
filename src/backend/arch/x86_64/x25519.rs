//! The X25519 backends below AVX-512.

#[cfg(feature = "asm")]
use super::adx;
use super::{avx2, cpu};
use crate::backend::arith::p25519::Native25519;
use crate::backend::arith::unsaturated::Unsaturated;
#[cfg(feature = "precomputed-tables")]
use crate::backend::formulas::montgomery::comb;
use crate::backend::formulas::montgomery::{self, four_lanes};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::{Encoders, Group, Multiplication, X25519Kernels, kernel};

pub(super) type Avx2Field25519 = Unsaturated<avx2::Avx2, 255, 10>;

pub static AVX2: Entry<X25519Kernels> = X25519Kernels {
    ladder: Multiplication {
        single: kernel!(cpu::Avx2, four_lanes::ladder::<Avx2Field25519>),
        groups: &[Group {
            kernel: kernel!(cpu::Avx2, montgomery::ladders::<Avx2Field25519>),
            lanes: 4,
            pays_from: 3,
        }],
    },
    #[cfg(feature = "precomputed-tables")]
    comb: Multiplication {
        single: kernel!(cpu::Avx2, comb::comb_across::<Avx2Field25519>),
        groups: &[Group {
            kernel: kernel!(cpu::Avx2, comb::combs::<Avx2Field25519>),
            lanes: 4,
            pays_from: 3,
        }],
    },
    encode: Encoders::montgomery::<Native25519>(),
    coprocessor: None,
}
.named("avx2");

/// AVX2 with the single ladder of ADX, which is a little faster than the four-way one.
#[cfg(feature = "asm")]
pub static AVX2_ADX: Entry<X25519Kernels> = X25519Kernels {
    ladder: Multiplication { single: ADX.kernels.ladder.single, ..AVX2.kernels.ladder },
    ..AVX2.kernels
}
.named("avx2-adx");

#[cfg(feature = "asm")]
pub static ADX: Entry<X25519Kernels> = X25519Kernels {
    ladder: Multiplication::one_by_one(kernel!(cpu::Adx, montgomery::ladders::<adx::Adx25519>)),
    #[cfg(feature = "precomputed-tables")]
    comb: Multiplication::one_by_one(kernel!(cpu::Adx, comb::combs::<adx::Adx25519>)),
    encode: Encoders::montgomery::<Native25519>(),
    coprocessor: None,
}
.named("adx");
