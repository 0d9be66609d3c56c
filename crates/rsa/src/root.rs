//! The private operation: the e-th root, blinded, by the Chinese remainder theorem, and checked.
//!
//! With a random r, let v = c r^(e - 1) and u = v r = c r^e. Then u^(d - 1) v = c^d. So the secret
//! exponents and primes meet only the uniform u, and a fresh r costs no inversion.

use std::array::from_fn;

use lanecurve::guarded;
use lanecurve::modular::{MAX_BITS, Residue, STACK, mul_batch, pow_batch, pow_public_batch};
use lanecurve::rand_core::TryCryptoRng;

use crate::key::{Numbers, even_below};
use crate::{Error, PrivateKey};

const SIZES_MATCH: &str = "the lists and buffers are made to fit";

/// The stack for so many roots at once.
const fn stack(roots: usize) -> usize {
    STACK + (4 + 16 * roots) * size_of::<Residue>() * if cfg!(debug_assertions) { 4 } else { 1 }
}

impl PrivateKey {
    /// Replaces each block of [`byte_len`](Self::byte_len) bytes with its e-th root (RSASP1).
    ///
    /// This is for paddings that [`sign`](Self::sign) lacks. Bare roots are no safe signatures.
    ///
    /// # Errors
    /// `InputRange`, `Randomness` or `Fault`. Each block then holds its input or its root.
    pub fn roots<R: TryCryptoRng + ?Sized>(
        &self,
        mut blocks: &mut [impl AsMut<[u8]>],
        rng: &mut R,
    ) -> Result<(), Error> {
        let key = &*self.0;
        let mut fill = |bytes: &mut [u8]| rng.try_fill_bytes(bytes).or(Err(Error::Randomness));
        // Eight fill the vectors in every step, and four in the secret powers.
        macro_rules! in_groups_of {
            ($($count:literal),*) => {$(
                let groups: &mut [[_; $count]];
                (groups, blocks) = blocks.as_chunks_mut();
                for group in groups {
                    let group = group.each_mut().map(AsMut::as_mut);
                    guarded::<{ stack($count) }, _>(|| key.roots::<$count>(group, &mut fill))?;
                }
            )*};
        }
        in_groups_of!(8, 4, 1);
        debug_assert!(blocks.is_empty());
        Ok(())
    }
}

impl Numbers {
    fn roots<const N: usize>(
        &self,
        blocks: [&mut [u8]; N],
        fill: &mut dyn FnMut(&mut [u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (n, e) = (&self.modulus, &self.public_exponent[..]);
        let buffer = &mut [0; MAX_BITS / 8][..n.byte_len()];
        let mut inputs: [Residue; N] = from_fn(|_| n.zero());
        let mut blinded = inputs.clone();
        for ((input, r), block) in inputs.iter_mut().zip(&mut blinded).zip(&blocks) {
            let below = n.residue(block).into_option().filter(|_| block.len() == buffer.len());
            *input = below.ok_or(Error::InputRange)?;
            fill(buffer)?;
            *r = n.reduce(buffer);
        }

        let e_less_one = &mut buffer[..e.len()];
        e_less_one.copy_from_slice(e);
        even_below(e_less_one);
        let mut roots = blinded.clone();
        pow_public_batch(&mut roots, e_less_one);
        mul_batch(&mut roots, &inputs).expect(SIZES_MATCH);
        mul_batch(&mut blinded, &roots).expect(SIZES_MATCH);
        self.secret_powers(&mut blinded, buffer);
        mul_batch(&mut roots, &blinded).expect(SIZES_MATCH);

        // A root that is wrong modulo one prime would reveal the other.
        blinded.clone_from(&roots);
        pow_public_batch(&mut blinded, e);
        if blinded != inputs {
            return Err(Error::Fault);
        }
        for (root, block) in roots.iter().zip(blocks) {
            root.write_be_bytes(block).expect(SIZES_MATCH);
        }
        Ok(())
    }

    /// Raises each value to the power d - 1.
    fn secret_powers<'a, const N: usize>(
        &'a self,
        values: &mut [Residue<'a>; N],
        buffer: &mut [u8],
    ) {
        let (n, [p, q]) = (&self.modulus, &self.primes);
        // By prime, so that neighbours have one length even if the primes do not.
        let mut halves: [[Residue; N]; 2] = from_fn(|half| from_fn(|_| self.primes[half].zero()));
        for (index, value) in values.iter().enumerate() {
            value.write_be_bytes(buffer).expect(SIZES_MATCH);
            (halves[0][index], halves[1][index]) = (p.reduce(buffer), q.reduce(buffer));
        }
        let exponents: [[&[u8]; N]; 2] = from_fn(|half| [&self.exponents[half][..]; N]);
        pow_batch(halves.as_flattened_mut(), exponents.as_flattened()).expect(SIZES_MATCH);

        // Garner's formula: b + q ((a - b) / q mod p).
        let (coefficient, prime2) = (p.reduce(&self.coefficient), n.reduce(&self.prime2));
        let [modulo_p, modulo_q] = &mut halves;
        for ((value, a), b) in values.iter_mut().zip(modulo_p).zip(modulo_q) {
            let b = bytes(b, buffer);
            *value = n.reduce(b);
            *a -= &p.reduce(b);
            *a *= &coefficient;
            *value += &(&n.reduce(bytes(a, buffer)) * &prime2);
        }
    }
}

fn bytes<'a>(residue: &Residue, buffer: &'a mut [u8]) -> &'a [u8] {
    let bytes = &mut buffer[..residue.modulus().byte_len()];
    residue.write_be_bytes(bytes).expect(SIZES_MATCH);
    bytes
}

#[test]
fn a_fault_in_one_half_releases_nothing() {
    for (half, count) in [(0, 1), (1, 1), (0, 4), (1, 8)] {
        let mut key =
            PrivateKey::from_key_file(include_bytes!("../tests/signing/keys/2048.pem")).unwrap();
        key.0.exponents[half][50] ^= 4;
        let mut blocks = vec![[7; 256]; count];
        assert_eq!(key.roots(&mut blocks, &mut getrandom::SysRng), Err(Error::Fault));
        assert_eq!(blocks, vec![[7; 256]; count]);
    }
}
