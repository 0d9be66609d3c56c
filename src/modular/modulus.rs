//! A modulus, and the ways into its residues.

use core::fmt;
use core::slice::from_mut;

use subtle::{Choice, CtOption};

use super::{Backend, Error, MAX_BITS, Residue, STACK};
use crate::backend::arith::modular::linear::{are_equal, from_be_bytes, last_multiple_below};
use crate::backend::arith::modular::{BLOCK_BYTES, Job, Number, Odd, Operation, ZERO};
use crate::backend::word::secret::{all_zero, declassify, wipe_words};
use crate::guarded;

/// An odd number from 3 to 2^8192 - 1. It may be secret, except for its length in bytes.
///
/// Its operations take the time of the next multiple of 512 bits.
#[derive(Clone)]
pub struct Modulus {
    pub(super) odd: Odd,
    radix_squared: Number,
    length: usize,
    pub(super) backend: Backend,
}

impl Backend {
    /// [`Modulus::from_be_bytes`], with the residues' operations on this backend.
    ///
    /// # Errors
    /// As there.
    pub fn modulus(self, bytes: &[u8]) -> Result<Modulus, Error> {
        guarded::<STACK, _>(|| {
            let zeros = bytes.iter().take_while(|byte| declassify(all_zero(&[**byte]))).count();
            match &bytes[zeros..] {
                [] => Err(Error::ModulusTooSmall),
                [only] if declassify(all_zero(&[only ^ 1])) => Err(Error::ModulusTooSmall),
                bytes if bytes.len() > MAX_BITS / 8 => Err(Error::ModulusTooLarge),
                [.., last] if declassify(all_zero(&[last & 1])) => Err(Error::EvenModulus),
                bytes => Ok(Modulus::new(self, bytes)),
            }
        })
    }
}

impl Modulus {
    /// Leading zeros are ignored.
    ///
    /// # Errors
    /// If the number is even, 1, or too large.
    pub fn from_be_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Backend::active().modulus(bytes)
    }

    fn new(backend: Backend, bytes: &[u8]) -> Self {
        let mut modulus =
            Self { odd: Odd::new(bytes), radix_squared: ZERO, length: bytes.len(), backend };
        // The radix of the limbs stands for 2^(8 b), and R^2 stands for R, which is its 64th power.
        let root = Residue { modulus: &modulus, value: modulus.odd.limb_radix };
        let radix_squared = { root }.pow_public(&[64]).value;
        modulus.radix_squared = radix_squared;
        modulus
    }

    /// How many bytes the modulus has, without leading zeros.
    pub fn byte_len(&self) -> usize {
        self.length
    }

    /// The backend that runs the operations on its residues.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The residue of 0.
    pub fn zero(&self) -> Residue<'_> {
        Residue { modulus: self, value: ZERO }
    }

    /// The residue of 1.
    pub fn one(&self) -> Residue<'_> {
        Residue { modulus: self, value: self.odd.radix }
    }

    /// The residue of an integer of any length.
    pub fn reduce(&self, bytes: &[u8]) -> Residue<'_> {
        let first = bytes.len() - last_multiple_below(bytes.len(), self.part());
        let (mut part, mut rest) = bytes.split_at(first);
        let mut sum = self.times_radix(&from_be_bytes(part));
        while !rest.is_empty() {
            (part, rest) = rest.split_at(self.part());
            sum = self.times_radix(&sum.value);
            sum += &self.times_radix(&from_be_bytes(part));
        }
        sum
    }

    /// The residue of an integer, or none unless it is below the modulus.
    pub fn residue(&self, bytes: &[u8]) -> CtOption<Residue<'_>> {
        let (excess, bytes) = bytes.split_at(bytes.len().saturating_sub(self.part()));
        let number = from_be_bytes(bytes);
        let is_below = all_zero(excess) & Choice::from(self.odd.exceeds(&number));
        CtOption::new(self.times_radix(&number), is_below)
    }

    /// The bytes that R spans.
    fn part(&self) -> usize {
        BLOCK_BYTES * self.odd.blocks
    }

    fn times_radix(&self, number: &Number) -> Residue<'_> {
        self.run(Operation::Product, number, &self.radix_squared, &[])
    }

    pub(super) fn run(
        &self,
        operation: Operation,
        value: &Number,
        factor: &Number,
        exponent: &[u8],
    ) -> Residue<'_> {
        let (job, mut result) = (Job { modulus: &self.odd, value, factor, exponent }, self.zero());
        self.backend.0.run(operation, &[job], from_mut(&mut result.value));
        result
    }

    /// The answer is public: a program that mixes moduli is wrong whatever they are.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
            || declassify(are_equal(&self.odd.value, &other.odd.value).into())
    }
}

impl Drop for Modulus {
    fn drop(&mut self) {
        let Odd { value, blocks, negated_inverse, radix, limb_radix } = &mut self.odd;
        for number in [value, radix, limb_radix, &mut self.radix_squared] {
            wipe_words(number[..*blocks].as_flattened_mut());
        }
        wipe_words(from_mut(negated_inverse));
    }
}

impl fmt::Debug for Modulus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Modulus").field("bytes", &self.length).finish_non_exhaustive()
    }
}
