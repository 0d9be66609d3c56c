//! A product of many powers in any ring, after Bos and Coster. Nothing here may be secret.
//!
//! If a >= b, then g^a h^b = g^(a - b) (g h)^b. Among n sorted exponents, one such product takes
//! nearly log2(n) bits off an exponent. Each turn does that to those which have the highest bit
//! that is left. It cuts them into a strand for each lane, and Horner's rule takes the bit from the
//! last of each strand.

use core::array::from_fn;
use core::cmp::Reverse;

use super::{Job, MAX_BLOCKS, Number, Odd, Ring, ZERO};
use crate::backend::lanes::{MAX_LANES, PerLane};

/// A little-endian base below the modulus, with room for any other, and its exponent.
pub type Power<'a> = (&'a mut [u8], u128);

/// Three values and the ring's space, at ten pieces a block.
const SCRATCH: usize = 6 * 10 * MAX_BLOCKS;

/// The factors of the product, in Montgomery's form.
pub struct Factors {
    pub values: PerLane<Number>,
    pub count: usize,
    /// The bases are used as they come, so each counts as divided by two to this power.
    pub radix_bits: usize,
}

/// It uses up the terms.
pub fn product_vartime<R: Ring>(on: R::On, modulus: &Odd, terms: &mut [Power]) -> Factors {
    let (blocks, count) = (modulus.blocks, R::takes(modulus.blocks, MAX_LANES));
    let (one, block_bits) =
        if R::HAS_LIMBS { (&modulus.limb_radix, 520) } else { (&modulus.radix, 512) };
    let (shape, mut scratch) = (R::shape(blocks, count), [const { R::ZERO }; SCRATCH]);
    let (space, rest) = scratch.split_at_mut(shape.space);
    let (total, rest) = rest.split_at_mut(shape.value);
    let (running, rest) = rest.split_at_mut(shape.value);
    let factor = &mut rest[..shape.value];

    let mut numbers: PerLane<Number> = [*one; _];
    let ring = R::new(on, &jobs(modulus, &numbers)[..count], space);
    let read = |space: &mut [R::Piece], numbers: &PerLane<Number>, value: &mut [R::Piece]| {
        ring.read(space, (&jobs(modulus, numbers)[..count], |job| job.value), false, value);
    };
    let write = |value: &[R::Piece], numbers: &mut PerLane<Number>| {
        let carries = ring.write(value, &mut numbers[..count]);
        for (number, carry) in numbers[..count].iter_mut().zip(carries) {
            if carry != 0 || !is_below_vartime(number, modulus) {
                modulus.settle(number, carry as u8);
            }
        }
    };

    read(space, &numbers, total);
    for bit in (0..u128::BITS).rev() {
        ring.multiply(space, total, None);
        let band = sorted_from_vartime(terms, 1 << bit);
        let length = band.len().div_ceil(count);
        for step in 0..length {
            for (lane, number) in numbers[..count].iter_mut().enumerate() {
                match band.get(lane * length + step) {
                    Some((base, _)) => load(base, number),
                    None => number[..blocks].copy_from_slice(&one[..blocks]),
                }
            }
            if step == 0 {
                read(space, &numbers, running);
                continue;
            }
            read(space, &numbers, factor);
            ring.multiply(space, running, Some(factor));
            write(running, &mut numbers);
            for ((base, _), number) in band.iter_mut().skip(step).step_by(length).zip(&numbers) {
                store(number, base);
            }
        }
        if length > 0 {
            band.chunks_mut(length).for_each(|strand| take_differences(strand, 1 << bit));
            ring.multiply(space, total, Some(running));
        }
    }

    read(space, &[modulus.radix; _], factor);
    ring.multiply(space, total, Some(factor));
    write(total, &mut numbers);
    Factors { values: numbers, count, radix_bits: block_bits * blocks }
}

fn jobs<'a>(modulus: &'a Odd, numbers: &'a PerLane<Number>) -> PerLane<Job<'a>> {
    from_fn(|lane| Job { modulus, value: &numbers[lane], factor: &ZERO, exponent: &[] })
}

/// The terms whose exponents are at least `least`, from the largest down.
fn sorted_from_vartime<'a, 'b>(terms: &'a mut [Power<'b>], least: u128) -> &'a mut [Power<'b>] {
    let mut count = 0;
    for index in 0..terms.len() {
        if terms[index].1 >= least {
            terms.swap(count, index);
            count += 1;
        }
    }
    terms[..count].sort_unstable_by_key(|(_, exponent)| Reverse(*exponent));
    &mut terms[..count]
}

/// Takes from each exponent the next one, and `below` from the last.
fn take_differences(strand: &mut [Power], mut below: u128) {
    for (_, exponent) in strand.iter_mut().rev() {
        (*exponent, below) = (*exponent - below, *exponent);
    }
}

pub fn is_below_vartime(number: &Number, modulus: &Odd) -> bool {
    let [number, modulus] = [&number[..modulus.blocks], modulus.used()].map(<[_]>::as_flattened);
    number.iter().rev().lt(modulus.iter().rev())
}

/// It leaves the words above alone.
pub fn load(bytes: &[u8], number: &mut Number) {
    let ((whole, top), words) = (bytes.as_chunks(), number.as_flattened_mut());
    words.iter_mut().zip(whole).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    if !top.is_empty() {
        words[whole.len()] = top.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte));
    }
}

fn store(number: &Number, bytes: &mut [u8]) {
    let ((whole, top), words) = (bytes.as_chunks_mut(), number.as_flattened());
    whole.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    if !top.is_empty() {
        top.copy_from_slice(&words[whole.len()].to_le_bytes()[..top.len()]);
    }
}
