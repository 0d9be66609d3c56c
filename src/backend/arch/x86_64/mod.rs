//! The x86-64 backends.
//!
//! The lane types here call intrinsics from safe methods. That is sound because they are private
//! to this folder, and are named only in kernels that are compiled with their features. An entry
//! needs all that its kernels were compiled with, and `dispatch` hands it out only after testing
//! that. (For tests, `visit` also reveals the types, after the same detection.)

#[cfg(feature = "asm")]
pub mod adx;
mod avx;
mod avx2;
mod avx512;
#[cfg(feature = "ecc2k130")]
pub mod bits;
pub mod cpu;
pub mod family;
pub mod ifma;
#[cfg(feature = "modular")]
pub mod modular;
#[cfg(feature = "fields")]
pub(crate) mod pair;
pub(super) mod registers;
#[cfg(feature = "asm")]
mod scheduled;
#[cfg(feature = "fields")]
pub mod slices;
#[cfg(feature = "internals")]
pub mod visit;

use crate::backend::arith::p127::Native127;
use crate::backend::arith::p25519::Native25519;
use crate::backend::arith::unsaturated::Unsaturated;
use crate::backend::formulas::kummer;
use crate::backend::formulas::kummer::doubles::Doubles;
use crate::backend::formulas::kummer::layouts::{Across, Apart};
#[cfg(feature = "precomputed-tables")]
use crate::backend::formulas::montgomery::comb;
use crate::backend::formulas::montgomery::{self, four_lanes};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::{
    Encoders, Group, KummerKernels, Multiplication, X25519Kernels, kernel,
};

type Avx2Field25519 = Unsaturated<avx2::Avx2, 255, 10>;
type Avx2Field127 = Unsaturated<avx2::Avx2, 127, 5>;

pub static X25519_AVX2: Entry<X25519Kernels> = X25519Kernels {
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
pub static X25519_AVX2_ADX: Entry<X25519Kernels> = X25519Kernels {
    ladder: Multiplication {
        single: X25519_ADX.kernels.ladder.single,
        ..X25519_AVX2.kernels.ladder
    },
    ..X25519_AVX2.kernels
}
.named("avx2-adx");

pub static KUMMER_AVX2: Entry<KummerKernels> = KummerKernels {
    ladder: Multiplication {
        single: kernel!(cpu::Avx2, kummer::ladders::<Across<Avx2Field127>, Native127>),
        groups: &[Group {
            kernel: kernel!(cpu::Avx2, kummer::ladders::<Apart<Avx2Field127>, Native127>),
            lanes: 4,
            pays_from: 4,
        }],
    },
    #[cfg(feature = "precomputed-tables")]
    comb: Some(Multiplication {
        single: kernel!(cpu::Avx2, kummer::comb::halves::comb::<Avx2Field127, 2>),
        groups: &[Group {
            kernel: kernel!(cpu::Avx2, kummer::comb::combs::<Avx2Field127>),
            lanes: 4,
            pays_from: 3,
        }],
    }),
    encode: Encoders::kummer::<Native127>(),
}
.named("avx2");

pub static KUMMER_AVX: Entry<KummerKernels> = KummerKernels {
    ladder: Multiplication::one_by_one(kernel!(
        cpu::Avx,
        kummer::ladders::<Doubles<avx::Avx>, Native127>
    )),
    #[cfg(feature = "precomputed-tables")]
    comb: super::portable::KUMMER_64.kernels.comb,
    encode: Encoders::kummer::<Native127>(),
}
.named("avx");

#[cfg(feature = "asm")]
pub static X25519_ADX: Entry<X25519Kernels> = X25519Kernels {
    ladder: Multiplication::one_by_one(kernel!(cpu::Adx, montgomery::ladders::<adx::Adx25519>)),
    #[cfg(feature = "precomputed-tables")]
    comb: Multiplication::one_by_one(kernel!(cpu::Adx, comb::combs::<adx::Adx25519>)),
    encode: Encoders::montgomery::<Native25519>(),
    coprocessor: None,
}
.named("adx");

#[cfg(feature = "asm")]
pub static KUMMER_ADX: Entry<KummerKernels> = KummerKernels {
    ladder: Multiplication::one_by_one(kernel!(
        cpu::Adx,
        kummer::ladders::<Apart<adx::Adx127>, Native127>
    )),
    #[cfg(feature = "precomputed-tables")]
    comb: Some(Multiplication::one_by_one(kernel!(cpu::Adx, kummer::comb::combs::<adx::Adx127>))),
    encode: Encoders::kummer::<Native127>(),
}
.named("adx");
