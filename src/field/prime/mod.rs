//! The macro that defines a prime field.

#[cfg(feature = "ff")]
pub mod ff_traits;

/// Defines a constant-time field of integers modulo an odd prime of up to 576 bits.
///
/// The modulus is a string: sums, differences, products and powers of decimal and hexadecimal
/// numbers. The new type implements [`Field`](crate::field::Field) and
/// [`PrimeField`](crate::field::PrimeField).
///
/// ```
/// use lanecurve::field::{Field, PrimeField};
///
/// lanecurve::prime_field! {
///     /// The coordinates of NIST's P-256.
///     pub struct Fp;
///     modulus = "2^256 - 2^224 + 2^192 + 2^96 - 1";
/// }
///
/// let third = Fp::from(3).invert().unwrap();
/// assert_eq!(third + third + third, Fp::one());
/// assert_eq!(Fp::from(16).sqrt().unwrap(), Fp::from(4));
/// ```
///
/// A modulus that is composite, below 3 or too large does not compile.
///
/// ```compile_fail,E0080
/// lanecurve::prime_field! { struct Composite; modulus = "2^255 - 21"; }
/// ```
///
/// With the feature `ff`, a last line such as `generator = 6;` also implements `ff::Field` and
/// `ff::PrimeField`. The number must generate the multiplicative group; the compiler checks only
/// that it is not a square. `Repr` is little-endian, and `MODULUS` is hexadecimal, after `0x`.
#[macro_export]
macro_rules! prime_field {
    (
        $(#[$attribute:meta])* $visibility:vis struct $name:ident;
        modulus = $modulus:expr;
        $(generator = $generator:expr;)?
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy)]
        $visibility struct $name(
            $crate::field::__private::Residue<
                $name,
                { $crate::field::__private::word_count($modulus) },
            >,
        );

        const _: () = {
            // Items in a macro are not hygienic, so these names keep clear of the caller's.
            use $crate::field::__private as __field;
            use $crate::subtle as __subtle;
            const __BITS: u32 = __field::bits($modulus);
            const __WORDS: usize = __BITS.div_ceil(64) as usize;
            const __PRIME: &__field::Prime<__WORDS> = &__field::Prime::new($modulus);
            ::core::assert!(__PRIME.is_prime_vartime(), "the modulus is not prime");

            impl __field::PrimeModulus<__WORDS> for $name {
                const PRIME: &'static __field::Prime<__WORDS> = __PRIME;
            }

            impl $crate::field::Field for $name {
                const BITS: u32 = __BITS;
                type Bytes = [u8; __BITS.div_ceil(8) as usize];
                type Unreduced = __field::Unreduced<Self, __WORDS>;

                #[inline]
                fn zero() -> Self {
                    Self(__field::Residue::ZERO)
                }

                #[inline]
                fn one() -> Self {
                    Self(__field::Residue::ONE)
                }

                #[inline]
                fn from_bytes(bytes: &Self::Bytes) -> __subtle::CtOption<Self> {
                    let (residue, valid) = __field::Residue::from_words(&__field::from_bytes(bytes));
                    __subtle::CtOption::new(Self(residue), valid)
                }

                #[inline]
                fn to_bytes(&self) -> Self::Bytes {
                    __field::to_bytes(&self.0.to_words())
                }

                fn random<__R: $crate::rand_core::CryptoRng + ?Sized>(rng: &mut __R) -> Self {
                    let ::core::result::Result::Ok(element) = __field::random(rng);
                    element
                }

                #[inline(always)]
                fn square(&self) -> Self {
                    Self(__field::Residue::square(&self.0))
                }

                #[inline]
                fn batch_mul(values: &mut [Self], factors: &[Self]) {
                    __field::Residue::batch_mul(values, factors, |element| &element.0, Self);
                }

                #[inline(always)]
                fn mul_unreduced(&self, other: &Self) -> Self::Unreduced {
                    __field::Residue::mul_unreduced(&self.0, &other.0)
                }

                #[inline(always)]
                fn reduce(sum: &Self::Unreduced) -> Self {
                    Self(__field::Residue::reduce(sum))
                }

                #[inline]
                fn invert(&self) -> __subtle::CtOption<Self> {
                    let is_zero = $crate::field::Field::is_zero(self);
                    __subtle::CtOption::new(Self(self.0.invert()), !is_zero)
                }

                #[inline]
                fn sqrt(&self) -> __subtle::CtOption<Self> {
                    let non_residue = const { __field::least_non_residue_vartime(&__PRIME.words) };
                    __field::square_root(self, &__PRIME.words, non_residue)
                }
            }

            impl $crate::field::PrimeField for $name {
                const MODULUS: Self::Bytes = __field::to_bytes(&__PRIME.words);

                #[inline]
                fn modulus_is_prime() -> bool {
                    __PRIME.is_prime_vartime()
                }
            }

            impl ::core::convert::From<u64> for $name {
                #[inline]
                fn from(value: u64) -> Self {
                    Self(__field::Residue::from_word(value))
                }
            }

            impl __subtle::ConstantTimeEq for $name {
                #[inline]
                fn ct_eq(&self, other: &Self) -> __subtle::Choice {
                    self.0.equals(&other.0)
                }
            }

            impl __subtle::ConditionallySelectable for $name {
                #[inline]
                fn conditional_select(a: &Self, b: &Self, choice: __subtle::Choice) -> Self {
                    Self(__field::Residue::choose(choice, &a.0, &b.0))
                }
            }

            impl ::core::ops::Neg for $name {
                type Output = Self;

                #[inline]
                fn neg(self) -> Self {
                    Self(__field::Residue::ZERO) - self
                }
            }

            impl ::core::ops::Add for $name {
                type Output = Self;

                #[inline(always)]
                fn add(self, other: Self) -> Self {
                    Self(__field::Residue::add(&self.0, &other.0))
                }
            }

            impl ::core::ops::Sub for $name {
                type Output = Self;

                #[inline(always)]
                fn sub(self, other: Self) -> Self {
                    Self(__field::Residue::sub(&self.0, &other.0))
                }
            }

            impl ::core::ops::Mul for $name {
                type Output = Self;

                #[inline(always)]
                fn mul(self, other: Self) -> Self {
                    Self(__field::Residue::mul(&self.0, &other.0))
                }
            }

            impl ::core::default::Default for $name {
                #[inline]
                fn default() -> Self {
                    <Self as $crate::field::Field>::zero()
                }
            }

            impl __field::Sealed for $name {}

            $crate::__field_operators!($name);
            $crate::__field_standard!(@prime $name, &__PRIME.words, |words: [u64; __WORDS]| {
                Self(__field::Residue::from_words_vartime(&words))
            });
            $($crate::__prime_ff!($name, $generator);)?
        };
    };
}

#[cfg(not(feature = "ff"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __prime_ff {
    ($name:ident, $generator:expr) => {
        ::core::compile_error!("a generator serves the ff traits: enable lanecurve's feature `ff`");
    };
}
