//! Moves integers between 64-bit words and the 52-bit limbs that IFMA multiplies.

use crate::backend::lanes::{IfmaLanes, IntLanes, PerLane};

pub const BITS: u32 = 52;
pub const MASK: u64 = (1 << BITS) - 1;

/// Zero beyond the end, and so before the start, where the index has wrapped.
#[inline(always)]
fn at<L: IntLanes>(items: &[L], index: usize) -> L {
    if index < items.len() { items[index] } else { L::ZERO }
}

/// A limb of the integer times 2^`raised_by`.
#[inline(always)]
pub fn limb<L: IntLanes>(words: &[L], index: usize, raised_by: usize) -> L {
    let start = (BITS as usize * index) as isize - raised_by as isize;
    let (word, shift) = ((start >> 6) as usize, start as u32 % 64);
    let low = at(words, word).carry(shift).1;
    if shift <= 64 - BITS {
        return low.carry(BITS).0;
    }
    low.add(at(words, word.wrapping_add(1)).carry(shift + BITS - 64).0.shl(64 - shift))
}

/// A word of the integer. Each limb must be below 2^52.
#[inline(always)]
pub fn word<L: IntLanes>(limbs: &[L], index: usize) -> L {
    let (limb, shift) = (64 * index / BITS as usize, (64 * index % BITS as usize) as u32);
    let two = at(limbs, limb).carry(shift).1.add(at(limbs, limb + 1).shl(BITS - shift));
    if 2 * BITS - shift < 64 { two.add(at(limbs, limb + 2).shl(2 * BITS - shift)) } else { two }
}

/// The limb that, times the modulus, clears the low bits of `column`.
#[inline(always)]
pub fn multiple<L: IfmaLanes>(column: L, negated_inverse: L) -> L {
    L::ZERO.add_low(column.carry(BITS).0, negated_inverse)
}

/// Lane `i` of vector `j` becomes lane `j` of vector `i`.
#[cfg_attr(optimized, inline(always))]
pub fn transposed<L: IfmaLanes>(mut vectors: PerLane<L>) -> PerLane<L> {
    unroll!(round < 3 => {
        let (distance, upper) = (4 >> round, [0xf0, 0xcc, 0xaa][round]);
        vectors = array!(i < 8 => {
            let other = vectors[i ^ distance].exchanged(distance);
            L::blend(if i & distance == 0 { upper } else { !upper }, vectors[i], other)
        });
    });
    vectors
}
