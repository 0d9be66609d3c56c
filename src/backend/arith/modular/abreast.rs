//! Eight numbers, a lane each, so that nothing crosses lanes and a square saves its equal terms.
//!
//! A sweep multiplies ten limbs by a run of limbs, and keeps the ten columns that are still open in
//! registers. Columns carry only at the end.

use core::array::from_fn;

use super::look_up::look_up;
use super::{BLOCK_LIMBS, Compiler, Job, Number, Pick, Ring, Shape};
use crate::backend::arith::radix52::{self, BITS, MASK, transposed};
use crate::backend::lanes::{IfmaLanes, MAX_LANES, PerLane};

type Ten<L> = [L; BLOCK_LIMBS];

pub struct Abreast<L, On> {
    on: On,
    blocks: usize,
    negated_inverse: L,
}

/// Spare lanes repeat the last job.
fn in_lane<'a, 'b>(jobs: &'a [Job<'b>], lane: usize) -> &'a Job<'b> {
    &jobs[lane.min(jobs.len() - 1)]
}

impl<L: IfmaLanes, On: Compiler> Ring for Abreast<L, On> {
    type On = On;
    type Piece = L;
    const ZERO: L = L::ZERO;
    const HAS_LIMBS: bool = true;

    fn takes(blocks: usize, waiting: usize) -> usize {
        let pays_from = match blocks {
            1 => 3,
            2 | 3 => 5,
            _ => 6,
        };
        if waiting >= pays_from { waiting.min(MAX_LANES) } else { 0 }
    }

    /// The space holds the moduli, then a whole product.
    fn shape(blocks: usize, _: usize) -> Shape {
        Shape { value: BLOCK_LIMBS * blocks, space: 3 * BLOCK_LIMBS * blocks }
    }

    fn new(on: On, jobs: &[Job], space: &mut [L]) -> Self {
        let inverses = from_fn(|lane| in_lane(jobs, lane).modulus.negated_inverse & MASK);
        let ring = Self { on, blocks: jobs[0].modulus.blocks, negated_inverse: L::load(&inverses) };
        let (moduli, columns) = space.split_at_mut(BLOCK_LIMBS * ring.blocks);
        ring.read(columns, (jobs, |job| &job.modulus.value), false, moduli);
        ring
    }

    fn read(&self, space: &mut [L], (jobs, pick): (&[Job], Pick), raised: bool, value: &mut [L]) {
        let numbers: PerLane<&Number> = from_fn(|lane| pick(in_lane(jobs, lane)));
        let (start, raised_by) =
            (space.len() - 8 * self.blocks, if raised { 8 * self.blocks } else { 0 });
        let words = &mut space[start..];
        self.on.apart(
            #[inline(always)]
            || {
                for (index, block) in words.as_chunks_mut().0.iter_mut().enumerate() {
                    *block = transposed(array!(lane < 8 => L::load(&numbers[lane][index])));
                }
                for (index, limb) in value.iter_mut().enumerate() {
                    *limb = radix52::limb(words, index, raised_by);
                }
            },
        );
    }

    fn write(&self, value: &[L], results: &mut [Number]) -> PerLane<u64> {
        self.on.apart(
            #[inline(always)]
            || {
                for index in 0..self.blocks {
                    let mut words: PerLane<L> = [L::ZERO; _];
                    for (i, word) in words.iter_mut().enumerate() {
                        *word = radix52::word(value, 8 * index + i);
                    }
                    for (result, block) in results.iter_mut().zip(&transposed(words)) {
                        result[index] = block.store();
                    }
                }
                radix52::word(value, 8 * self.blocks).store()
            },
        )
    }

    fn multiply(&self, space: &mut [L], value: &mut [L], factor: Option<&[L]>) {
        multiply(self.on, &self.negated_inverse, space, value, factor);
    }

    fn look_up(&self, table: (&[L], usize), wanted: &PerLane<u64>, entry: &mut [L]) {
        self.on.apart(
            #[inline(always)]
            || look_up(table, L::load(wanted), entry),
        );
    }
}

/// Without a factor, it squares. Limbs must be below 2^52, and are so afterwards.
pub fn multiply<L: IfmaLanes>(
    on: impl Compiler,
    negated_inverse: &L,
    space: &mut [L],
    value: &mut [L],
    factor: Option<&[L]>,
) {
    let (modulus, columns) = space.split_at_mut(value.len());
    match factor {
        Some(factor) => on.apart(
            #[inline(always)]
            || product(value, factor, columns),
        ),
        None => on.apart(
            #[inline(always)]
            || square(value, columns),
        ),
    }
    on.apart(
        #[inline(always)]
        || reduce(modulus, *negated_inverse, columns, value),
    );
}

#[inline(always)]
fn ten<L: Copy>(limbs: &[L]) -> Ten<L> {
    *limbs.first_chunk().expect("there is a whole block")
}

/// Adds `block * factor`, which closes the lowest column and opens `top`.
#[cfg_attr(optimized, inline(always))]
fn row<L: IfmaLanes>(open: &mut Ten<L>, block: &Ten<L>, factor: L, top: L) -> L {
    let closed = open[0].add_low(block[0], factor);
    for i in 1..BLOCK_LIMBS {
        open[i - 1] = open[i].add_low(block[i], factor).add_high(block[i - 1], factor);
    }
    open[BLOCK_LIMBS - 1] = top.add_high(block[BLOCK_LIMBS - 1], factor);
    closed
}

/// Adds `block * factors` to the columns, of which the first ten are in `open`.
#[cfg_attr(optimized, inline(always))]
fn sweep<L: IfmaLanes>(mut open: Ten<L>, block: &Ten<L>, factors: &[L], columns: &mut [L]) {
    let columns = &mut columns[..factors.len() + BLOCK_LIMBS];
    for (j, factor) in factors.iter().enumerate() {
        columns[j] = row(&mut open, block, *factor, columns[j + BLOCK_LIMBS]);
    }
    columns[factors.len()..].copy_from_slice(&open);
}

#[cfg_attr(optimized, inline(always))]
fn product<L: IfmaLanes>(left: &[L], right: &[L], columns: &mut [L]) {
    columns.fill(L::ZERO);
    for (index, block) in left.as_chunks().0.iter().enumerate() {
        let columns = &mut columns[BLOCK_LIMBS * index..];
        sweep(ten(columns), &{ *block }, right, columns);
    }
}

/// Twice the products of different limbs, plus the squares of the limbs.
#[cfg_attr(optimized, inline(always))]
fn square<L: IfmaLanes>(value: &[L], columns: &mut [L]) {
    let blocks: &[Ten<L>] = value.as_chunks().0;
    for (pair, block) in columns.as_chunks_mut().0.iter_mut().zip(blocks) {
        let mut triangle = [L::ZERO; 2 * BLOCK_LIMBS];
        unroll!(row < BLOCK_LIMBS => {
            let i = row;
            for j in 0..i {
                triangle[i + j] = triangle[i + j].add_low(block[i], block[j]);
                triangle[i + j + 1] = triangle[i + j + 1].add_high(block[i], block[j]);
            }
        });
        *pair = triangle;
    }
    for index in 1..blocks.len() {
        let columns = &mut columns[BLOCK_LIMBS * (2 * index - 1)..];
        sweep(ten(columns), &{ blocks[index - 1] }, &value[BLOCK_LIMBS * index..], columns);
    }
    for ([low, high], limb) in columns.as_chunks_mut().0.iter_mut().zip(value) {
        *low = low.add(*low).add_low(*limb, *limb);
        *high = high.add(*high).add_high(*limb, *limb);
    }
}

/// Divides the columns by the radix.
#[cfg_attr(optimized, inline(always))]
fn reduce<L: IfmaLanes>(modulus: &[L], negated_inverse: L, columns: &mut [L], value: &mut [L]) {
    let (lowest, upper) = (ten(modulus), &modulus[BLOCK_LIMBS..]);
    for index in 0..modulus.len() / BLOCK_LIMBS {
        let (cleared, columns) = columns[BLOCK_LIMBS * index..].split_at_mut(BLOCK_LIMBS);
        let (mut open, mut multiples): (Ten<L>, Ten<L>) = (ten(cleared), [L::ZERO; _]);
        for (multiple, top) in multiples.iter_mut().zip(&columns[..BLOCK_LIMBS]) {
            *multiple = radix52::multiple(open[0], negated_inverse);
            let carry = row(&mut open, &lowest, *multiple, *top).carry(BITS).1;
            open[0] = open[0].add(carry);
        }
        sweep(open, &multiples, upper, columns);
    }
    let mut carry = L::ZERO;
    for (limb, column) in value.iter_mut().zip(&columns[modulus.len()..]) {
        (*limb, carry) = column.add(carry).carry(BITS);
    }
}
