//! Arithmetic modulo 2^255-19 or 2^127-1 on `N` limbs with room to spare.
//!
//! Limb `i` has weight 2^ceil(BITS i / N). The radix need not be an integer, so the product of two
//! limbs may weigh twice as much as the column that it lands in.

use super::lanes::{IntLanes, Select, Shuffle, WideningLanes};

#[derive(Clone, Copy)]
pub struct Unsaturated<L, const BITS: u32, const N: usize>(pub [L; N]);

impl<L: WideningLanes, const BITS: u32, const N: usize> Unsaturated<L, BITS, N> {
    /// 2^BITS modulo the prime.
    const FOLD: u32 = if BITS == 255 { 19 } else { 1 };

    #[inline(always)]
    pub const fn position(limb: usize) -> u32 {
        (BITS * limb as u32).div_ceil(N as u32)
    }

    #[inline(always)]
    pub const fn width(limb: usize) -> u32 {
        Self::position(limb + 1) - Self::position(limb)
    }

    /// `limb`, doubled if the product of limbs `i` and `j` outweighs its column.
    #[inline(always)]
    fn aligned(limb: L, i: usize, j: usize) -> L {
        let outweighs = Self::position(i) + Self::position(j) > Self::position(i + j);
        if outweighs { limb.add(limb) } else { limb }
    }

    /// `limb`, times 2^BITS if `column` lies beyond the top limb.
    #[inline(always)]
    fn wrapped(limb: L, column: usize) -> L {
        if column >= N && Self::FOLD != 1 { limb.mul_narrow(Self::FOLD) } else { limb }
    }

    /// The carry out of limb `from`, at the weight of the limb after it.
    #[inline(always)]
    fn passed_on(carry: L::Wide, from: usize) -> L::Wide {
        if from == N - 1 && Self::FOLD != 1 { carry.times_19() } else { carry }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn sum(mut self, other: &Self) -> Self {
        unroll!(i < N => { self.0[i] = self.0[i].add(other.0[i]); });
        self
    }

    /// Limbs may wrap below zero; [`Self::plus_2p`] brings them back.
    #[cfg_attr(optimized, inline(always))]
    pub fn difference(mut self, other: &Self) -> Self {
        unroll!(i < N => { self.0[i] = self.0[i].sub(other.0[i]); });
        self
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn plus_2p(mut self) -> Self {
        unroll!(i < N => {
            let deficit = if i == 0 { u64::from(Self::FOLD) } else { 1 };
            self.0[i] = self.0[i].add(L::splat(2 * ((1 << Self::width(i)) - deficit)));
        });
        self
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn product_columns(&self, other: &Self) -> [L::Wide; N] {
        let mut columns = [L::Wide::splat(0); N];
        unroll!(i < N => {
            unroll!(j < N => {
                let left = Self::aligned(self.0[i], i, j);
                let right = Self::wrapped(other.0[j], i + j);
                let column = &mut columns[(i + j) % N];
                *column = if i == 0 { left.mul_wide(right) } else { left.mul_add(right, *column) };
            });
        });
        columns
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn square_columns(&self) -> [L::Wide; N] {
        let mut columns = [L::Wide::splat(0); N];
        unroll!(i < N => {
            unroll!(j < N => {
                if i <= j {
                    let left = if i < j { self.0[i].add(self.0[i]) } else { self.0[i] };
                    let right = Self::aligned(Self::wrapped(self.0[j], i + j), i, j);
                    let column = &mut columns[(i + j) % N];
                    *column =
                        if i == 0 { left.mul_wide(right) } else { left.mul_add(right, *column) };
                }
            });
        });
        columns
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn scaled_columns(&self, constant: L) -> [L::Wide; N] {
        let mut columns = [L::Wide::splat(0); N];
        unroll!(i < N => { columns[i] = self.0[i].mul_wide(constant); });
        columns
    }

    /// Carries round the whole ring and one limb further: enough for any product.
    #[cfg_attr(optimized, inline(always))]
    pub fn carry_in_turn(mut columns: [L::Wide; N]) -> Self {
        unroll!(i < N => {
            let (low, carry) = columns[i].carry(Self::width(i));
            columns[i] = low;
            columns[(i + 1) % N] = columns[(i + 1) % N].add(Self::passed_on(carry, i));
        });
        let (low, carry) = columns[0].carry(Self::width(0));
        columns[0] = low;
        let mut limbs = [L::splat(0); N];
        unroll!(i < N => { limbs[i] = L::narrow(columns[i]); });
        limbs[1] = limbs[1].add(L::narrow(carry));
        Self(limbs)
    }

    /// Carries every limb at once: enough when each carry is smaller than a limb.
    #[cfg_attr(optimized, inline(always))]
    pub fn carry_at_once(columns: [L::Wide; N]) -> Self {
        let mut limbs = [L::splat(0); N];
        unroll!(i < N => {
            let (low, carry) = columns[i].carry(Self::width(i));
            limbs[i] = limbs[i].add(L::narrow(low));
            limbs[(i + 1) % N] = limbs[(i + 1) % N].add(Self::wrapped(L::narrow(carry), i + 1));
        });
        Self(limbs)
    }
}

impl<L: IntLanes, const BITS: u32, const N: usize> Select<L::Mask> for Unsaturated<L, BITS, N> {
    #[inline(always)]
    fn select(mask: L::Mask, if_clear: &Self, if_set: &Self) -> Self {
        Self(Select::select(mask, &if_clear.0, &if_set.0))
    }
}

impl<Index: Copy, L: Shuffle<Index>, const BITS: u32, const N: usize> Shuffle<Index>
    for Unsaturated<L, BITS, N>
{
    #[inline(always)]
    fn permute(self, from: Index) -> Self {
        Self(self.0.permute(from))
    }

    #[inline(always)]
    fn blend(lanes: u8, if_clear: Self, if_set: Self) -> Self {
        Self(Shuffle::blend(lanes, if_clear.0, if_set.0))
    }
}
