//! Products in a prime field, on the best multiplier that the CPU has, and all that needs them.

#![allow(missing_docs, reason = "the macros reach these items, but users do not")]

#[cfg(all(x86_backends, feature = "asm"))]
use core::marker::PhantomData;

use subtle::Choice;

#[cfg(all(x86_backends, feature = "asm"))]
use crate::backend::arch::x86_64::cpu::Adx;
use crate::backend::arith::any_prime::integer::from_word;
use crate::backend::arith::any_prime::prime::Form;
use crate::backend::arith::any_prime::words::{self, Plain, SHORT};
use crate::backend::arith::any_prime::{PrimeModulus, Residue, Unreduced, montgomery};

/// Defines `$name` as `$generic` on the best multiplier.
///
/// Up to four words it is inlined. A call would pass through memory, where the compiler copies
/// single words in pairs, and the CPU then stalls for a quarter of a product's time. Up to two
/// words the compiler's instructions are as good as ours.
macro_rules! dispatch {
    ($name:ident = $generic:ident($($argument:ident: $type:ty),*) -> $result:ty) => {
        #[inline(always)]
        pub fn $name($($argument: &$type),*) -> $result {
            #[cfg(all(x86_backends, feature = "asm"))]
            #[inline(always)]
            fn best<M: PrimeModulus<N>, const N: usize>($($argument: &$type),*) -> $result {
                /// Serves a program's first product, and CPUs without ADX.
                #[cold]
                #[inline(never)]
                fn plain<M: PrimeModulus<N>, const N: usize>($($argument: &$type),*) -> $result {
                    super::detection::detected::<Adx>();
                    Residue::$generic(Plain, $($argument),*)
                }
                match super::detection::known::<Adx>() {
                    Some(adx) => Residue::$generic(adx, $($argument),*),
                    None if const { N > SHORT } => plain($($argument),*),
                    None => plain($(&$argument.copied()),*).copied(),
                }
            }

            #[cfg(not(all(x86_backends, feature = "asm")))]
            #[inline(always)]
            fn best<M: PrimeModulus<N>, const N: usize>($($argument: &$type),*) -> $result {
                Residue::$generic(Plain, $($argument),*)
            }

            #[inline(never)]
            fn call<M: PrimeModulus<N>, const N: usize>($($argument: &$type),*) -> $result {
                best($($argument),*)
            }

            if const { N <= 2 && cfg!(wide_multiplier) } {
                Self::$generic(Plain, $($argument),*)
            } else if const { N <= SHORT && cfg!(all(wide_multiplier, small_frames)) } {
                best($($argument),*)
            } else {
                call($($argument),*)
            }
        }
    };
}

impl<M: PrimeModulus<N>, const N: usize> Residue<M, N> {
    /// The element, and whether the integer is below p. If it is not, the element is zero.
    #[inline]
    pub fn from_words(words: &[u64; N]) -> (Self, Choice) {
        let below = words::sub(words, &M::PRIME.words).1;
        (Self::from_small(words::masked(words, below)), below.into())
    }

    #[inline]
    pub fn from_word(word: u64) -> Self {
        if const { N == 1 && matches!(M::PRIME.form, Form::Mersenne) } {
            return Self::new(montgomery::mul(Plain, M::PRIME, &[word; N], &M::PRIME.radix));
        }
        Self::from_small(from_word(word))
    }

    /// From an integer below p; in Montgomery's form, below R.
    #[inline(always)]
    fn from_small(words: [u64; N]) -> Self {
        if const { matches!(M::PRIME.form, Form::Montgomery) } {
            Self::mul(&Self::new(words), &Self::new(M::PRIME.radix_squared))
        } else {
            Self::new(words)
        }
    }

    /// The integer below p.
    #[inline]
    pub fn to_words(&self) -> [u64; N] {
        if const { matches!(M::PRIME.form, Form::Montgomery) } {
            Self::mul(&Self::new(from_word(1)), self).0
        } else {
            self.canonical()
        }
    }

    dispatch!(mul = mul_on(left: Residue<M, N>, right: Residue<M, N>) -> Residue<M, N>);
    dispatch!(square = square_on(value: Residue<M, N>) -> Residue<M, N>);
    dispatch!(reduce = reduce_on(sum: Unreduced<M, N>) -> Residue<M, N>);
    dispatch!(
        mul_unreduced = mul_unreduced_on(left: Residue<M, N>, right: Residue<M, N>)
            -> Unreduced<M, N>
    );

    /// For elements that wrap a residue. The other forms reduce so cheaply, and the products of two
    /// words are so short, that they are not worth moving into lanes.
    #[inline]
    pub fn batch_mul(
        values: &mut [M],
        factors: &[M],
        unwrap: impl Fn(&M) -> &Self + Copy,
        wrap: impl Fn(Self) -> M + Copy,
    ) {
        assert_eq!(values.len(), factors.len(), "the slices differ in length");
        #[cfg(x86_backends)]
        let (values, factors) = if const { N > 2 && matches!(M::PRIME.form, Form::Montgomery) }
            && values.len() >= crate::backend::lanes::MAX_LANES
            && let Some(ifma) = super::detection::detected()
        {
            let (values, factors) = (values.as_chunks_mut(), factors.as_chunks());
            crate::backend::arch::x86_64::slices::multiply(ifma, values.0, factors.0, unwrap, wrap);
            (values.1, factors.1)
        } else {
            (values, factors)
        };
        for (value, factor) in values.iter_mut().zip(factors) {
            *value = wrap(Self::mul(unwrap(value), unwrap(factor)));
        }
    }

    /// Zero gives zero. Raises to the power p - 2, as division steps need signed 128-bit sums.
    #[cfg(not(wide_multiplier))]
    pub fn invert(&self) -> Self {
        let exponent = words::sub(&M::PRIME.words, &from_word(2)).0;
        (0..M::PRIME.bits).rev().fold(Self::ONE, |power, index| {
            let squared = Self::square(&power);
            if crate::backend::arith::any_prime::integer::bit(&exponent, index) {
                Self::mul(&squared, self)
            } else {
                squared
            }
        })
    }
}

// A rare call gets a copy, so that the original need not leave its registers.
#[cfg(all(x86_backends, feature = "asm"))]
impl<M, const N: usize> Residue<M, N> {
    #[inline(always)]
    fn copied(&self) -> Self {
        Self(words::copied(&self.0), PhantomData)
    }
}

#[cfg(all(x86_backends, feature = "asm"))]
impl<M, const N: usize> Unreduced<M, N> {
    #[inline(always)]
    fn copied(&self) -> Self {
        Self([words::copied(&self.0[0]), words::copied(&self.0[1])], PhantomData)
    }
}
