//! Arithmetic modulo 2^255-19 or 2^127-1 on `N` limbs with room to spare.
//!
//! Limb `i` has weight 2^ceil(BITS i / N). The radix need not be an integer, so the product of two
//! limbs may weigh twice as much as the column that it lands in.

use crate::backend::lanes::{IntLanes, Shuffle, WideningLanes};
use crate::backend::word::Select;

#[derive(Clone, Copy)]
pub struct Unsaturated<L, const BITS: u32, const N: usize>(pub [L; N]);

/// The product of limbs `i` and `j`, which counts `count` times in its column.
#[derive(Clone, Copy)]
struct Term {
    i: usize,
    j: usize,
    count: u32,
    /// Whether it lies beyond the top limb, and needs a factor to come back.
    wraps: bool,
}

impl<L: WideningLanes, const BITS: u32, const N: usize> Unsaturated<L, BITS, N> {
    /// 2^BITS modulo the prime.
    const FOLD: u32 = if BITS == 255 { 19 } else { 1 };

    #[cfg_attr(optimized, inline(always))]
    pub const fn position(limb: usize) -> u32 {
        (BITS * limb as u32).div_ceil(N as u32)
    }

    #[cfg_attr(optimized, inline(always))]
    pub const fn width(limb: usize) -> u32 {
        Self::position(limb + 1) - Self::position(limb)
    }

    /// How often the product of limbs `i` and `j` counts in its column.
    const fn multiplicity(i: usize, j: usize, square: bool) -> u32 {
        let excess = Self::position(i) + Self::position(j) - Self::position(i + j);
        match square {
            true if i > j => 0,
            true if i < j => 2 << excess,
            _ => 1 << excess,
        }
    }

    /// The terms of the column that is carried at `turn`, those that count most often first. Places
    /// that are left over, up to the ten that `unroll!` names, count zero times.
    const fn terms(turn: usize, square: bool) -> [Term; 10] {
        let mut terms = [Term { i: 0, j: 0, count: 0, wraps: false }; 10];
        let (mut count, mut found) = (4, 0);
        while count > 0 {
            let mut i = 0;
            while i < N {
                let j = (Self::column(turn) + N - i) % N;
                if Self::multiplicity(i, j, square) == count {
                    terms[found] = Term { i, j, count, wraps: i + j >= N && Self::FOLD != 1 };
                    found += 1;
                }
                i += 1;
            }
            count /= 2;
        }
        terms
    }

    /// By Horner's rule, how often the column's sum is doubled after the term at `place`.
    const fn doublings(turn: usize, place: usize, square: bool) -> u32 {
        let terms = Self::terms(turn, square);
        let next =
            if place + 1 < N && terms[place + 1].count > 0 { terms[place + 1].count } else { 1 };
        (terms[place].count / next).trailing_zeros()
    }

    /// Carrying starts near the top, where few products wrap round, which leaves time to prepare
    /// the wrapped operands.
    const fn column(turn: usize) -> usize {
        (turn + N - 2) % N
    }

    /// `limb` times 2^BITS.
    #[cfg_attr(optimized, inline(always))]
    fn wrapped(limb: L) -> L {
        if Self::FOLD == 1 { limb } else { limb.mul_narrow(Self::FOLD) }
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
            self.0[i] = self.0[i].add(L::splat(const {
                2 * ((1 << Self::width(i)) - if i == 0 { Self::FOLD as u64 } else { 1 })
            }));
        });
        self
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn times(&self, other: &Self) -> Self {
        if const { N > 5 } {
            L::long_product(
                #[inline(always)]
                || self.multiply::<false>(other),
            )
        } else {
            self.multiply::<false>(other)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn squared(&self) -> Self {
        if const { N > 5 } {
            L::long_product(
                #[inline(always)]
                || self.multiply::<true>(self),
            )
        } else {
            self.multiply::<true>(self)
        }
    }

    /// Ten limbs fill the registers, so the other operand is read from memory at each use. Left to
    /// itself, the register allocator would thrash.
    #[cfg_attr(optimized, inline(always))]
    fn operand(limb: &L) -> L {
        if N > 5 { limb.reloaded() } else { limb.pinned() }
    }

    /// Works a column at a time, so that few values are live and each carry overlaps the next
    /// column's products.
    #[cfg_attr(optimized, inline(always))]
    fn multiply<const SQUARE: bool>(&self, other: &Self) -> Self {
        let (mut left, mut wrapped) = ([L::ZERO; N], [L::ZERO; N]);
        unroll!(i < N => {
            if const { Self::FOLD != 1 && i >= if SQUARE { N / 2 } else { 1 } } {
                wrapped[i] = Self::wrapped(other.0[i].pinned());
            }
            left[i] = self.0[i].pinned();
        });
        let mut chain = Chain::new();
        unroll!(turn < N => {
            chain.push::<turn>(Self::column_sum::<SQUARE, turn>(&left, other, &wrapped));
        });
        chain.finish()
    }

    /// The products that land in the column of one turn.
    #[cfg_attr(optimized, inline(always))]
    fn column_sum<const SQUARE: bool, const TURN: usize>(
        left: &[L; N],
        other: &Self,
        wrapped: &[L; N],
    ) -> L::Wide {
        let mut sum = L::Wide::ZERO;
        unroll!(place < N => {
            if const { Self::terms(TURN, SQUARE)[place].count > 0 } {
                let Term { i, j, .. } = const { Self::terms(TURN, SQUARE)[place] };
                let right = if const { Self::terms(TURN, SQUARE)[place].wraps } {
                    Self::operand(&wrapped[j])
                } else if SQUARE {
                    left[j]
                } else {
                    Self::operand(&other.0[j])
                };
                sum = if const { place == 0 } {
                    left[i].mul_wide(right)
                } else {
                    left[i].mul_add(right, sum)
                };
                if const { Self::doublings(TURN, place, SQUARE) > 0 } {
                    sum = sum.add(sum);
                }
                if const { Self::doublings(TURN, place, SQUARE) > 1 } {
                    sum = sum.add(sum);
                }
            }
        });
        sum
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn carried(&self) -> Self {
        let mut columns = [L::Wide::ZERO; N];
        unroll!(i < N => { columns[i] = self.0[i].widen(); });
        Self::from_columns(&columns)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn from_columns(columns: &[L::Wide; N]) -> Self {
        let mut chain = Chain::new();
        unroll!(turn < N => { chain.push::<turn>(columns[const { Self::column(turn) }]); });
        chain.finish()
    }

    /// Multiplies by a small constant, and carries.
    #[cfg_attr(optimized, inline(always))]
    pub fn scaled(&self, constant: L) -> Self {
        let mut columns = [L::Wide::ZERO; N];
        unroll!(i < N => { columns[i] = self.0[i].pinned().mul_wide(constant.pinned()); });
        Self::carry_at_once(columns)
    }

    /// Carries every limb at once: enough when each carry is smaller than a limb.
    #[cfg_attr(optimized, inline(always))]
    fn carry_at_once(columns: [L::Wide; N]) -> Self {
        let mut limbs = [L::ZERO; N];
        unroll!(i < N => {
            let (low, carry) = columns[i].carry(const { Self::width(i) });
            limbs[i] = limbs[i].add(L::narrow(low));
            let carry = if i + 1 == N { Self::wrapped(L::narrow(carry)) } else { L::narrow(carry) };
            limbs[(i + 1) % N] = limbs[(i + 1) % N].add(carry);
        });
        Self(limbs)
    }
}

/// Carries columns in turn, round the whole ring and one limb further: enough for any product.
struct Chain<L: WideningLanes, const BITS: u32, const N: usize> {
    limbs: [L; N],
    carry: L::Wide,
}

impl<L: WideningLanes, const BITS: u32, const N: usize> Chain<L, BITS, N> {
    #[cfg_attr(optimized, inline(always))]
    fn new() -> Self {
        Self { limbs: [L::ZERO; N], carry: L::Wide::ZERO }
    }

    #[cfg_attr(optimized, inline(always))]
    fn push<const TURN: usize>(&mut self, column: L::Wide) {
        let index = const { Unsaturated::<L, BITS, N>::column(TURN) };
        let width =
            const { Unsaturated::<L, BITS, N>::width(Unsaturated::<L, BITS, N>::column(TURN)) };
        let wraps = const { Unsaturated::<L, BITS, N>::column(TURN) == 0 && BITS == 255 };
        let carry = match wraps {
            // On five limbs this product fits a limb's word.
            true if const { N == 5 } => L::narrow(self.carry).times_19().widen(),
            true => self.carry.times_19(),
            false => self.carry,
        };
        let (low, carry) = column.add(carry).carry(width);
        (self.limbs[index], self.carry) = (L::narrow(low).in_order(), carry);
    }

    #[cfg_attr(optimized, inline(always))]
    fn finish(mut self) -> Unsaturated<L, BITS, N> {
        let first = L::wide_to_word(self.carry).add(self.limbs[N - 2].to_word());
        let (low, carry) = first.carry(const { Unsaturated::<L, BITS, N>::width(N - 2) });
        self.limbs[N - 2] = L::from_word(low);
        self.limbs[N - 1] = self.limbs[N - 1].add(L::from_word(carry));
        Unsaturated(self.limbs)
    }
}

impl<L: IntLanes, const BITS: u32, const N: usize> Select<L::Mask> for Unsaturated<L, BITS, N> {
    #[cfg_attr(optimized, inline(always))]
    fn select(mask: L::Mask, if_clear: &Self, if_set: &Self) -> Self {
        Self(Select::select(mask, &if_clear.0, &if_set.0))
    }
}

impl<Index: Copy, L: Shuffle<Index>, const BITS: u32, const N: usize> Shuffle<Index>
    for Unsaturated<L, BITS, N>
{
    #[cfg_attr(optimized, inline(always))]
    fn permute(self, from: Index) -> Self {
        Self(self.0.permute(from))
    }

    #[cfg_attr(optimized, inline(always))]
    fn exchanged(self, distance: usize) -> Self {
        Self(self.0.exchanged(distance))
    }

    #[cfg_attr(optimized, inline(always))]
    fn blend(lanes: u8, if_clear: Self, if_set: Self) -> Self {
        Self(Shuffle::blend(lanes, if_clear.0, if_set.0))
    }
}
