//! One number on 64-bit words. Values stay below R.
//!
//! A sweep multiplies one block by a run of words, and keeps the eight columns that are still open
//! in registers. Products, squares and reductions are all made of sweeps.

use core::array::from_mut;

use super::linear::{low_product, sub_blocks};
use super::{Block, Compiler, Job, MAX_WINDOW, Number, Pick, Ring, Shape};
use crate::backend::arith::any_prime::words::{self, Carry, Row, Rows, mul_add};
use crate::backend::lanes::PerLane;
use crate::backend::word::Mask;

/// The multiplier that a CPU supplies.
pub trait BlockRows: Rows + Compiler {
    /// Whether squares of two blocks get code of their own.
    const HAS_SHORT_SQUARE: bool = false;

    /// `sum + block * factor + addend`.
    #[cfg_attr(all(small_frames, wide_multiplier), inline(always))]
    fn row_plus(self, sum: &Block, block: &Block, factor: u64, addend: u64) -> Row<8> {
        let (lowest, mut carry) = mul_add(block[0], factor, sum[0], addend);
        let mut rest: Block = [0; _];
        for i in 1..8 {
            (rest[i - 1], carry) = mul_add(block[i], factor, sum[i], carry);
        }
        rest[7] = carry;
        Row { lowest, rest }
    }

    /// Doubles a block, and adds the square of each word to a pair of columns. It also adds a carry
    /// of up to 4, for which the low word of any square has room, and returns one of up to 2.
    #[cfg_attr(optimized, inline(always))]
    fn add_diagonal(self, block: &mut Block, words: &[u64; 4], mut addend: u64) -> u64 {
        let ((doubled, top_bit), mut carry) = (words::add(block, block, 0), 0);
        unroll!(i < 4 => {
            let (low, high) = mul_add(words[i], words[i], core::mem::take(&mut addend), 0);
            (block[2 * i], carry) = words::add_with_carry(doubled[2 * i], low, carry);
            (block[2 * i + 1], carry) = words::add_with_carry(doubled[2 * i + 1], high, carry);
        });
        u64::from(top_bit).wrapping_add(carry.into())
    }

    /// Keeps a sum in registers on its way to memory, if the CPU adds there slowly.
    #[inline(always)]
    fn in_registers(self, sum: Block) -> Block {
        sum
    }
}

pub struct Sweeps<On> {
    on: On,
    negated_inverse: u64,
}

impl<On: BlockRows> Ring for Sweeps<On> {
    type On = On;
    type Piece = Block;
    const ZERO: Block = [0; _];
    const HAS_LIMBS: bool = false;

    fn takes(_: usize, _: usize) -> usize {
        1
    }

    /// The space holds the modulus, then a whole product.
    fn shape(blocks: usize, _: usize) -> Shape {
        Shape { value: blocks, space: 3 * blocks }
    }

    fn new(on: On, jobs: &[Job], space: &mut [Block]) -> Self {
        let modulus = jobs[0].modulus;
        space[..modulus.blocks].copy_from_slice(modulus.used());
        Self { on, negated_inverse: modulus.negated_inverse }
    }

    fn read(&self, _: &mut [Block], (jobs, pick): (&[Job], Pick), _: bool, value: &mut [Block]) {
        value.copy_from_slice(&pick(&jobs[0])[..value.len()]);
    }

    fn write(&self, value: &[Block], results: &mut [Number]) -> PerLane<u64> {
        results[0][..value.len()].copy_from_slice(value);
        [0; _]
    }

    fn multiply(&self, space: &mut [Block], value: &mut [Block], factor: Option<&[Block]>) {
        let (on, (modulus, columns)) = (self.on, space.split_at_mut(value.len()));
        // With two blocks, as the primes of RSA-2048 have, loops and calls are a large part.
        if On::HAS_SHORT_SQUARE && factor.is_none() && value.len() == 2 {
            return on.apart(
                #[inline(always)]
                || {
                    let (value, columns) = (&mut value[..2], &mut columns[..4]);
                    square(on, value, columns);
                    reduce(on, &modulus[..2], self.negated_inverse, columns, value);
                },
            );
        }
        match factor {
            Some(factor) => on.apart(
                #[inline(always)]
                || product(on, value, factor, columns),
            ),
            None => on.apart(
                #[inline(always)]
                || square(on, value, columns),
            ),
        }
        on.apart(
            #[inline(always)]
            || reduce(on, modulus, self.negated_inverse, columns, value),
        );
    }

    fn look_up(
        &self,
        (table, entries): (&[Block], usize),
        wanted: &PerLane<u64>,
        entry: &mut [Block],
    ) {
        let (mut masks, mut wanted): ([[u64; 2]; 1 << MAX_WINDOW], u64) = ([[0; _]; _], wanted[0]);
        for mask in &mut masks[..entries] {
            (*mask, wanted) = ([Mask::if_odd(wanted).word(); _], wanted >> 1);
        }
        let (length, masks) = (entry.len(), &masks[..entries]);
        let (pairs, rest) = entry.as_chunks_mut::<2>();
        for (index, pair) in pairs.iter_mut().enumerate() {
            scan(&table[2 * index..], length, masks, pair);
        }
        if let [last] = rest {
            scan(&table[length - 1..], length, masks, from_mut(last));
        }
    }
}

/// Each mask is there twice, which lets the compiler use vectors of two words.
#[inline(never)]
fn scan<const N: usize>(
    table: &[Block],
    stride: usize,
    masks: &[[u64; 2]],
    entry: &mut [Block; N],
) {
    let mut found: [Block; N] = [[0; _]; _];
    for (index, mask) in masks.iter().enumerate() {
        for (found, block) in found.iter_mut().zip(&table[index * stride..][..N]) {
            *found = array!(i < 8 => found[i] | block[i] & mask[i % 2]);
        }
    }
    *entry = found;
}

/// Adds `open + block * factors` to the columns. The carry enters their last block, and leaves it.
#[cfg_attr(optimized, inline(always))]
fn sweep(
    on: impl BlockRows,
    mut open: Block,
    (block, factors): (&Block, &[Block]),
    columns: &mut [Block],
    mut carry: Carry,
) -> Carry {
    let (closed, rest) = columns.split_at_mut(factors.len());
    for (columns, factors) in closed.iter_mut().zip(factors) {
        unroll!(i < 8 => {
            let row = on.row_plus(&open, block, factors[i], columns[i]);
            (columns[i], open) = (row.lowest, row.rest);
        });
    }
    (open, carry) = words::add(&open, &rest[0], carry);
    rest[0] = on.in_registers(open);
    carry
}

#[cfg_attr(optimized, inline(always))]
fn product(on: impl BlockRows, left: &[Block], right: &[Block], columns: &mut [Block]) {
    columns.fill([0; _]);
    for (index, block) in left.iter().enumerate() {
        sweep(on, [0; _], (block, right), &mut columns[index..], 0);
    }
}

/// Twice the products of different words, plus the squares of the words.
#[cfg_attr(optimized, inline(always))]
fn square(on: impl BlockRows, value: &[Block], columns: &mut [Block]) {
    for (pair, block) in columns.as_chunks_mut().0.iter_mut().zip(value) {
        *pair = triangle(on, block);
    }
    let mut carry = 0;
    for index in 1..value.len() {
        let factors = (&value[index - 1], &value[index..]);
        carry = sweep(on, [0; _], factors, &mut columns[2 * index - 1..], carry);
    }
    let (last, halves) = value.as_flattened().as_chunks().0.split_last().expect("there is a block");
    let mut addend = 0;
    for (block, half) in columns.iter_mut().zip(halves) {
        addend = on.add_diagonal(block, half, addend);
    }
    // The sweeps' carry belongs to the last block, and is doubled with it.
    on.add_diagonal(&mut columns[halves.len()], last, addend.wrapping_add(u64::from(carry) << 1));
}

/// Each word of a block times those below it.
#[cfg_attr(optimized, inline(always))]
fn triangle(on: impl Rows, block: &Block) -> [Block; 2] {
    let mut pair: [Block; 2] = [[0; _]; _];
    let columns = pair.as_flattened_mut();
    unroll!(i < 8 => {
        if const { i > 0 } {
            let below: &[u64; i] = block.first_chunk().expect("i is below 8");
            let row = on.stored_row(columns[i..].first_chunk().expect("as is 2i"), below, block[i]);
            columns[i] = row.lowest;
            columns[i + 1..][..i].copy_from_slice(&row.rest);
        }
    });
    pair
}

/// Divides the columns by R, and subtracts the modulus if that does not fit.
#[cfg_attr(optimized, inline(always))]
fn reduce(
    on: impl BlockRows,
    modulus: &[Block],
    negated_inverse: u64,
    columns: &mut [Block],
    value: &mut [Block],
) {
    let mut carry = 0;
    for index in 0..modulus.len() {
        let (mut open, mut multiples): (Block, Block) = (columns[index], [0; _]);
        unroll!(i < 8 => {
            multiples[i] = low_product(open[0], negated_inverse);
            open = on.stored_row(&open, &modulus[0], multiples[i]).rest;
        });
        carry = sweep(on, open, (&multiples, &modulus[1..]), &mut columns[index + 1..], carry);
    }
    let mut borrow = 0;
    for ((block, high), m) in value.iter_mut().zip(&columns[modulus.len()..]).zip(modulus) {
        (*block, borrow) = sub_blocks(high, &words::masked(m, carry), borrow);
    }
}
