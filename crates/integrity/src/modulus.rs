//! A fresh modulus, and the one secret that makes tagging fast.

use lanecurve::modular::{Modulus, Residue, pow_batch};
use zeroize::Zeroizing;

use crate::Error;
use crate::format::{NUMBER_BYTES, Number};

const ODD: &str = "the number is odd and large";
const FITS: &str = "the lengths match";

type Half = Zeroizing<[u8; NUMBER_BYTES / 2]>;

/// N = p q, and (p - 1)(q - 1) / 4, which is odd and a multiple of the order of 2.
pub fn draw() -> Result<(Number, Modulus), Error> {
    let primes = [prime()?, prime()?];
    let order = product(&primes.each_ref().map(halved));
    Ok((*product(&primes), Modulus::from_be_bytes(&*order).expect(ODD)))
}

fn product([left, right]: &[Half; 2]) -> Zeroizing<Number> {
    let above = Modulus::from_be_bytes(&[0xff; NUMBER_BYTES]).expect(ODD);
    let mut bytes: Zeroizing<Number> = Zeroizing::new([0; _]);
    (&above.reduce(&**left) * &above.reduce(&**right)).write_be_bytes(&mut *bytes).expect(FITS);
    bytes
}

fn halved(number: &Half) -> Half {
    let byte = |i: usize| number[i] >> 1 | i.checked_sub(1).map_or(0, |above| number[above] << 7);
    Zeroizing::new(std::array::from_fn(byte))
}

/// It is 7 modulo 8, so that 2 is a square and (p - 1) / 2 is odd. The top two bits are set, so
/// that the product of two has its full length.
///
/// There is no sieve, which would divide a secret. Only which candidates fail is public.
fn prime() -> Result<Half, Error> {
    loop {
        let mut candidates: [Half; 8] = std::array::from_fn(|_| Zeroizing::new([0; _]));
        for candidate in &mut candidates {
            getrandom::fill(&mut **candidate)?;
            candidate[0] |= 0xc0;
            candidate[NUMBER_BYTES / 2 - 1] |= 7;
        }
        let moduli =
            candidates.each_ref().map(|bytes| Modulus::from_be_bytes(&**bytes).expect(ODD));
        let exponents = candidates.each_ref().map(halved);
        let mut powers = moduli.each_ref().map(|modulus| modulus.reduce(&[2]));
        pow_batch(&mut powers, &exponents).expect(FITS);
        let passes =
            |&i: &usize| powers[i] == moduli[i].one() && is_prime(&moduli[i], &exponents[i]);
        if let Some(index) = (0..candidates.len()).find(passes) {
            return Ok(candidates[index].clone());
        }
    }
}

/// Miller and Rabin's test, for a random number that is 3 modulo 4.
fn is_prime(candidate: &Modulus, half: &Half) -> bool {
    let mut powers: [Residue; 8] =
        [3, 5, 7, 11, 13, 17, 19, 23].map(|base| candidate.reduce(&[base]));
    pow_batch(&mut powers, &[half; 8]).expect(FITS);
    let one = candidate.one();
    powers.iter().all(|power| ((power - &one).is_zero() | (power + &one).is_zero()).into())
}

#[test]
fn primes_are_prime_and_fresh() {
    use num_bigint::BigUint;

    let [p, q] = [prime(), prime()].map(|prime| BigUint::from_bytes_be(&*prime.unwrap()));
    assert!(p != q && p.bits() == 1024);
    assert_eq!(BigUint::from(31_u8).modpow(&(&p - 1_u8), &p), BigUint::from(1_u8));
}

/// 2^11 - 1 = 23 * 89 passes the test to base 2, as 2^13 - 1 does.
#[test]
fn a_pseudoprime_is_refused() {
    for (number, expected) in [(2047_u16, false), (8191, true)] {
        let mut bytes: Half = Zeroizing::new([0; _]);
        bytes[NUMBER_BYTES / 2 - 2..].copy_from_slice(&number.to_be_bytes());
        let modulus = Modulus::from_be_bytes(&*bytes).unwrap();
        assert_eq!(modulus.reduce(&[2]).pow(&*halved(&bytes)), modulus.one());
        assert_eq!(is_prime(&modulus, &halved(&bytes)), expected);
    }
}
