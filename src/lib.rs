//! Constant-time Diffie-Hellman with [X25519](x25519) and on the Gaudry-Schost
//! [Kummer surface](kummer), on the widest vector unit that the CPU has.
//!
//! **This code has not been audited.**
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::x25519::{EphemeralSecret, PublicKey};
//!
//! let alice = EphemeralSecret::random(); // needs the `getrandom` feature
//! let bob = EphemeralSecret::random();
//! let (alice_public, bob_public) = (PublicKey::from(&alice), PublicKey::from(&bob));
//!
//! let alice_shared = alice.diffie_hellman_checked(&bob_public)?;
//! let bob_shared = bob.diffie_hellman_checked(&alice_public)?;
//! assert_eq!(alice_shared.as_bytes(), bob_shared.as_bytes());
//! # Ok::<(), lanecurve::Error>(())
//! ```
//!
//! The crate is `no_std`, and key exchange never allocates. It picks a backend when first used; see
//! [`x25519::Backend`] and [`kummer::Backend`] to ask which, or to pick another.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `asm` | yes | Backends written in assembly |
//! | `precomputed-tables` | yes | Tables for fast public keys: X25519 60 KiB, Kummer 50 KiB |
//! | `zeroize` | yes | The `zeroize` traits; secrets are wiped either way |
//! | `cell` | no | The SPUs of a Cell processor; needs `std` and an SPU assembler |
//! | `ecc2k130` | no | Koblitz curves and the rho walk; needs an allocator |
//! | `ed25519-keys` | no | X25519 keys from Ed25519 keys; implies `static_secrets` |
//! | `fields` | no | Macros that define finite fields, and the field traits |
//! | `ff` | no | The `ff` crate's traits for prime fields; implies `fields` |
//! | `getrandom` | no | `random()` on the secret types |
//! | `key-files` | no | Keys as PEM, DER, hex, base64 and JWK; implies `static_secrets` |
//! | `modular` | no | Products and powers for odd moduli of up to 8,192 bits; implies `fields` |
//! | `polynomial-search` | no | The search for reduction polynomials; needs an allocator |
//! | `research-schemes` | no | surf127eps, surf2113 and curve2251; implies `fields` |
//! | `reusable_secrets` | no | `ReusableSecret` |
//! | `static_secrets` | no | `StaticSecret` |
//! | `serde` | no | Serialisation of public keys, `StaticSecret` and, with `fields`, field elements |

#![no_std]
#![deny(unsafe_code, missing_docs)]

#[cfg(any(feature = "cell", feature = "ecc2k130", feature = "polynomial-search"))]
extern crate alloc;
#[cfg(feature = "cell")]
extern crate std;

#[allow(unsafe_code)]
#[cfg_attr(not(x86_backends), allow(dead_code, reason = "only vector backends use all the lanes"))]
#[cfg_attr(feature = "internals", allow(missing_docs))]
mod backend;
mod choice;
#[cfg(feature = "ecc2k130")]
pub mod ecc2k130;
mod error;
pub mod field;
#[cfg(feature = "key-files")]
pub mod key_file;
mod keys;
pub mod kummer;
#[cfg(feature = "modular")]
pub mod modular;
pub mod montgomery;
#[cfg(feature = "polynomial-search")]
pub mod polynomial;
#[cfg(feature = "research-schemes")]
pub mod research;
pub mod x25519;

pub use backend::dispatch::guard::guarded;
pub use error::Error;
#[cfg(feature = "ff")]
pub use ff;
pub use rand_core;
pub use subtle;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

#[cfg(doctest)]
mod guide;
