//! Which of OpenSSL's settings for a signature are a scheme of ours, and the hashing for them.

use std::ffi::{CStr, c_int};

use lanecurve_rsa::{Hash, Scheme};
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::abi::{Param, Requests};

const PKCS1_PADDING: i32 = 1;
const PSS_PADDING: i32 = 6;
/// The salt is as long as the digest.
const SALT_AS_DIGEST: i32 = -1;
/// Likewise if the key has room for it, as ours have.
const SALT_UP_TO_DIGEST: i32 = -4;

/// Any other name is left to the default provider.
pub fn hash_named(name: &[u8]) -> Option<Hash> {
    let name = name.to_ascii_uppercase();
    match [&b"SHA2-"[..], b"SHA-", b"SHA"].into_iter().find_map(|start| name.strip_prefix(start))? {
        b"256" => Some(Hash::Sha256),
        b"384" => Some(Hash::Sha384),
        b"512" => Some(Hash::Sha512),
        _ => None,
    }
}

/// `get` fills in requests from a context of the default provider's.
pub fn scheme(get: &dyn Fn(Requests) -> c_int) -> Option<Scheme> {
    let integer = |key: &'static CStr| -> Option<i32> {
        let mut value = i32::MIN;
        (get(Requests::new(&mut [Param::integer_place(key, &mut value), Param::END])) > 0)
            .then_some(value)
    };
    let hash = |key: &'static CStr| -> Option<Hash> {
        let mut name = [0; 80];
        let found = get(Requests::new(&mut [Param::text_place(key, &mut name), Param::END])) > 0;
        hash_named(CStr::from_bytes_until_nul(&name).ok().filter(|_| found)?.to_bytes())
    };
    let digest = hash(c"digest")?;
    match integer(c"pad-mode")? {
        PKCS1_PADDING => Some(Scheme::Pkcs1v15(digest)),
        PSS_PADDING if hash(c"mgf1-digest") == Some(digest) => {
            let salts = [SALT_AS_DIGEST, SALT_UP_TO_DIGEST, digest.byte_len() as i32];
            salts.contains(&integer(c"saltlen")?).then_some(Scheme::Pss(digest))
        }
        _ => None,
    }
}

#[derive(Clone)]
pub enum Digester {
    Sha256(Sha256),
    Sha384(Sha384),
    Sha512(Sha512),
}

impl Digester {
    pub fn new(hash: Hash) -> Option<Self> {
        match hash {
            Hash::Sha256 => Some(Self::Sha256(Sha256::new())),
            Hash::Sha384 => Some(Self::Sha384(Sha384::new())),
            Hash::Sha512 => Some(Self::Sha512(Sha512::new())),
            _ => None,
        }
    }

    pub fn name(&self) -> &'static CStr {
        match self {
            Self::Sha256(_) => c"SHA2-256",
            Self::Sha384(_) => c"SHA2-384",
            Self::Sha512(_) => c"SHA2-512",
        }
    }

    pub fn update(&mut self, bytes: &[u8]) {
        match self {
            Self::Sha256(state) => state.update(bytes),
            Self::Sha384(state) => state.update(bytes),
            Self::Sha512(state) => state.update(bytes),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        match self {
            Self::Sha256(state) => state.finalize().to_vec(),
            Self::Sha384(state) => state.finalize().to_vec(),
            Self::Sha512(state) => state.finalize().to_vec(),
        }
    }
}
