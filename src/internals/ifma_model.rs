//! The IFMA lanes in plain Rust, so that the code over them is tested on every machine.
//!
//! It panics where the hardware would silently truncate a factor, so it is not constant-time.

use core::array::from_fn;

use crate::backend::dispatch::Supported;
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::{KummerKernels, X25519Kernels};
use crate::backend::kernel::features::Baseline;
use crate::backend::lanes::{IfmaLanes, IntLanes, PerLane, Shuffle, exchange};
use crate::backend::word::Select;

crate::backend::kernel::ifma::kernels!(X25519_KERNELS, KUMMER_KERNELS, ModelLanes, Baseline);

static X25519: Entry<X25519Kernels> = X25519_KERNELS.named("ifma-model");
static KUMMER: Entry<KummerKernels> = KUMMER_KERNELS.named("ifma-model");

/// The backend `ifma-model`.
pub fn x25519() -> crate::x25519::Backend {
    Supported::new(&X25519).expect("the model needs no features").into()
}

/// Likewise.
pub fn kummer() -> crate::kummer::Backend {
    Supported::new(&KUMMER).expect("the model needs no features").into()
}

/// Likewise.
#[cfg(feature = "modular")]
pub fn modular() -> crate::modular::Backend {
    use crate::backend::arith::modular::{abreast::Abreast, sliced::Sliced};
    use crate::backend::kernel::combinations::Combinations;
    use crate::backend::kernel::modular::{Kernel, ModularKernels};

    static MODULAR: Entry<ModularKernels> = ModularKernels::new(
        &[
            Kernel::of::<Abreast<ModelLanes, Baseline>>(),
            Kernel::of::<Sliced<ModelLanes, Baseline>>(),
        ],
        Combinations::in_limbs::<ModelLanes, Baseline>(),
    )
    .named("ifma-model");
    Supported::new(&MODULAR).expect("the model needs no features").into()
}

#[derive(Clone, Copy)]
pub struct ModelLanes(PerLane<u64>);

impl ModelLanes {
    fn add_product(self, left: Self, right: Self, part: impl Fn(u128) -> u128) -> Self {
        Self(from_fn(|lane| {
            let (left, right) = (left.0[lane], right.0[lane]);
            assert!((left | right) >> 52 == 0, "a factor has more than 52 bits");
            self.0[lane].wrapping_add(part(u128::from(left) * u128::from(right)) as u64)
        }))
    }
}

impl Select<PerLane<bool>> for ModelLanes {
    #[inline(never)]
    fn select(mask: PerLane<bool>, if_clear: &Self, if_set: &Self) -> Self {
        Self(from_fn(|lane| if mask[lane] { if_set.0[lane] } else { if_clear.0[lane] }))
    }
}

impl IntLanes for ModelLanes {
    const COUNT: usize = 8;
    const ZERO: Self = Self([0; _]);
    type Mask = PerLane<bool>;

    fn splat(value: u64) -> Self {
        Self([value; _])
    }

    fn load(values: &PerLane<u64>) -> Self {
        Self(*values)
    }

    fn store(self) -> PerLane<u64> {
        self.0
    }

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(never)]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane])))
    }

    #[inline(never)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0.map(|value| value << bits))
    }

    #[inline(never)]
    fn carry(self, bits: u32) -> (Self, Self) {
        (Self(self.0.map(|value| value % (1 << bits))), Self(self.0.map(|value| value >> bits)))
    }

    #[inline(never)]
    fn mask(self) -> PerLane<bool> {
        self.0.map(|value| value % 2 == 1)
    }
}

impl Shuffle<Self> for ModelLanes {
    #[inline(never)]
    fn permute(self, from: Self) -> Self {
        Self(from.0.map(|lane| self.0[lane as usize]))
    }

    fn exchanged(self, distance: usize) -> Self {
        self.permute(exchange(distance))
    }

    #[inline(never)]
    fn blend(lanes: u8, if_clear: Self, if_set: Self) -> Self {
        Self::select(from_fn(|lane| lanes >> lane & 1 == 1), &if_clear, &if_set)
    }
}

#[cfg(feature = "precomputed-tables")]
impl crate::backend::lanes::LookupLanes for ModelLanes {
    type Index = Self;

    fn index(self) -> Self {
        self
    }

    fn lookup(row: &[u64; 8], index: &Self) -> Self {
        Self(*row).permute(*index)
    }
}

impl IfmaLanes for ModelLanes {
    #[inline(never)]
    fn add_low(self, left: Self, right: Self) -> Self {
        self.add_product(left, right, |product| product % (1 << 52))
    }

    #[inline(never)]
    fn add_high(self, left: Self, right: Self) -> Self {
        self.add_product(left, right, |product| product >> 52)
    }
}
