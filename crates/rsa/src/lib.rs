//! RSA signatures, PKCS #1 v1.5 and PSS, with keys of 2,048 to 8,192 bits.
//!
//! ```
//! use lanecurve_rsa::{Hash, PrivateKey, Scheme};
//!
//! # let file = include_bytes!("../tests/signing/keys/2048.pem");
//! let key = PrivateKey::from_key_file(file)?;
//! let signature = key.sign(Scheme::Pss(Hash::Sha256), b"message")?;
//! let signatures = key.sign_batch(Scheme::Pss(Hash::Sha256), &["one", "two", "three"])?;
//! # assert_eq!((signature.len(), signatures.len()), (256, 3));
//! # Ok::<(), lanecurve_rsa::Error>(())
//! ```
//!
//! Each signature is blinded with fresh randomness from the system, and is checked with the public
//! exponent before it is released. A key holds no other state, so threads and forked processes can
//! share it. Nothing here decrypts, verifies or makes keys.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod error;
mod file;
mod key;
mod padding;
mod pem;
mod root;
mod sign;
#[cfg(feature = "rustls")]
mod tls;

pub use error::Error;
pub use key::{Components, PrivateKey};
pub use lanecurve::modular::Backend;
pub use padding::{Hash, Scheme};
#[cfg(feature = "rustls")]
pub use tls::signing_key;

/// The most stack that loading a key, or one signature, takes in a release build.
pub const STACK: usize = 104 << 10;

#[cfg(all(doctest, feature = "rustls"))]
#[doc = include_str!("../../../docs/guide/rsa.md")]
struct Guide;
