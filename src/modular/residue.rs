//! One residue and its operations.

use core::fmt;
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use subtle::{Choice, ConstantTimeEq};

use super::{Error, Modulus};
use crate::backend::arith::modular::linear::{are_equal, to_be_bytes};
use crate::backend::arith::modular::{Number, Operation, ZERO};
use crate::backend::word::secret::wipe_words;
use crate::backend::word::{Mask, Select};

/// An integer modulo a [`Modulus`]. `+`, `-` and `*` take references.
///
/// # Panics
/// An operation on two residues panics if their moduli differ. That includes comparing them.
#[derive(Clone)]
pub struct Residue<'m> {
    pub(super) modulus: &'m Modulus,
    pub(super) value: Number,
}

impl<'m> Residue<'m> {
    /// The modulus that it came from.
    pub fn modulus(&self) -> &'m Modulus {
        self.modulus
    }

    /// Writes the integer below the modulus, with as many leading zeros as fill `bytes`.
    ///
    /// # Errors
    /// If `bytes` is shorter than [the modulus](Modulus::byte_len), whatever the value.
    pub fn write_be_bytes(&self, bytes: &mut [u8]) -> Result<(), Error> {
        const ONE: Number = {
            let mut one = ZERO;
            one[0][0] = 1;
            one
        };
        if bytes.len() < self.modulus.byte_len() {
            return Err(Error::OutputTooShort);
        }
        to_be_bytes(&self.modulus.run(Operation::Product, &self.value, &ONE, &[]).value, bytes);
        Ok(())
    }

    /// `self * self`, which is faster on some backends.
    #[must_use]
    pub fn square(&self) -> Self {
        self.modulus.run(Operation::Square, &self.value, &ZERO, &[])
    }

    /// Raises to an exponent of which only the length is public. 0^0 is 1.
    #[must_use]
    pub fn pow(&self, exponent: &[u8]) -> Self {
        self.modulus.run(Operation::Power, &self.value, &ZERO, exponent)
    }

    /// Raises to a public exponent, on which the time depends. The residue may still be secret.
    ///
    /// It takes a product for each set bit, so [`pow`](Self::pow) is faster for long random ones.
    #[must_use]
    pub fn pow_public(&self, exponent: &[u8]) -> Self {
        self.modulus.run(Operation::PublicPower, &self.value, &ZERO, exponent)
    }

    /// Whether this is zero.
    pub fn is_zero(&self) -> Choice {
        are_equal(&self.value, &ZERO).into()
    }

    /// Becomes `other` if `choice` is set.
    pub fn conditional_assign(&mut self, other: &Self, choice: Choice) {
        let (other, mask) = (self.beside(other), Mask::from(choice));
        for (block, other) in self.value.iter_mut().zip(other) {
            *block = Select::select(mask, block, other);
        }
    }

    /// The number in another residue of the same modulus.
    #[track_caller]
    fn beside<'a>(&self, other: &'a Residue<'_>) -> &'a Number {
        assert!(self.modulus.is_same(other.modulus), "{}", Error::DifferentModuli);
        &other.value
    }
}

impl AddAssign<&Residue<'_>> for Residue<'_> {
    fn add_assign(&mut self, other: &Residue<'_>) {
        let other = self.beside(other);
        self.modulus.odd.add(&mut self.value, other);
    }
}

impl SubAssign<&Residue<'_>> for Residue<'_> {
    fn sub_assign(&mut self, other: &Residue<'_>) {
        let other = self.beside(other);
        self.modulus.odd.sub(&mut self.value, other);
    }
}

impl MulAssign<&Residue<'_>> for Residue<'_> {
    fn mul_assign(&mut self, other: &Residue<'_>) {
        *self = &*self * other;
    }
}

impl<'m> Add<&Residue<'_>> for &Residue<'m> {
    type Output = Residue<'m>;

    fn add(self, other: &Residue<'_>) -> Residue<'m> {
        let mut sum = self.clone();
        sum += other;
        sum
    }
}

impl<'m> Sub<&Residue<'_>> for &Residue<'m> {
    type Output = Residue<'m>;

    fn sub(self, other: &Residue<'_>) -> Residue<'m> {
        let mut difference = self.clone();
        difference -= other;
        difference
    }
}

impl<'m> Mul<&Residue<'_>> for &Residue<'m> {
    type Output = Residue<'m>;

    fn mul(self, other: &Residue<'_>) -> Residue<'m> {
        self.modulus.run(Operation::Product, &self.value, self.beside(other), &[])
    }
}

impl<'m> Neg for &Residue<'m> {
    type Output = Residue<'m>;

    fn neg(self) -> Residue<'m> {
        &self.modulus.zero() - self
    }
}

impl ConstantTimeEq for Residue<'_> {
    fn ct_eq(&self, other: &Self) -> Choice {
        are_equal(&self.value, self.beside(other)).into()
    }
}

impl PartialEq for Residue<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl Eq for Residue<'_> {}

impl Drop for Residue<'_> {
    fn drop(&mut self) {
        wipe_words(self.value[..self.modulus.odd.blocks].as_flattened_mut());
    }
}

impl fmt::Debug for Residue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Residue").finish_non_exhaustive()
    }
}
