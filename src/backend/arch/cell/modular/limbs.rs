//! Between words and the kernel's signed limbs of radix 2^13, in constant time.

use crate::backend::arith::modular::{MAX_BLOCKS, Number, Odd};
use crate::backend::word::Mask;

const BITS: usize = 13;
const LOW_BITS: i32 = (1 << BITS) - 1;
pub const BLOCK_LIMBS: usize = 40;

/// Each is big-endian.
pub type Limbs = [[u8; 4]; BLOCK_LIMBS * MAX_BLOCKS];

/// Limb `index` of `words` times 2^`shift`, without a sign. The shift is at most a word.
fn digit(words: &[u64], shift: usize, index: usize) -> i32 {
    let position = 64 + BITS * index - shift;
    let word = |index: usize| words.get(index.wrapping_sub(1)).map_or(0, |word| *word);
    let (low, high, offset) = (word(position / 64), word(position / 64 + 1), position % 64);
    (low >> offset | high << 1 << (63 - offset)) as i32 & LOW_BITS
}

/// `words` times 2^`shift`, with each limb at most 2^12 in magnitude.
pub fn from_words(words: &[u64], shift: usize, limbs: &mut [[u8; 4]]) {
    let mut carry = 0;
    for (index, limb) in limbs.iter_mut().enumerate() {
        let sum = digit(words, shift, index).wrapping_add(carry);
        carry = sum.wrapping_add(1 << (BITS - 1)) >> BITS;
        *limb = sum.wrapping_sub(carry << BITS).to_be_bytes();
    }
}

/// Reduces a number between -M and 2M. The result must start as zero.
pub fn to_residue(limbs: &[[u8; 4]], modulus: &Odd, result: &mut Number) {
    let limbs = limbs.iter().map(|limb| i32::from_be_bytes(*limb));
    let sign = limbs.clone().fold(0, |carry: i32, limb| carry.wrapping_add(limb) >> BITS);
    let is_negative = Mask::if_odd(sign as u64).word() as i32;

    let (mut words, mut carry): ([u64; 8 * MAX_BLOCKS + 3], i32) = ([0; _], 0);
    for (index, limb) in limbs.enumerate() {
        let added = digit(modulus.value.as_flattened(), 0, index) & is_negative;
        let sum = limb.wrapping_add(added).wrapping_add(carry);
        let (digit, word, offset) = ((sum & LOW_BITS) as u64, BITS * index / 64, BITS * index % 64);
        words[word] |= digit << offset;
        words[word + 1] |= digit >> 1 >> (63 - offset);
        carry = sum >> BITS;
    }
    let (blocks, above) = words.split_at(8 * modulus.blocks);
    result.as_flattened_mut()[..blocks.len()].copy_from_slice(blocks);
    modulus.settle(result, above[0] as u8);
}
