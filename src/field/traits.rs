//! What all fields offer.

use core::fmt::{Debug, Display, LowerHex};
use core::hash::Hash;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use core::str::FromStr;

use rand_core::CryptoRng;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

use super::{ParseError, algorithms, wide};

/// Only this crate and its macros may implement the field traits.
pub trait Sealed {}

/// An element of a finite field. No operation's time depends on the elements that it is given,
/// except for text: `Display`, `LowerHex` and `FromStr` are for public elements.
///
/// Text is decimal, or hexadecimal after `0x`, with an optional sign. In a binary field it is
/// hexadecimal. A number outside the field is refused, not reduced.
///
/// The trait is sealed: a new field comes from one of this crate's macros.
pub trait Field:
    Sealed
    + Copy
    + Default
    + Debug
    + Display
    + LowerHex
    + FromStr<Err = ParseError>
    + Eq
    + Hash
    + Send
    + Sync
    + 'static
    + ConstantTimeEq
    + ConditionallySelectable
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + Sum
    + Product
    + for<'a> Sum<&'a Self>
    + for<'a> Product<&'a Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> AddAssign<&'a Self>
    + for<'a> SubAssign<&'a Self>
    + for<'a> MulAssign<&'a Self>
{
    /// The bits that an element needs: the length of the prime, or the degree of the polynomial.
    const BITS: u32;

    /// The shortest array that holds [`BITS`](Self::BITS) bits, little-endian.
    type Bytes: Copy + Debug + Eq + AsRef<[u8]> + AsMut<[u8]> + for<'a> TryFrom<&'a [u8]>;

    /// A sum of any number of products, which share one reduction.
    type Unreduced: Copy + Add<Output = Self::Unreduced>;

    /// The additive identity.
    fn zero() -> Self;

    /// The multiplicative identity.
    fn one() -> Self;

    /// Reads an element; none unless [`to_bytes`](Self::to_bytes) could have written it.
    fn from_bytes(bytes: &Self::Bytes) -> CtOption<Self>;

    /// Reduces a little-endian integer, or polynomial over GF(2), of any length.
    ///
    /// Uniform bytes, 16 more than an element has, give an element within 2^-128 of uniform.
    fn from_wide_bytes(bytes: &[u8]) -> Self {
        wide::reduce(bytes)
    }

    /// The one encoding of this element.
    fn to_bytes(&self) -> Self::Bytes;

    /// An element whose distribution is within 2^-128 of uniform.
    fn random<R: CryptoRng + ?Sized>(rng: &mut R) -> Self;

    /// Whether this is zero.
    #[inline]
    fn is_zero(&self) -> Choice {
        self.ct_eq(&Self::zero())
    }

    /// `self * self`, usually faster.
    #[must_use]
    fn square(&self) -> Self;

    /// Multiplies each value by its factor. With AVX-512 IFMA, most prime fields take eight at a time.
    ///
    /// # Panics
    /// If the slices differ in length.
    fn batch_mul(values: &mut [Self], factors: &[Self]) {
        assert_eq!(values.len(), factors.len(), "the slices differ in length");
        values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
    }

    /// `self * other`, still to be [reduced](Self::reduce).
    fn mul_unreduced(&self, other: &Self) -> Self::Unreduced;

    /// The element that a sum of products stands for.
    fn reduce(sum: &Self::Unreduced) -> Self;

    /// The inverse; none for zero.
    fn invert(&self) -> CtOption<Self>;

    /// Inverts each element, for three products apiece and one inversion in 64. Zeros stay zero.
    fn batch_invert(elements: &mut [Self]) {
        algorithms::batch_invert(elements);
    }

    /// Raises to a little-endian exponent, of which only the length is public. 0^0 is 1.
    #[must_use]
    fn pow(&self, exponent: &[u8]) -> Self {
        algorithms::power(self, exponent)
    }

    /// A square root, if there is one. In a prime field it is the even one.
    fn sqrt(&self) -> CtOption<Self>;
}

/// An integer modulo an odd prime.
pub trait PrimeField: Field + From<u64> {
    /// The prime, little-endian.
    const MODULUS: Self::Bytes;

    /// Repeats the test that the modulus passed when the field was compiled.
    ///
    /// This is the Baillie-PSW test: exact below 2^64, and no composite is known to pass it.
    fn modulus_is_prime() -> bool;
}

/// A polynomial over GF(2) modulo an irreducible one. Bit `i` is the coefficient of x^i.
pub trait BinaryField: Field {
    /// The exponents of the modulus, from the degree down to 0.
    const MODULUS: &'static [u32];

    /// Repeats Rabin's test, which the modulus passed when the field was compiled.
    fn modulus_is_irreducible() -> bool;

    /// The sum of the conjugates, which is 0 or 1.
    fn trace(&self) -> Choice;

    /// A `z` with `z^2 + z = self + trace(self)`. In a field of even degree a call does not compile.
    #[must_use]
    fn half_trace(&self) -> Self;
}
