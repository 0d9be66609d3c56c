//! Products and powers in any ring.

use core::array::from_fn;

use super::linear::last_multiple_below;
use super::{Job, MAX_WINDOW, Number, Operation, Pick, Ring, Shape};
use crate::backend::lanes::PerLane;

/// The most pieces that any operation needs.
pub const MAX_SCRATCH: usize = 4096;

/// The bits of a secret exponent that one product takes.
fn window(shape: Shape, jobs: &[Job]) -> usize {
    // Every product reads the whole table, so a wide one must be small or serve long numbers.
    match (exponent_bits(jobs), shape.value) {
        (..=64, _) => 3,
        (..=320, _) | (..=1536, 16..) | (_, 100..) => 4,
        _ => MAX_WINDOW,
    }
}

fn exponent_bits(jobs: &[Job]) -> usize {
    8 * jobs.iter().map(|job| job.exponent.len()).max().unwrap_or(0)
}

/// The bits of a big-endian number from `position` up, of which there are at least nine.
pub fn bits_from(exponent: &[u8], position: usize) -> u32 {
    let byte = |index: usize| exponent.iter().nth_back(index).map_or(0, |byte| u32::from(*byte));
    (byte(position / 8 + 1) << 8 | byte(position / 8)) >> (position % 8)
}

/// The bits below the highest that is set, from the top. Zero has none.
pub fn public_bits(exponent: &[u8]) -> Option<impl Iterator<Item = bool>> {
    let positions = (0..8 * exponent.len()).rev();
    let mut bits = positions.map(|position| bits_from(exponent, position) & 1 == 1);
    bits.any(|bit| bit).then_some(bits)
}

/// How many pieces [`run`] needs.
pub fn scratch<R: Ring>(operation: Operation, jobs: &[Job]) -> usize {
    let shape = R::shape(jobs[0].modulus.blocks, jobs.len());
    let entries = if operation == Operation::Power { 1 << window(shape, jobs) } else { 0 };
    shape.space + (2 + entries) * shape.value
}

/// Each result must be zero beyond the blocks that its modulus has.
pub fn run<R: Ring>(
    on: R::On,
    operation: Operation,
    jobs: &[Job],
    results: &mut [Number],
    scratch: &mut [R::Piece],
) {
    let shape = R::shape(jobs[0].modulus.blocks, jobs.len());
    let (space, rest) = scratch.split_at_mut(shape.space);
    let (value, rest) = rest.split_at_mut(shape.value);
    let (other, table) = rest.split_at_mut(shape.value);
    let mut work = Work { ring: R::new(on, jobs, space), jobs, space, value, other };

    match operation {
        Operation::Square if !R::HAS_LIMBS => {
            work.start(|job| job.value, false);
            work.square();
        }
        Operation::Square | Operation::Product => {
            work.start(|job| job.value, true);
            work.times(if operation == Operation::Square {
                |job| job.value
            } else {
                |job| job.factor
            });
        }
        Operation::Power | Operation::PublicPower => {
            work.start(|job| job.value, true);
            if R::HAS_LIMBS {
                work.times(Work::<R>::ONE);
            }
            if operation == Operation::Power {
                work.power(table, window(shape, jobs));
            } else {
                work.public_power(jobs[0].exponent);
            }
            work.times(|job| &job.modulus.radix);
        }
    }

    let carries = work.ring.write(work.value, results);
    for ((job, result), carry) in jobs.iter().zip(results).zip(carries) {
        job.modulus.settle(result, carry as u8);
    }
}

struct Work<'a, R: Ring> {
    ring: R,
    jobs: &'a [Job<'a>],
    space: &'a mut [R::Piece],
    value: &'a mut [R::Piece],
    other: &'a mut [R::Piece],
}

impl<R: Ring> Work<'_, R> {
    const ONE: Pick = |job| if R::HAS_LIMBS { &job.modulus.limb_radix } else { &job.modulus.radix };

    fn start(&mut self, pick: Pick, raised: bool) {
        self.ring.read(self.space, (self.jobs, pick), raised, self.value);
    }

    fn times(&mut self, pick: Pick) {
        self.ring.read(self.space, (self.jobs, pick), false, self.other);
        self.times_other();
    }

    fn times_other(&mut self) {
        self.ring.multiply(self.space, self.value, Some(self.other));
    }

    fn square(&mut self) {
        self.ring.multiply(self.space, self.value, None);
    }

    /// Fixed windows, from the top.
    fn power(&mut self, table: &mut [R::Piece], window: usize) {
        let (length, entries) = (self.value.len(), 1 << window);
        self.ring.read(self.space, (self.jobs, Self::ONE), false, &mut table[..length]);
        self.other.copy_from_slice(self.value);
        table[length..][..length].copy_from_slice(self.value);
        for index in 2..entries {
            if index % 2 == 0 {
                self.value.copy_from_slice(&table[index / 2 * length..][..length]);
                self.square();
            } else {
                self.times_other();
            }
            table[index * length..][..length].copy_from_slice(self.value);
        }

        let jobs = self.jobs;
        let wanted = |position: usize| -> PerLane<u64> {
            let digit = |job: &Job| bits_from(job.exponent, position) & (entries as u32 - 1);
            from_fn(|index| jobs.get(index).map_or(1, |job| 1_u32.wrapping_shl(digit(job))).into())
        };
        let mut position = last_multiple_below(exponent_bits(jobs), window);
        self.ring.look_up((table, entries), &wanted(position), self.value);
        while position > 0 {
            position -= window;
            // First, so that it overlaps the end of the last product.
            self.ring.look_up((table, entries), &wanted(position), self.other);
            (0..window).for_each(|_| self.square());
            self.times_other();
        }
    }

    /// Bit by bit, which suits the short and sparse exponents that are public.
    fn public_power(&mut self, exponent: &[u8]) {
        let Some(bits) = public_bits(exponent) else { return self.start(Self::ONE, false) };
        self.other.copy_from_slice(self.value);
        for bit in bits {
            self.square();
            if bit {
                self.times_other();
            }
        }
    }
}
