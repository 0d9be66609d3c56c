//! Operations on many residues, each of which may have a modulus of its own.

use core::array::from_fn;

use super::{Error, Residue};
use crate::backend::arith::modular::{Job, Number, Operation, ZERO};
use crate::backend::dispatch::guard::{KEY_STACK, guarded};
use crate::backend::lanes::{MAX_LANES, PerLane};
use crate::backend::word::secret::wipe_words;

/// Multiplies each value by its factor.
///
/// # Errors
/// If the lists differ in length, or a value and its factor differ in their moduli.
pub fn mul_batch(values: &mut [Residue<'_>], factors: &[Residue<'_>]) -> Result<(), Error> {
    if values.len() != factors.len() {
        return Err(Error::UnequalLengths);
    }
    if !values.iter().zip(factors).all(|(value, factor)| value.modulus.is_same(factor.modulus)) {
        return Err(Error::DifferentModuli);
    }
    deal(Operation::Product, values, &|index| (&factors[index].value, &[]));
    Ok(())
}

/// Raises each value to its exponent, as [`Residue::pow`] does.
///
/// Neighbours whose moduli have the same number of 512-bit blocks share vectors, and take the time
/// of their longest exponent. That pays from two values on.
///
/// # Errors
/// If the lists differ in length.
pub fn pow_batch(values: &mut [Residue<'_>], exponents: &[impl AsRef<[u8]>]) -> Result<(), Error> {
    if values.len() != exponents.len() {
        return Err(Error::UnequalLengths);
    }
    deal(Operation::Power, values, &|index| (&ZERO, exponents[index].as_ref()));
    Ok(())
}

/// Raises every value to one public exponent, as [`Residue::pow_public`] does.
pub fn pow_public_batch(values: &mut [Residue<'_>], exponent: &[u8]) {
    deal(Operation::PublicPower, values, &|_| (&ZERO, exponent));
}

/// `operands` gives the factor and the exponent for an index.
fn deal<'a>(
    operation: Operation,
    values: &mut [Residue<'_>],
    operands: &dyn Fn(usize) -> (&'a Number, &'a [u8]),
) {
    // The results pass through the registers after the kernel's own guard has ended.
    guarded::<KEY_STACK, ()>(|| deal_in_turn(operation, values, operands));
}

fn deal_in_turn<'a>(
    operation: Operation,
    values: &mut [Residue<'_>],
    operands: &dyn Fn(usize) -> (&'a Number, &'a [u8]),
) {
    let (mut results, mut done): (PerLane<Number>, usize) = ([ZERO; _], 0);
    while let waiting @ [first, ..] = &values[done..] {
        let (backend, blocks) = (first.modulus.backend, first.modulus.odd.blocks);
        let alike = waiting
            .iter()
            .take(MAX_LANES)
            .take_while(|value| value.modulus.backend == backend)
            .count();
        let jobs: PerLane<Job> = from_fn(|lane| {
            let index = done + lane.min(alike - 1);
            let (Residue { modulus, value }, (factor, exponent)) =
                (&values[index], operands(index));
            Job { modulus: &modulus.odd, value, factor, exponent }
        });
        let count = backend.0.run(operation, &jobs[..alike], &mut results);
        for (value, result) in values[done..][..count].iter_mut().zip(&mut results) {
            value.value[..blocks].copy_from_slice(&result[..blocks]);
            wipe_words(result[..blocks].as_flattened_mut());
        }
        done += count;
    }
}
