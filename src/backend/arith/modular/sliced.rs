//! One number or two, cut into slices of adjacent limbs with a lane each.
//!
//! This is the second method of Fan, Sakiyama and Verbauwhede, "Montgomery Modular Multiplication
//! Algorithm on Multi-Core Systems", with lanes for cores. Vector j holds limb j of every slice, so
//! dividing by 2^52 renames the vectors, and only one limb of each slice changes lanes. With two
//! numbers, the even lanes hold the first and the odd lanes the second.

use core::array::from_fn;

use super::look_up::look_up;
use super::{BLOCK_LIMBS, Compiler, Job, Number, Pick, Ring, Shape};
use crate::backend::arith::radix52::{self, BITS, MASK};
use crate::backend::lanes::{IfmaLanes, MAX_LANES, PerLane};

/// The longest slice whose sums fit the registers.
const LONGEST: usize = 20;

/// Lists the lengths of slice that are compiled. A number takes the first that holds it.
macro_rules! lengths {
    ($($length:literal),*) => {
        const LENGTHS: &[usize] = &[$($length),*];

        impl<L: IfmaLanes> Layout<L> {
            /// Without a factor, it squares. Limbs must be below 2^52, and are so afterwards.
            pub fn multiply(&self, on: impl Compiler, modulus: &[L], value: &mut [L], factor: Option<&[L]>) {
                match value.len() {
                    $($length => on.apart(#[inline(always)] || {
                        let product: [L; $length] = self.product(modulus, value, factor.unwrap_or(value));
                        value.copy_from_slice(&self.carried(product));
                    }),)*
                    _ => unreachable!("the shape has one of these lengths"),
                }
            }
        }
    };
}
lengths!(3, 5, 8, 10, 13, 15, 20);

pub struct Layout<L> {
    limbs: usize,
    slices: usize,
    negated_inverse: L,
    /// The permutation that gives each lane the lowest slice of its number.
    lowest: L,
    /// How many lanes lie between slices.
    step: L,
    /// The permutations that give each lane the next slice and the one before, in a circle.
    above: L,
    below: L,
}

impl<L: IfmaLanes> Layout<L> {
    /// For one number or two. Each lane has the inverse that belongs to its number.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(blocks: usize, numbers: usize, negated_inverse: L) -> Self {
        let turned =
            |by: usize| -> PerLane<u64> { from_fn(|lane| ((lane + by) % MAX_LANES) as u64) };
        Self {
            limbs: BLOCK_LIMBS * blocks,
            slices: MAX_LANES >> (numbers - 1),
            negated_inverse,
            lowest: L::constants(&from_fn(|lane| (lane & (numbers - 1)) as u64)),
            step: L::splat(numbers as u64),
            above: L::constants(&turned(numbers)),
            below: L::constants(&turned(MAX_LANES - numbers)),
        }
    }

    /// Each row adds x times one limb of y and a multiple of m, and drops a limb. The low halves
    /// of the next row's products are added early, as the next multiple waits for them.
    #[cfg_attr(optimized, inline(always))]
    fn product<const K: usize>(&self, m: &[L], x: &[L], y: &[L]) -> [L; K] {
        let (m, x, y) = (&m[..K], &x[..K], &y[..K]);
        let (mut vector, mut slice) = (0, self.lowest);
        let mut limb = y[vector].permute(slice);
        let mut sum = [L::ZERO; K];
        for j in 0..K {
            sum[j] = sum[j].add_low(x[j], limb);
        }
        for rows_left in (0..self.limbs).rev() {
            vector += 1;
            if vector >= K {
                (vector, slice) = (0, slice.add(self.step));
            }
            let next = if rows_left > 0 { y[vector].permute(slice) } else { L::ZERO };
            let multiple = radix52::multiple(sum[0], self.negated_inverse).permute(self.lowest);
            let (dropped, carry) = sum[0].add_low(m[0], multiple).carry(BITS);

            // The next multiple waits for this limb, so its terms are added side by side.
            let side = L::ZERO.add_high(x[0], limb).add_low(x[0], next).add_high(m[0], multiple);
            sum[0] = sum[1].add_low(m[1], multiple).add(side).pinned().add(carry);
            for j in 1..K - 1 {
                let early = sum[j + 1].add_high(x[j], limb).add_low(x[j], next);
                sum[j] = early.add_low(m[j + 1], multiple).add_high(m[j], multiple);
            }
            // The lowest slice drops a zero, which is what the highest needs.
            let top = dropped.pinned().permute(self.above).add_high(x[K - 1], limb);
            sum[K - 1] = top.add_low(x[K - 1], next).add_high(m[K - 1], multiple);
            limb = next;
        }
        sum
    }

    /// Brings each limb below 2^52. The number fits, so the highest slice passes the lowest a zero.
    #[cfg_attr(optimized, inline(always))]
    fn carried<const K: usize>(&self, mut limbs: [L; K]) -> [L; K] {
        let incoming = ripple(&mut limbs, L::ZERO).permute(self.below);

        // That can overflow a slice once more, if all its limbs but the first are full.
        let mut total = L::splat((1 << 60) - (K as u64 - 1) * MASK);
        for limb in &limbs[1..] {
            total = total.add(*limb);
        }
        let first = L::select(total.carry(60).1.mask(), &L::ZERO, &limbs[0].add(incoming));
        let mut overflow = L::ZERO;
        for _ in 2..self.slices {
            overflow = first.add(overflow).carry(BITS).1.permute(self.below);
        }
        ripple(&mut limbs, incoming.add(overflow));
        limbs
    }
}

/// Carries within each slice, and returns what leaves it.
#[cfg_attr(optimized, inline(always))]
fn ripple<L: IfmaLanes, const K: usize>(limbs: &mut [L; K], mut carry: L) -> L {
    for limb in limbs {
        (*limb, carry) = limb.add(carry).carry(BITS);
    }
    carry
}

pub struct Sliced<L, On> {
    on: On,
    blocks: usize,
    numbers: usize,
    layout: Layout<L>,
}

impl<L: IfmaLanes, On: Compiler> Ring for Sliced<L, On> {
    type On = On;
    type Piece = L;
    const ZERO: L = L::ZERO;
    const HAS_LIMBS: bool = true;

    fn takes(blocks: usize, waiting: usize) -> usize {
        waiting.min(if 2 * BLOCK_LIMBS * blocks <= LONGEST * MAX_LANES { 2 } else { 1 })
    }

    /// The space holds the moduli.
    fn shape(blocks: usize, jobs: usize) -> Shape {
        let holds = |length: &&usize| **length * MAX_LANES >= BLOCK_LIMBS * blocks * jobs;
        let length = *LENGTHS.iter().find(holds).expect("it takes only what fits");
        Shape { value: length, space: length }
    }

    fn new(on: On, jobs: &[Job], space: &mut [L]) -> Self {
        let (blocks, numbers) = (jobs[0].modulus.blocks, jobs.len());
        let inverses = from_fn(|lane| jobs[lane & (numbers - 1)].modulus.negated_inverse & MASK);
        let layout = on.apart(
            #[inline(always)]
            || Layout::new(blocks, numbers, L::load(&inverses)),
        );
        let ring = Self { on, blocks, numbers, layout };
        ring.read(&mut [], (jobs, |job| &job.modulus.value), false, space);
        ring
    }

    /// This and `write` run without the CPU features, with which the compiler may use gathers.
    fn read(&self, _: &mut [L], (jobs, pick): (&[Job], Pick), raised: bool, value: &mut [L]) {
        let mut vectors: [PerLane<u64>; LONGEST] = [[0; _]; _];
        let (length, raised_by) = (value.len(), if raised { 8 * self.blocks } else { 0 });
        for (number, job) in jobs.iter().enumerate() {
            let words = pick(job).as_flattened();
            for slice in 0..self.layout.slices {
                let lane = (slice * self.numbers + number) % MAX_LANES;
                for (j, vector) in vectors[..length].iter_mut().enumerate() {
                    vector[lane] = radix52::limb(words, slice * length + j, raised_by);
                }
            }
        }
        for (vector, lanes) in value.iter_mut().zip(&vectors) {
            *vector = L::load(lanes);
        }
    }

    fn write(&self, value: &[L], results: &mut [Number]) -> PerLane<u64> {
        let (mut carries, mut limbs): (PerLane<u64>, _) = ([0; _], [0; LONGEST * MAX_LANES]);
        for (number, result) in results.iter_mut().enumerate() {
            for (j, vector) in value.iter().enumerate() {
                let lanes = vector.store();
                for slice in 0..self.layout.slices {
                    limbs[slice * value.len() + j] = lanes[slice * self.numbers + number];
                }
            }
            for (index, word) in result[..self.blocks].as_flattened_mut().iter_mut().enumerate() {
                *word = radix52::word(&limbs, index);
            }
            carries[number] = radix52::word(&limbs, 8 * self.blocks);
        }
        carries
    }

    fn multiply(&self, space: &mut [L], value: &mut [L], factor: Option<&[L]>) {
        self.layout.multiply(self.on, space, value, factor);
    }

    fn look_up(&self, table: (&[L], usize), wanted: &PerLane<u64>, entry: &mut [L]) {
        self.on.apart(
            #[inline(always)]
            || {
                look_up(table, L::load(wanted).permute(self.layout.lowest), entry);
            },
        );
    }
}
