//! Sums and products of many terms, each with a weight of 128 bits.

use super::{Backend, Error, Modulus, Residue};
use crate::backend::arith::modular::ZERO;
use crate::backend::arith::modular::many_powers_vartime::{is_below_vartime, load};
use crate::backend::arith::modular::weighted_sum::MAX_TERMS;

impl Backend {
    /// Adds long integers times their weights to eight sums, with no modulus.
    ///
    /// Row j of `sums` holds word j of each sum, from the least significant. The bytes of a term
    /// are eight integers in the same layout, with little-endian words and as many zeros after them
    /// as needed. What carries out of the last row is lost; three rows more than the longest term
    /// has are enough. Only the lengths are public. Four terms or more at a time are fastest.
    ///
    /// # Errors
    /// If a term is longer than `sums`.
    pub fn add_weighted(self, sums: &mut [[u64; 8]], terms: &[(&[u8], u128)]) -> Result<(), Error> {
        if terms.iter().any(|(bytes, _)| bytes.len() > size_of_val(sums)) {
            return Err(Error::UnequalLengths);
        }
        terms.chunks(MAX_TERMS).for_each(|terms| self.0.add_weighted(sums, terms));
        Ok(())
    }
}

impl Modulus {
    /// The product of each base to the power of its exponent. **Nothing may be secret**, not even
    /// the modulus.
    ///
    /// It works in `terms`, and overwrites both the bases and the exponents. Among thousands, a
    /// term costs about a dozen products.
    ///
    /// # Errors
    /// If a base does not have as many bytes as [the modulus](Self::byte_len).
    pub fn product_of_powers_vartime(
        &self,
        terms: &mut [(&mut [u8], u128)],
    ) -> Result<Residue<'_>, Error> {
        if terms.iter().any(|(base, _)| base.len() != self.byte_len()) {
            return Err(Error::UnequalLengths);
        }
        let (mut number, mut low, mut high) = (ZERO, 0_u128, 0_u128);
        for (base, exponent) in terms.iter_mut() {
            base.reverse();
            load(base, &mut number);
            if !is_below_vartime(&number, &self.odd) {
                base.reverse();
                self.reduce(base).write_be_bytes(base)?;
                base.reverse();
            }
            let (sum, carry) = low.overflowing_add(*exponent);
            (low, high) = (sum, high + u128::from(carry));
        }

        let factors = self.backend.0.product_of_powers_vartime(&self.odd, terms);
        // One power makes up for the radix that each base lacked.
        let radix = self.reduce(&[2]).pow_public(&factors.radix_bits.to_be_bytes());
        let mut product = radix.pow_public([high, low].map(u128::to_be_bytes).as_flattened());
        for value in &factors.values[..factors.count] {
            product *= &Residue { modulus: self, value: *value };
        }
        Ok(product)
    }
}
