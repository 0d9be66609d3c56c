//! 2^255-19 on five limbs of 51 bits. The multiplier reads only 52 bits, so here sums are
//! carried and products are not.

use super::{IfmaLanes, limbwise};
use crate::backend::lanes::{Select, Shuffle, limb_bounds};
use crate::backend::p25519::{Field25519, Limbs51};

#[derive(Clone, Copy)]
pub struct Ifma25519<L>(pub [L; 5]);

limbwise!(Ifma25519);

limb_bounds! {
    impl[L: IfmaLanes] Ifma25519<L>, limb: L,
    positions: [0, 51, 102, 153, 204],
    product: [15 << 56; 5],
    factor: [crate::backend::p25519::LIMB_MAX; 5],
}

/// 512 p, which exceeds any product in every limb.
const BIAS: Limbs51 = array!(i < 5 => ((1 << 51) - if i == 0 { 19 } else { 1 }) << 9);

impl<L: IfmaLanes> Ifma25519<L> {
    #[inline(always)]
    pub fn uncarried_sum(&self, other: &Self) -> Self {
        Self(array!(i < 5 => self.0[i].add(other.0[i])))
    }

    #[inline(always)]
    pub fn uncarried_negative(&self) -> Self {
        Self(array!(i < 5 => L::splat(BIAS[i]).sub(self.0[i])))
    }

    #[cfg_attr(optimized, inline(always))]
    fn carried(&self) -> Self {
        let parts = array!(i < 5 => self.0[i].carry(51));
        Self(array!(i < 5 => match i {
            0 => parts[0].0.add_low(parts[4].1, L::splat(19)),
            _ => parts[i].0.add(parts[(i + 4) % 5].1),
        }))
    }

    /// Carries, and multiplies each lane by its constant below 2^17 on the way.
    #[cfg_attr(optimized, inline(always))]
    pub fn carried_times(&self, small: L) -> Self {
        let zero = L::splat(0);
        let parts = array!(i < 5 => self.0[i].carry(51));
        Self(array!(i < 5 => {
            let (low_below, carry_below) = parts[(i + 4) % 5];
            // Doubling the constant makes the multiplier split at bit 51.
            let overflow = zero.add_high(low_below, small.add(small));
            let low = zero.add_low(parts[i].0, small).carry(51).0;
            let from_below = overflow.add_low(carry_below, small);
            if i == 0 { low.add_low(from_below, L::splat(19)) } else { low.add(from_below) }
        }))
    }

    /// Folds ten columns into five. Column k is `low[k] + 2 high[k]`.
    #[inline(always)]
    fn folded(low: &[L; 10], high: &[L; 10]) -> Self {
        Self(array!(k < 5 => {
            let top = low[k + 5].add(high[k + 5].add(high[k + 5]).pinned()).pinned();
            // 19 top + 2 high = top + 2 (8 top + top + high).
            let half = top.add(high[k]).add(top.shl(3).pinned()).pinned();
            low[k].add(top).pinned().add(half.add(half).pinned())
        }))
    }
}

impl<L: IfmaLanes> Field25519 for Ifma25519<L> {
    type Word = L;
    type Factor = Self;

    #[inline(always)]
    fn load(limbs: &Limbs51<L>) -> Self {
        Self(*limbs)
    }

    #[inline(always)]
    fn load_factor(limbs: &Limbs51<L>) -> Self {
        Self(*limbs)
    }

    #[inline(always)]
    fn store(&self) -> Limbs51<L> {
        self.carried().0
    }

    #[inline(always)]
    fn factor(&self) -> Self {
        self.carried()
    }

    #[inline(always)]
    fn product(factor: &Self) -> Self {
        *factor
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        self.uncarried_sum(other).carried()
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        self.uncarried_sum(&other.uncarried_negative()).carried()
    }

    #[cfg_attr(optimized, inline(always))]
    fn mul(left: &Self, right: &Self) -> Self {
        let (mut low, mut high) = ([L::splat(0); 10], [L::splat(0); 10]);
        unroll!(row < 5 => {
            unroll!(place < 5 => {
                // From the top: those columns have the longest way to go.
                let (i, j) = (4 - row, 4 - place);
                high[i + j + 1] = high[i + j + 1].add_high(left.0[i], right.0[j]);
                low[i + j] = low[i + j].add_low(left.0[i], right.0[j]);
            });
        });
        Self::folded(&low, &high)
    }

    #[cfg_attr(optimized, inline(always))]
    fn square(factor: &Self) -> Self {
        let limbs = &factor.0;
        // A column is `once + 2 twice + 4 fourfold`.
        let [mut once, mut twice, mut fourfold] = [[L::splat(0); 10]; 3];
        unroll!(i < 5 => {
            unroll!(j < 5 => {
                if i < j {
                    fourfold[i + j + 1] = fourfold[i + j + 1].add_high(limbs[i], limbs[j]);
                }
            });
        });
        unroll!(k < 10 => { twice[k] = fourfold[k].add(fourfold[k]); });
        unroll!(i < 5 => {
            once[2 * i] = once[2 * i].add_low(limbs[i], limbs[i]);
            twice[2 * i + 1] = twice[2 * i + 1].add_high(limbs[i], limbs[i]);
            unroll!(j < 5 => {
                if i < j {
                    twice[i + j] = twice[i + j].add_low(limbs[i], limbs[j]);
                }
            });
        });
        Self::folded(&once, &twice)
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_multiple(&self, factor: &Self, small: u32) -> Self {
        let small = L::splat(small.into());
        Self(array!(i < 5 => {
            let high = L::splat(0).add_high(factor.0[(i + 4) % 5], small);
            let sum = self.0[i].add_low(factor.0[i], small);
            if i == 0 { sum.add_low(high, L::splat(38)) } else { sum.add(high.add(high)) }
        }))
        .carried()
    }
}
