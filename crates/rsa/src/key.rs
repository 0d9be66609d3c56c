//! A private key, and the checks that it passes first.

use std::fmt;

use lanecurve::guarded;
use lanecurve::modular::{Backend, MAX_BITS, Modulus, STACK};
use zeroize::Zeroizing;

use crate::Error::{self, Inconsistent};

const MIN_BITS: usize = 2048;
/// A blinding factor that is a multiple of a prime would make the signature fail.
const MIN_PRIME_BITS: usize = 256;
/// The stack in which loading may leave something.
pub(crate) const LOADING_STACK: usize =
    STACK + (32 << 10) * if cfg!(debug_assertions) { 2 } else { 1 };

/// The numbers of a key, big-endian, under their names in RFC 8017.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Components<'a> {
    pub modulus: &'a [u8],
    pub public_exponent: &'a [u8],
    pub private_exponent: &'a [u8],
    pub prime1: &'a [u8],
    pub prime2: &'a [u8],
    pub exponent1: &'a [u8],
    pub exponent2: &'a [u8],
    pub coefficient: &'a [u8],
}

/// A key of two primes, in either order each of at least 256 bits. It is wiped when dropped.
pub struct PrivateKey(pub(crate) Box<Numbers>);

pub(crate) struct Numbers {
    pub modulus: Box<Modulus>,
    pub modulus_bytes: Vec<u8>,
    pub public_exponent: Vec<u8>,
    pub primes: [Box<Modulus>; 2],
    /// Each is one less than the key's, and as long as its prime.
    pub exponents: [Zeroizing<Vec<u8>>; 2],
    pub prime2: Zeroizing<Vec<u8>>,
    pub coefficient: Zeroizing<Vec<u8>>,
}

impl PrivateKey {
    /// Takes a key from its numbers, to run on `backend`.
    ///
    /// # Errors
    /// `KeySize`, or `Inconsistent` with the first number that does not fit the others.
    pub fn from_components(components: &Components, backend: Backend) -> Result<Self, Error> {
        guarded::<LOADING_STACK, _>(|| Numbers::new(components, backend).map(Self))
    }

    /// The length of the modulus.
    pub fn bits(&self) -> usize {
        bit_length(&self.0.modulus_bytes)
    }

    /// The length of every signature.
    pub fn byte_len(&self) -> usize {
        self.0.modulus_bytes.len()
    }
}

impl fmt::Debug for PrivateKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PrivateKey").field("bits", &self.bits()).finish_non_exhaustive()
    }
}

/// Reveals the number's length.
fn trimmed(number: &[u8]) -> &[u8] {
    &number[number.iter().take_while(|byte| **byte == 0).count()..]
}

fn bit_length(trimmed: &[u8]) -> usize {
    trimmed.first().map_or(0, |top| 8 * trimmed.len() - top.leading_zeros() as usize)
}

/// An odd number less one.
pub(crate) fn even_below(number: &mut [u8]) {
    number[number.len() - 1] &= !1;
}

/// A modulus takes 4 KiB, and each move would add as much to the caller's frame.
#[inline(never)]
fn boxed(backend: Backend, bytes: &[u8]) -> Option<Box<Modulus>> {
    backend.modulus(bytes).ok().map(Box::new)
}

fn require(holds: impl Into<bool>, cause: &'static str) -> Result<(), Error> {
    if holds.into() { Ok(()) } else { Err(Inconsistent(cause)) }
}

impl Numbers {
    pub fn new(key: &Components, backend: Backend) -> Result<Box<Self>, Error> {
        let (n, e) = (trimmed(key.modulus), trimmed(key.public_exponent));
        if !(MIN_BITS..=MAX_BITS).contains(&bit_length(n)) {
            return Err(Error::KeySize(bit_length(n)));
        }
        let odd = |bytes, cause| boxed(backend, bytes).ok_or(Inconsistent(cause));
        let modulus = odd(n, "modulus is even")?;
        let is_usable = e != [1] && e.last().is_some_and(|last| last % 2 == 1) && e.len() <= 32;
        require(is_usable, "publicExponent is even, 1, or longer than 256 bits")?;
        let p = odd(key.prime1, "prime1 is even, 1, or too large")?;
        let q = odd(key.prime2, "prime2 is even, 1, or too large")?;
        let is_long = |prime| bit_length(trimmed(prime)) >= MIN_PRIME_BITS;
        require(is_long(key.prime1), "prime1 is shorter than 256 bits")?;
        require(is_long(key.prime2), "prime2 is shorter than 256 bits")?;

        // Numbers that are coprime and divide the modulus have a product that does too.
        let divide = p.reduce(n).is_zero() & q.reduce(n).is_zero();
        let is_multiple = (&modulus.reduce(key.prime1) * &modulus.reduce(key.prime2)).is_zero();
        require(divide & is_multiple, "modulus is not prime1 times prime2")?;
        let is_inverse = &p.reduce(key.coefficient) * &p.reduce(key.prime2) == p.one();
        require(is_inverse, "coefficient is not the inverse of prime2")?;

        let exponents = [
            exponent(&p, key.exponent1, e)
                .ok_or(Inconsistent("exponent1 is wrong, or prime1 is not prime"))?,
            exponent(&q, key.exponent2, e)
                .ok_or(Inconsistent("exponent2 is wrong, or prime2 is not prime"))?,
        ];
        let is_whole = undoes(&p, key.private_exponent, e) && undoes(&q, key.private_exponent, e);
        require(is_whole, "privateExponent does not invert publicExponent")?;

        let [prime2, coefficient] =
            [key.prime2, key.coefficient].map(|bytes| bytes.to_vec().into());
        let (modulus_bytes, public_exponent) = (n.to_vec(), e.to_vec());
        let primes = [p, q];
        Ok(Box::new(Self {
            modulus,
            modulus_bytes,
            public_exponent,
            primes,
            exponents,
            prime2,
            coefficient,
        }))
    }
}

/// Tries one base, which finds a damaged key. One that was built to pass gets no wrong signature
/// either, as each is checked.
fn undoes(prime: &Modulus, private: &[u8], public: &[u8]) -> bool {
    let base = prime.reduce(b"any large number will do");
    private.len() <= MAX_BITS / 8 + 1 && base.pow_public(public).pow(private) == base
}

/// The exponent that [`Numbers`] keeps, if the key's is right.
fn exponent(prime: &Modulus, private: &[u8], public: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let mut padded = Zeroizing::new(vec![0; prime.byte_len()]);
    prime.residue(private).into_option()?.write_be_bytes(&mut padded).ok()?;
    let is_right = padded[padded.len() - 1] & 1 == 1 && undoes(prime, &padded, public);
    even_below(&mut padded);
    is_right.then_some(padded)
}
