//! Eight products in Montgomery's form at once, a lane each, on limbs of 52 bits.

use super::MAX_WORDS;
use super::prime::Prime;
use crate::backend::arith::radix52::{self, BITS, MASK, transposed};
use crate::backend::lanes::{IfmaLanes, MAX_LANES, PerLane};

const fn limb_count(words: usize) -> usize {
    64 * words / BITS as usize + 1
}

/// The limbs beyond a field's count are unused, and the compiler drops them.
pub type Limbs<L> = [L; limb_count(MAX_WORDS)];

/// Repeats a block for each limb of a field of N words.
macro_rules! each_limb {
    ($index:ident => $body:block) => {
        unroll!(@exactly $index, { if const { $index < limb_count(N) } $body }, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
}

/// `left * right / R`, where both are below p.
#[cfg_attr(optimized, inline(always))]
pub fn products<L: IfmaLanes, const N: usize>(
    p: &Prime<N>,
    left: PerLane<&[u64; N]>,
    right: PerLane<&[u64; N]>,
) -> PerLane<[u64; N]> {
    // The limbs divide by more than R, so one factor is raised to make up for it.
    let left: Limbs<L> = read(left, BITS as usize * limb_count(N) - 64 * N);
    write(&product(p, &left, &read(right, 0)))
}

#[cfg_attr(optimized, inline(always))]
fn read<L: IfmaLanes, const N: usize>(numbers: PerLane<&[u64; N]>, raised_by: usize) -> Limbs<L> {
    let mut words: [PerLane<L>; 2] = [[L::ZERO; _]; _];
    unroll!(part < 2 => {
        if const { 8 * part < N } {
            words[part] = transposed(array!(lane < 8 => {
                L::load(&array!(i < 8 => if 8 * part + i < N { numbers[lane][8 * part + i] } else { 0 }))
            }));
        }
    });
    let mut limbs: Limbs<L> = [L::ZERO; _];
    each_limb!(i => { limbs[i] = radix52::limb(&words.as_flattened()[..N], i, raised_by); });
    limbs
}

#[cfg_attr(optimized, inline(always))]
fn write<L: IfmaLanes, const N: usize>(limbs: &Limbs<L>) -> PerLane<[u64; N]> {
    let mut numbers = [[0; N]; MAX_LANES];
    unroll!(part < 2 => {
        if const { 8 * part < N } {
            let words = array!(i < 8 => radix52::word(&limbs[..limb_count(N)], 8 * part + i));
            let (vectors, count) = (transposed(words), (N - 8 * part).min(8));
            unroll!(lane < 8 => {
                numbers[lane][8 * part..][..count].copy_from_slice(&vectors[lane].store()[..count]);
            });
        }
    });
    numbers
}

/// Fully reduced, if `left` fits its limbs and `right` is below p.
#[cfg_attr(optimized, inline(always))]
pub fn product<L: IfmaLanes, const N: usize>(
    p: &Prime<N>,
    left: &Limbs<L>,
    right: &Limbs<L>,
) -> Limbs<L> {
    let mut modulus: Limbs<L> = [L::ZERO; _];
    each_limb!(i => { modulus[i] = L::splat(radix52::limb(&p.words, i, 0)); });
    let (negated_inverse, top) = (L::splat(p.negated_inverse & MASK), limb_count(N) - 1);

    let mut sum: Limbs<L> = [L::ZERO; _];
    each_limb!(row => {
        let limb = left[row];
        let lowest = sum[0].add_low(right[0], limb);
        let multiple = radix52::multiple(lowest, negated_inverse);
        for j in 0..top {
            let early = sum[j + 1].add_low(right[j + 1], limb).add_high(right[j], limb);
            sum[j] = early.add_low(modulus[j + 1], multiple).add_high(modulus[j], multiple);
        }
        sum[top] = L::ZERO.add_high(right[top], limb).add_high(modulus[top], multiple);
        // The multiple rounds the lowest column up to the next 2^52.
        sum[0] = sum[0].add(lowest.add(L::splat(MASK)).carry(BITS).1);
    });

    // Adding the complement of p, and one, carries out exactly if the sum is at least p.
    let (mut less, mut carries): (Limbs<L>, [L; 2]) = (sum, [L::ZERO, L::splat(1)]);
    each_limb!(i => {
        (sum[i], carries[0]) = sum[i].add(carries[0]).carry(BITS);
        let complement = L::splat(MASK).sub(modulus[i]);
        (less[i], carries[1]) = sum[i].add(complement).add(carries[1]).carry(BITS);
    });
    let mask = carries[1].mask();
    each_limb!(i => { sum[i] = L::select(mask, &sum[i], &less[i]); });
    sum
}
