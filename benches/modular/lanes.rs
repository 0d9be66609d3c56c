//! One product across eight lanes: by rows (method I), and by slices (method II), which ships.

use std::array::from_fn;
use std::hint::black_box;
use std::marker::PhantomData;

use lanecurve::internals::arith::modular::sliced::{Layout, Sliced};
use lanecurve::internals::arith::modular::{BLOCK_LIMBS, Compiler, Odd, Ring};
use lanecurve::internals::arith::radix52::{self, BITS, MASK};
use lanecurve::internals::lanes::{IfmaLanes, MAX_LANES, PerLane};
use lanecurve::internals::visit::{Enable, Visitor, backends};

use crate::{cycles, words};

/// A lane works two limbs behind the one before it, so the last is this many steps late.
const DELAY: usize = 2 * (MAX_LANES - 1);

/// Method I. Lane c does the whole of rows c, c + 8, ..., and streams each limb to the next lane.
struct Rows<L> {
    negated_inverse: L,
    /// At step t, lane c has limb t - 2c.
    modulus: Vec<L>,
    left: Vec<L>,
    /// Lane 0 has what left the last lane at each step.
    stream: Vec<L>,
}

#[inline(always)]
fn passed_on<L: IfmaLanes>(vector: L) -> L {
    vector.permute(L::constants(&[7, 0, 1, 2, 3, 4, 5, 6]))
}

#[inline(always)]
fn skew<L: IfmaLanes>(limbs: &[u64], steps: &mut [L]) {
    let mut recent = [L::ZERO; 2];
    for (index, step) in steps.iter_mut().enumerate() {
        let limb = if index < limbs.len() { limbs[index] } else { 0 };
        *step = L::blend(1, passed_on(recent[0]), L::splat(limb));
        recent = [recent[1], *step];
    }
}

impl<L: IfmaLanes> Rows<L> {
    /// The number of limbs must be a multiple of eight.
    #[inline(always)]
    fn multiply(&mut self, value: &mut [u64], factor: &[u64]) {
        skew(value, &mut self.left);
        self.stream.fill(L::ZERO);
        let steps = self.left.len();
        let (left, modulus) = (&self.left[..steps], &self.modulus[..steps]);
        let stream = &mut self.stream[..steps + DELAY + 1];
        for rows in factor.as_chunks().0 {
            let (rows, [mut multiples, mut high, mut passed]) = (L::load(rows), [L::ZERO; 3]);
            for step in 0..steps {
                let (x, m) = (left[step], modulus[step]);
                let incoming = L::blend(1, passed, stream[step + DELAY + 1]);
                let (own, mut carry) = (high.add_low(x, rows), L::ZERO);
                let sum = if step <= DELAY && step % 2 == 0 {
                    let (starting, sum) = (1 << (step / 2), own.add(incoming));
                    let multiple = radix52::multiple(sum, self.negated_inverse);
                    multiples = L::blend(starting, multiples, multiple);
                    carry = L::blend(starting, carry, sum.add(L::splat(MASK)).carry(BITS).1);
                    sum.add_low(m, multiples)
                } else {
                    own.add_low(m, multiples).add(incoming)
                };
                high = carry.add_high(x, rows).add_high(m, multiples);
                passed = passed_on(sum);
                stream[step] = passed;
            }
        }
        let mut carry = 0;
        for (limb, vector) in value.iter_mut().zip(&stream[DELAY + 1..]) {
            let sum = vector.store()[0] + carry;
            (*limb, carry) = (sum & MASK, sum >> BITS);
        }
    }
}

struct Enabled<E>(PhantomData<E>);

impl<E> Copy for Enabled<E> {}

impl<E> Clone for Enabled<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: Enable> Compiler for Enabled<E> {
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        E::run(work)
    }
}

fn compare<L: IfmaLanes, E: Enable>(blocks: usize) {
    let (on, count) = (Enabled::<E>(PhantomData), BLOCK_LIMBS * blocks);
    let [m, mut x, y] = [1, 1000, 2000].map(|seed| -> Vec<u64> {
        let words = words(8 * blocks, seed);
        (0..count).map(|index| radix52::limb(&words, index, 0)).collect()
    });
    let negated_inverse = L::load(&[Odd::new(&m[0].to_be_bytes()[1..]).negated_inverse & MASK; _]);

    let length = Sliced::<L, Enabled<E>>::shape(blocks, 1).value;
    let sliced = |limbs: &[u64]| -> Vec<L> {
        (0..length).map(|j| L::load(&from_fn(|slice| limbs[slice * length + j]))).collect()
    };
    let (layout, [modulus, mut value, factor]) =
        (Layout::new(blocks, 1, negated_inverse), [&m, &x, &y].map(|limbs| sliced(limbs)));

    let zeros = |extra: usize| vec![L::ZERO; count + DELAY + 1 + extra];
    let mut rows =
        Rows { negated_inverse, modulus: zeros(0), left: zeros(0), stream: zeros(DELAY + 1) };
    skew(&m, &mut rows.modulus);

    let mut first = |x: &mut [u64]| {
        E::run(
            #[inline(always)]
            || rows.multiply(x, black_box(&y)),
        )
    };
    let second = |value: &mut [L]| layout.multiply(on, &modulus, value, Some(black_box(&factor)));
    first(&mut x);
    second(&mut value);
    let stored =
        |vectors: &[L]| -> Vec<PerLane<u64>> { vectors.iter().map(|v| v.store()).collect() };
    assert_eq!(stored(&sliced(&x)), stored(&value), "the methods disagree");
    println!(
        "| {} | {:.0} | {:.0} |",
        512 * blocks,
        cycles(|| first(&mut x)),
        cycles(|| second(&mut value))
    );
}

struct Comparison;

impl Visitor for Comparison {
    fn ifma_lanes<L: IfmaLanes, E: Enable>(&mut self, _: &str) {
        [4, 8, 12, 16].into_iter().for_each(compare::<L, E>);
    }
}

pub fn run() {
    println!(
        "Cycles for one product across eight lanes. Without AVX-512 IFMA there are no rows.\n"
    );
    println!("| Bits | I: rows | II: slices |\n|--:|--:|--:|");
    backends(&mut Comparison);
}
