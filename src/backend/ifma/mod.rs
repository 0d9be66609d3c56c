//! Fields and ladders for eight lanes with a 52-bit multiply-add, as AVX-512 IFMA has.

pub mod kummer;
#[cfg(feature = "internals")]
pub mod model;
pub mod montgomery;
pub mod p127;
pub mod p25519;

use super::lanes::{IntLanes, Shuffle};

/// Both factors must be below 2^52.
pub trait IfmaLanes: IntLanes + Shuffle<Self> {
    /// Adds the low 52 bits of the product.
    fn add_low(self, left: Self, right: Self) -> Self;
    /// Adds the product's bits from 52 up.
    fn add_high(self, left: Self, right: Self) -> Self;

    /// Divides by a power of two that divides every lane.
    #[inline(always)]
    fn shr_exact(self, bits: u32) -> Self {
        self.carry(bits).1
    }
}

/// Implements the limb-by-limb traits for `Type<L>([L; N])`.
macro_rules! limbwise {
    ($type:ident) => {
        impl<L: IfmaLanes> Select<L::Mask> for $type<L> {
            #[inline(always)]
            fn select(mask: L::Mask, if_clear: &Self, if_set: &Self) -> Self {
                Self(Select::select(mask, &if_clear.0, &if_set.0))
            }
        }

        impl<L: IfmaLanes> Shuffle<L> for $type<L> {
            #[inline(always)]
            fn permute(self, from: L) -> Self {
                Self(self.0.permute(from))
            }

            #[inline(always)]
            fn exchanged(self, distance: usize) -> Self {
                Self(self.0.exchanged(distance))
            }

            #[inline(always)]
            fn blend(lanes: u8, if_clear: Self, if_set: Self) -> Self {
                Self(Shuffle::blend(lanes, if_clear.0, if_set.0))
            }
        }
    };
}
use limbwise;

/// Defines both schemes' backends over a type of lanes.
macro_rules! entries {
    ($x25519:ident, $kummer:ident, $name:literal, $lanes:ty, $needs:expr $(, #[$features:meta])?) => {
        pub static $x25519: $crate::backend::engine::Entry<$crate::backend::kernels::X25519Kernels> = {
            use $crate::backend::ifma::{montgomery, p25519::Ifma25519};
            use $crate::backend::kernels::{Encoders, X25519Kernels, multiplication};
            use $crate::backend::{engine::Entry, formulas, portable::Native25519};
            let kernels = X25519Kernels {
                ladder: multiplication!($(#[$features])? Montgomery {
                    single: montgomery::ladder::<$lanes>,
                    group: formulas::montgomery::ladders::<Ifma25519<$lanes>>,
                    lanes: 8,
                    pays_from: 4,
                }),
                #[cfg(feature = "precomputed-tables")]
                comb: multiplication!($(#[$features])? Comb {
                    single: formulas::comb::comb_across::<Ifma25519<$lanes>>,
                    group: formulas::comb::combs::<Ifma25519<$lanes>>,
                    lanes: 8,
                    pays_from: 6,
                }),
                encode: Encoders::montgomery::<Native25519>(),
            };
            Entry { name: $name, needs: $needs, kernels }
        };

        pub static $kummer: $crate::backend::engine::Entry<$crate::backend::kernels::KummerKernels> = {
            use $crate::backend::formulas::{self, kummer_layouts::Apart};
            use $crate::backend::ifma::{kummer, p127::Ifma127};
            use $crate::backend::kernels::{Encoders, KummerKernels, multiplication};
            use $crate::backend::{engine::Entry, portable::Native127};
            let kernels = KummerKernels {
                ladder: multiplication!($(#[$features])? Kummer {
                    single: kummer::ladder::<$lanes>,
                    group: formulas::kummer::ladders::<Apart<Ifma127<$lanes>>, Native127>,
                    lanes: 8,
                    pays_from: 5,
                }),
                encode: Encoders::kummer::<Native127>(),
            };
            Entry { name: $name, needs: $needs, kernels }
        };
    };
}
pub(crate) use entries;
