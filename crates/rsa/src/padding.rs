//! The encodings of RFC 8017, section 9. They see only what the signature makes public.

use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::Error;

/// A hash from the SHA-2 family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

/// A kind of signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// RSASSA-PKCS1-v1_5, which gives one signature for each message.
    Pkcs1v15(Hash),
    /// RSASSA-PSS as TLS uses it: MGF1 has the same hash, and the salt is as long as a digest.
    Pss(Hash),
}

impl Hash {
    /// The length of a digest.
    pub fn byte_len(self) -> usize {
        match self {
            Self::Sha256 => 32,
            Self::Sha384 => 48,
            Self::Sha512 => 64,
        }
    }

    fn of(self, parts: &[&[u8]]) -> Vec<u8> {
        fn digest<D: Digest>(parts: &[&[u8]]) -> Vec<u8> {
            parts.iter().fold(D::new(), D::chain_update).finalize().to_vec()
        }
        match self {
            Self::Sha256 => digest::<Sha256>(parts),
            Self::Sha384 => digest::<Sha384>(parts),
            Self::Sha512 => digest::<Sha512>(parts),
        }
    }

    /// The DER of a DigestInfo, up to the digest.
    fn prefix(self) -> [u8; 19] {
        // These hashes are numbered 2.16.840.1.101.3.4.2.1 to 3, in the order of their lengths.
        let length = self.byte_len() as u8;
        let arc = length / 16 - 1;
        [
            0x30,
            17 + length,
            0x30,
            13,
            6,
            9,
            0x60,
            0x86,
            0x48,
            1,
            0x65,
            3,
            4,
            2,
            arc,
            5,
            0,
            4,
            length,
        ]
    }
}

impl Scheme {
    fn hash(self) -> Hash {
        let (Self::Pkcs1v15(hash) | Self::Pss(hash)) = self;
        hash
    }

    pub(crate) fn digest(self, message: &[u8]) -> Vec<u8> {
        self.hash().of(&[message])
    }

    /// A number below any modulus of `bits` bits, in as many bytes as that has.
    pub(crate) fn encode(self, digest: &[u8], bits: usize) -> Result<Vec<u8>, Error> {
        if digest.len() != self.hash().byte_len() {
            return Err(Error::DigestLength);
        }
        match self {
            Self::Pkcs1v15(hash) => {
                let filler = vec![0xff; bits.div_ceil(8) - 3 - hash.prefix().len() - digest.len()];
                Ok([&[0, 1], &filler[..], &[0], &hash.prefix(), digest].concat())
            }
            Self::Pss(hash) => {
                let mut salt = vec![0; hash.byte_len()];
                getrandom::fill(&mut salt).or(Err(Error::Randomness))?;
                Ok(pss(hash, digest, &salt, bits))
            }
        }
    }
}

fn pss(hash: Hash, digest: &[u8], salt: &[u8], bits: usize) -> Vec<u8> {
    // The encoding has one bit less than the modulus, which can make it a byte shorter.
    let length = (bits - 1).div_ceil(8);
    let seed = hash.of(&[&[0; 8], digest, salt]);
    let mut masked = [&vec![0; length - seed.len() - salt.len() - 2][..], &[1], salt].concat();
    let mask = (0_u32..).flat_map(|counter| hash.of(&[&seed, &counter.to_be_bytes()]));
    masked.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    masked[0] &= 0xff >> (8 * length - (bits - 1));
    [&[0][..bits.div_ceil(8) - length], &masked, &seed, &[0xbc]].concat()
}
