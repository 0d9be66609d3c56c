//! The Kummer backends below AVX-512.

#[cfg(feature = "asm")]
use super::adx;
use super::{avx, avx2, cpu};
use crate::backend::arith::p127::Native127;
use crate::backend::arith::unsaturated::Unsaturated;
use crate::backend::formulas::kummer;
use crate::backend::formulas::kummer::doubles::Doubles;
use crate::backend::formulas::kummer::layouts::{Across, Apart};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::{Encoders, Group, KummerKernels, Multiplication, kernel};

pub(super) type Avx2Field127 = Unsaturated<avx2::Avx2, 127, 5>;

pub static AVX2: Entry<KummerKernels> = KummerKernels {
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

pub static AVX: Entry<KummerKernels> = KummerKernels {
    ladder: Multiplication::one_by_one(kernel!(
        cpu::Avx,
        kummer::ladders::<Doubles<avx::Avx>, Native127>
    )),
    #[cfg(feature = "precomputed-tables")]
    comb: crate::backend::arch::portable::KUMMER_64.kernels.comb,
    encode: Encoders::kummer::<Native127>(),
}
.named("avx");

#[cfg(feature = "asm")]
pub static ADX: Entry<KummerKernels> = KummerKernels {
    ladder: Multiplication::one_by_one(kernel!(
        cpu::Adx,
        kummer::ladders::<Apart<adx::Adx127>, Native127>
    )),
    #[cfg(feature = "precomputed-tables")]
    comb: Some(Multiplication::one_by_one(kernel!(cpu::Adx, kummer::comb::combs::<adx::Adx127>))),
    encode: Encoders::kummer::<Native127>(),
}
.named("adx");
