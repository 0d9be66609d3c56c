//! Sums of long integers times 128-bit weights, for eight integers at once.
//!
//! A row holds one word of each integer, and the least significant row comes first.

use super::{BLOCK_BYTES, Block};
use crate::backend::arith::any_prime::words::mul_add;

/// Rows of little-endian words, which zeros follow, and their weight.
pub type Weighted<'a> = (&'a [u8], u128);

/// The most terms that a kernel takes at once.
pub const MAX_TERMS: usize = 8;

/// The kernels go through so many rows at a time. They hold a whole number of limbs.
pub const RUN: usize = 13;
const RUN_BYTES: usize = RUN * BLOCK_BYTES;

/// The run that starts at a row. Only a short one is copied.
#[inline(always)]
fn run_at<'a>(bytes: &'a [u8], row: usize, spare: &'a mut [u8; RUN_BYTES]) -> &'a [u8; RUN_BYTES] {
    #[cold]
    #[inline(never)]
    fn padded<'a>(rest: &[u8], spare: &'a mut [u8; RUN_BYTES]) -> &'a [u8; RUN_BYTES] {
        spare.fill(0);
        spare[..rest.len()].copy_from_slice(rest);
        spare
    }
    let rest = bytes.get(row * BLOCK_BYTES..).unwrap_or(&[]);
    rest.first_chunk().unwrap_or_else(|| padded(rest, spare))
}

#[inline(always)]
fn word_at(run: &[u8; RUN_BYTES], row: usize, lane: usize) -> u64 {
    u64::from_le_bytes(run.as_chunks().0[8 * row + lane])
}

/// Adds the terms to the sums, and drops what carries out of the last row.
pub fn add_in_words(sums: &mut [Block], terms: &[Weighted]) {
    let mut spare = [0; RUN_BYTES];
    for &(bytes, weight) in terms {
        let (low, high) = (weight as u64, (weight >> 64) as u64);
        let mut carries = [(0, 0); 8];
        for (index, rows) in sums.chunks_mut(RUN).enumerate() {
            let run = run_at(bytes, RUN * index, &mut spare);
            for (lane, carries) in carries.iter_mut().enumerate() {
                let mut open = *carries;
                for (row, sum) in rows.iter_mut().enumerate() {
                    let word = word_at(run, row, lane);
                    let (column, carry) = mul_add(word, low, sum[lane], open.0);
                    (sum[lane], open) = (column, mul_add(word, high, carry, open.1));
                }
                *carries = open;
            }
        }
    }
}

/// On IFMA's limbs, with a lane for each integer.
#[cfg(any(x86_backends, feature = "internals"))]
pub mod limbs {
    use super::{Block, MAX_TERMS, RUN, RUN_BYTES, Weighted, run_at, word_at};
    use crate::backend::arith::radix52::{self, BITS, MASK};
    use crate::backend::lanes::IfmaLanes;

    const LIMBS: usize = 16;
    const WEIGHT_LIMBS: usize = 3;

    /// Unrolled, so that each shift is a constant and the columns stay in registers.
    macro_rules! each {
        ($index:ident < $count:expr => $body:expr) => {
            unroll!(high < 4 => { unroll!(low < 4 => {
                let $index = 4 * high + low;
                if $index < $count { $body }
            }) })
        };
    }

    /// The columns of one run, and those by which its products reach into the next.
    pub struct Columns<L>(pub [L; LIMBS + WEIGHT_LIMBS]);

    impl<L: IfmaLanes> Columns<L> {
        #[cfg_attr(optimized, inline(always))]
        pub fn add(&mut self, words: &[L; RUN]) {
            each!(i < LIMBS => self.0[i] = self.0[i].add(radix52::limb(words, i, 0)));
        }

        #[cfg_attr(optimized, inline(always))]
        pub fn add_product(&mut self, words: &[L; RUN], weight: &[L; WEIGHT_LIMBS]) {
            each!(i < LIMBS => self.add_row(i, radix52::limb(words, i, 0), weight));
        }

        #[cfg_attr(optimized, inline(always))]
        fn add_row(&mut self, i: usize, limb: L, weight: &[L; WEIGHT_LIMBS]) {
            unroll!(j < 3 => {
                self.0[i + j] = self.0[i + j].add_low(limb, weight[j]);
                self.0[i + j + 1] = self.0[i + j + 1].add_high(limb, weight[j]);
            });
        }

        /// Gives the run's limbs, and moves on to the next run.
        #[cfg_attr(optimized, inline(always))]
        pub fn close(&mut self) -> [L; LIMBS] {
            let (mut limbs, mut carry) = ([L::ZERO; LIMBS], L::ZERO);
            each!(i < LIMBS => (limbs[i], carry) = self.0[i].add(carry).carry(BITS));
            let mut next = [L::ZERO; _];
            unroll!(i < 3 => { next[i] = self.0[LIMBS + i]; });
            next[0] = next[0].add(carry);
            self.0 = next;
            limbs
        }
    }

    /// As [`add_in_words`](super::add_in_words), for at most [`MAX_TERMS`].
    #[cfg_attr(optimized, inline(always))]
    pub fn add<L: IfmaLanes>(sums: &mut [Block], terms: &[Weighted]) {
        let mut weights = [[L::ZERO; WEIGHT_LIMBS]; MAX_TERMS];
        for (limbs, (_, weight)) in weights[..terms.len()].iter_mut().zip(terms) {
            *limbs = array!(j < 3 => L::splat((weight >> (BITS as usize * j)) as u64 & MASK));
        }
        let (whole, rest) = sums.as_chunks_mut::<RUN>();
        let (mut last, mut spare) = ([[0; 8]; RUN], [0; RUN_BYTES]);
        last[..rest.len()].copy_from_slice(rest);

        let (mut columns, mut words) = (Columns([L::ZERO; _]), [L::ZERO; RUN]);
        for index in 0..whole.len() + 1 {
            let rows = whole.get_mut(index).unwrap_or(&mut last);
            each!(i < RUN => words[i] = L::load(&rows[i]));
            columns.add(&words);
            for ((bytes, _), weight) in terms.iter().zip(&weights) {
                let run = run_at(bytes, RUN * index, &mut spare);
                each!(i < RUN => words[i] = row_at(run, i));
                columns.add_product(&words, weight);
            }
            let limbs = columns.close();
            each!(i < RUN => rows[i] = radix52::word(&limbs, i).store());
        }
        rest.copy_from_slice(&last[..rest.len()]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn row_at<L: IfmaLanes>(run: &[u8; RUN_BYTES], row: usize) -> L {
        L::load(&array!(lane < 8 => word_at(run, row, lane)))
    }
}
