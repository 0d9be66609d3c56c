//! Sums and differences of blocks, and the constants that come from doubling.

use super::{BLOCK_BYTES, Block, Number, Odd, ZERO};
use crate::backend::arith::any_prime::words::{self, Carry};
use crate::backend::word::Mask;
use crate::backend::word::secret::opaque;

/// Not `wrapping_mul`, which some AArch64 cores finish early for small operands.
#[inline(always)]
pub fn low_product(left: u64, right: u64) -> u64 {
    words::mul_add(left, right, 0, 0).0
}

/// Zero if there is none. The sum is hidden, or the compiler would make a division of the loop.
pub fn last_multiple_below(limit: usize, step: usize) -> usize {
    let mut multiple = 0;
    while multiple + step < limit {
        multiple = opaque((multiple + step) as isize) as usize;
    }
    multiple
}

/// `value += other`, if the carry `when` is set.
#[inline(always)]
fn add_if(when: Carry, value: &mut [Block], other: &[Block]) -> Carry {
    let mut carry = 0;
    for (block, other) in value.iter_mut().zip(other) {
        (*block, carry) = words::add(block, &words::masked(other, when), carry);
    }
    carry
}

#[inline(always)]
pub fn sub_blocks(left: &Block, right: &Block, mut borrow: Carry) -> (Block, Carry) {
    let mut difference: Block = [0; _];
    for i in 0..8 {
        (difference[i], borrow) = words::sub_with_borrow(left[i], right[i], borrow);
    }
    (difference, borrow)
}

#[inline(always)]
fn sub(value: &mut [Block], other: &[Block]) -> Carry {
    let mut borrow = 0;
    for (block, other) in value.iter_mut().zip(other) {
        (*block, borrow) = sub_blocks(block, other, borrow);
    }
    borrow
}

/// The bytes must fit.
pub fn from_be_bytes(bytes: &[u8]) -> Number {
    let mut number = ZERO;
    let (top, whole) = bytes.as_rchunks::<8>();
    let words = number.as_flattened_mut();
    for (word, bytes) in words.iter_mut().zip(whole.iter().rev()) {
        *word = u64::from_be_bytes(*bytes);
    }
    for byte in top {
        words[whole.len()] = words[whole.len()] << 8 | u64::from(*byte);
    }
    number
}

/// Fills `bytes` with the low end of the number.
pub fn to_be_bytes(number: &Number, bytes: &mut [u8]) {
    let word = |index: usize| number.as_flattened().get(index).map_or(0, |word| *word);
    let (top, whole) = bytes.as_rchunks_mut::<8>();
    top.copy_from_slice(&word(whole.len()).to_be_bytes()[8 - top.len()..]);
    for (index, bytes) in whole.iter_mut().rev().enumerate() {
        *bytes = word(index).to_be_bytes();
    }
}

impl Odd {
    /// The number must be odd and above 1, its first byte must not be zero, and it must fit.
    pub fn new(bytes: &[u8]) -> Self {
        let (value, blocks) = (from_be_bytes(bytes), bytes.len().div_ceil(BLOCK_BYTES));
        // An odd number is its own inverse to three bits, and each of Newton's steps doubles that.
        let inverse = (0..5).fold(value[0][0], |inverse, _| {
            low_product(inverse, 2_u64.wrapping_sub(low_product(inverse, value[0][0])))
        });
        let negated_inverse = inverse.wrapping_neg();
        let mut odd = Self { value, blocks, negated_inverse, radix: ZERO, limb_radix: ZERO };

        let (mut power, start) = (ZERO, 8 * (bytes.len() - 1));
        power.as_flattened_mut()[start / 64] = 1 << (start % 64);
        (start..512 * blocks).for_each(|_| odd.double(&mut power));
        odd.radix = power;
        (0..8 * blocks).for_each(|_| odd.double(&mut power));
        odd.limb_radix = power;
        odd
    }

    #[inline(always)]
    pub fn used(&self) -> &[Block] {
        &self.value[..self.blocks]
    }

    /// Takes `value + carry R`, which is below 2M, to below M.
    pub fn settle(&self, value: &mut Number, carry: Carry) {
        let borrow = sub(value, self.used());
        add_if(borrow ^ carry, value, self.used());
    }

    fn double(&self, value: &mut Number) {
        let mut carry = 0;
        for block in &mut value[..self.blocks] {
            (*block, carry) = words::add(block, block, carry);
        }
        self.settle(value, carry);
    }

    pub fn add(&self, value: &mut Number, other: &Number) {
        let carry = add_if(1, value, &other[..self.blocks]);
        self.settle(value, carry);
    }

    pub fn sub(&self, value: &mut Number, other: &Number) {
        let borrow = sub(value, &other[..self.blocks]);
        add_if(borrow, value, self.used());
    }

    /// Whether a number that is below R is also below M.
    pub fn exceeds(&self, value: &Number) -> Mask {
        let pairs = value.iter().zip(self.used());
        Mask::if_odd(pairs.fold(0, |borrow, (value, m)| sub_blocks(value, m, borrow).1).into())
    }
}

pub fn are_equal(left: &Number, right: &Number) -> Mask {
    let pairs = left.as_flattened().iter().zip(right.as_flattened());
    Mask::if_zero(pairs.fold(0, |any, (left, right)| any | left ^ right))
}
