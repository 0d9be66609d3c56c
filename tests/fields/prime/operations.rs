//! The public operations, in fields of every size and form.

use std::convert::Infallible;

use lanecurve::field::{Fp127, Fp25519, PrimeField};
use lanecurve::internals::arith::any_prime::PrimeModulus;
use lanecurve::internals::arith::any_prime::prime::Form;
use lanecurve::rand_core::{TryCryptoRng, TryRng, utils};
use num_bigint::BigUint;
use proptest::prelude::*;
use testkit::random::check;

use super::values::{bytes, element, integer, modulus, pick, power_of_two, value};

/// Gives out its words in turn.
pub struct Replay(pub std::vec::IntoIter<u64>);

impl TryRng for Replay {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next().unwrap())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl TryCryptoRng for Replay {}

/// What a field made of the inputs. Only this is compiled again for each field.
struct Results {
    /// a + b, a - b, -a, a b, a^2, 3 a b + b^2 unreduced, a^exponent, the first word, random.
    values: [BigUint; 9],
    inverse: Option<BigUint>,
    /// Of a, and of its square.
    roots: [Option<BigUint>; 2],
    /// Of a, 0, b, a, 0, b, ...
    inverses: Vec<BigUint>,
    /// Of the [`factors`], each with the next.
    products: Vec<BigUint>,
    /// a = b, a = 0, (a + b) - b = a, and whether `encoded` is accepted.
    answers: [bool; 4],
}

/// a, b, an exponent, an integer to decode, and random words.
type Run = fn([&BigUint; 4], &[u64]) -> Results;

/// Two whole vectors and a remainder, in which the lanes differ.
fn factors<T: Clone + std::ops::Add<Output = T>>(a: T, b: T) -> Vec<T> {
    let pairs =
        std::iter::successors(Some((a, b)), |(a, b)| Some((b.clone(), a.clone() + b.clone())));
    pairs.map(|(first, _)| first).take(20).collect()
}

fn run<F: PrimeField>([a, b, exponent, encoded]: [&BigUint; 4], words: &[u64]) -> Results {
    let (a, b): (F, F) = (element(a), element(b));
    let product = a.mul_unreduced(&b);
    let mut batch: Vec<F> = [a, F::zero(), b].into_iter().cycle().take(67).collect();
    F::batch_invert(&mut batch);
    let mut products = factors(a, b)[..19].to_vec();
    F::batch_mul(&mut products, &factors(a, b)[1..]);
    Results {
        products: products.into_iter().map(value).collect(),
        values: [
            a + b,
            a - b,
            -a,
            a * b,
            a.square(),
            F::reduce(&(product + product + b.mul_unreduced(&b) + product)),
            a.pow(&exponent.to_bytes_le()),
            F::from(words[0]),
            F::random(&mut Replay(Vec::from(words).into_iter())),
        ]
        .map(value),
        inverse: a.invert().into_option().map(value),
        roots: [a, a.square()].map(|x| x.sqrt().into_option().map(value)),
        inverses: batch.into_iter().map(value).collect(),
        answers: [
            a == b,
            a.is_zero().into(),
            a + b - b == a,
            F::from_bytes(&bytes::<F>(encoded)).is_some().into(),
        ],
    }
}

fn check_results(p: &BigUint, run: Run) {
    let encodings = power_of_two(8 * p.bits().div_ceil(8) as usize);
    let words = proptest::collection::vec(any::<u64>(), p.bits().div_ceil(64) as usize + 2);
    check(24, ([pick(), pick(), pick(), pick()], words), |(picks, mut words)| {
        let [a, b] = &[0, 1].map(|i| picks[i].below(p, p));
        let [exponent, encoded] = &[2, 3].map(|i| picks[i].below(&encodings, p));
        let found = run([a, b, exponent, encoded], &words);

        let first = words[0].into();
        words.reverse();
        let (lazy, power) = (a * b * 3_u8 + b * b, a.modpow(exponent, p));
        let values = [a + b, a + p - b, p - a, a * b, a * a, lazy, power, first, integer(&words)];
        assert_eq!(found.values, values.map(|value| value % p));
        assert_eq!(found.answers, [a == b, *a == BigUint::ZERO, true, encoded < p]);

        let products: Vec<_> =
            factors(a.clone(), b.clone()).windows(2).map(|x| &x[0] * &x[1] % p).collect();
        assert_eq!(found.products, products);

        assert_eq!(found.inverse, a.modinv(p));
        let inverses = [a, &BigUint::ZERO, b].map(|x| x.modinv(p).unwrap_or_default());
        assert_eq!(found.inverses, inverses.into_iter().cycle().take(67).collect::<Vec<_>>());

        let [root, root_of_square] = found.roots;
        assert_eq!(root.is_some(), a.modpow(&(p >> 1), p) != p - 1_u8);
        assert!(root.is_none_or(|root| &root * &root % p == *a && !root.bit(0)));
        assert_eq!(root_of_square, Some(if a.bit(0) { p - a } else { a.clone() }));
    });
}

fn check_field<F: PrimeField>() {
    assert!(F::modulus_is_prime());
    assert_eq!(u64::from(F::BITS), modulus::<F>().bits());
    assert_eq!([F::zero(), F::default(), F::one()].map(value), [0_u8, 0, 1].map(BigUint::from));
    check_results(&modulus::<F>(), run::<F>);
}

macro_rules! fields {
    ($($test:ident: $form:ident, $modulus:literal;)*) => {$(
        #[test]
        fn $test() {
            lanecurve::prime_field! {
                struct Fp;
                modulus = $modulus;
            }
            assert_eq!(Fp::PRIME.form, Form::$form);
            check_field::<Fp>();
        }
    )*};
}

fields! {
    three: Mersenne, "3";
    mersenne_61: Mersenne, "2^61 - 1";
    mersenne_89: Mersenne, "2^89 - 1";
    mersenne_521: Mersenne, "2^521 - 1";
    pseudo_mersenne_127: PseudoMersenne, "2^127 - 735";
    pseudo_mersenne_192: PseudoMersenne, "2^192 - 2^62 - 611";
    secp256k1: PseudoMersenne, "2^256 - 2^32 - 977";
    pseudo_mersenne_414: PseudoMersenne, "2^414 - 17";
    pseudo_mersenne_512: PseudoMersenne, "2^512 - 569";
    seventeen: Montgomery, "17";
    goldilocks: Montgomery, "2^64 - 2^32 + 1";
    poly1305: Montgomery, "2^130 - 5";
    nist_224: Montgomery, "2^224 - 2^96 + 1";
    nist_256: Montgomery, "2^256 - 2^224 + 2^192 + 2^96 - 1";
    montgomery_319: Montgomery,
        "0x798412df417cb9e3be58a7fe95b39f0d0d70c708905624fef8ab2c52783b6f39665f86faa0ce10c1";
    nist_384: Montgomery, "2^384 - 2^128 - 2^96 + 2^32 - 1";
    montgomery_576: Montgomery,
        "0xf30825be82f973c77cb14ffd2b673e1a1ae18e1120ac49fdf15658a4f076de72ccbf0df5419c243d\
         d4db9b0f1c9ad2e0050237c3d4a380d84a4c38ea098c1f557f3cfbea468aadab";
}

#[test]
fn built_in_fields() {
    check_field::<Fp25519>();
    check_field::<Fp127>();
}

#[test]
#[allow(clippy::op_ref, reason = "the operators on references are under test")]
fn operators_take_references_and_debug_is_silent() {
    use lanecurve::subtle::{ConditionallyNegatable, ConditionallySelectable};

    lanecurve::prime_field! {
        struct Fp;
        modulus = "101";
    }
    let (a, b) = (Fp::from(7), Fp::from(30));
    assert_eq!([&a + b, a - &b, &a * &b, -&a], [37, 78, 8, 94].map(Fp::from));
    let mut c = Fp::conditional_select(&a, &b, 1.into());
    c += a;
    c *= &a;
    c -= b;
    c.conditional_negate(1.into());
    assert_eq!(c, Fp::from(74));
    assert_eq!(format!("{c:?}"), "Fp { .. }");
}
