//! Diffie-Hellman on the Gaudry-Schost Kummer surface over 2^127 - 1, at about the security level
//! of X25519, and faster.
//!
//! **This scheme is not standardised.** It interoperates with the software of Bernstein,
//! Chuengsatiansup, Lange and Schwabe ("Kummer strikes back"), and with nothing else.
//!
//! **Hash the shared value, with both public keys, before using it as a key.** Its 48 bytes are
//! not uniform, and up to 16 different peer keys give the same value.
//!
//! The types mirror [`x25519`](crate::x25519), but importing a key and exchanging can fail: a point
//! off the surface could leak bits of the secret, so [`PublicKey`] refuses it.
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::kummer::{EphemeralSecret, PublicKey};
//!
//! let (alice, bob) = (EphemeralSecret::random(), EphemeralSecret::random());
//! let alice_sends: [u8; 48] = PublicKey::from(&alice).to_bytes();
//! let bob_sends: [u8; 48] = PublicKey::from(&bob).to_bytes();
//!
//! let alice_shared = alice.diffie_hellman(&PublicKey::try_from(bob_sends)?)?;
//! let bob_shared = bob.diffie_hellman(&PublicKey::try_from(alice_sends)?)?;
//! assert_eq!(alice_shared.as_bytes(), bob_shared.as_bytes());
//!
//! assert_eq!(PublicKey::try_from([1; 48]), Err(lanecurve::Error::OffSurface));
//! # Ok::<(), lanecurve::Error>(())
//! ```

mod backend;
pub mod hazmat;
mod keys;
mod point;
mod scalar;
#[cfg(feature = "serde")]
mod serde;
mod surface;

pub use backend::Backend;
#[cfg(feature = "reusable_secrets")]
pub use keys::ReusableSecret;
#[cfg(feature = "static_secrets")]
pub use keys::StaticSecret;
pub use keys::{EphemeralSecret, PublicKey, Secret, SharedSecret};
pub use point::KummerPoint;

use crate::Error;

/// The base point, whose order is a prime of 251 bits.
pub const KUMMER_BASEPOINT_BYTES: [u8; 48] = crate::backend::formulas::kummer::BASE_POINT;

/// Exchanges each secret with the peer at the same place, as the iterator is read.
///
/// An item may be [`Error::DegenerateResult`]; its neighbours are unaffected.
///
/// `secrets` is a `Vec`, an array or a slice. Ephemeral secrets must be given away, and are wiped
/// when the iterator is dropped; the other kinds may be lent.
///
/// # Errors
/// [`Error::UnequalLengths`].
pub fn diffie_hellman_batch<S: Secret>(
    secrets: impl AsRef<[S]> + IntoIterator<Item: Secret>,
    peers: &[PublicKey],
) -> Result<impl ExactSizeIterator<Item = Result<SharedSecret, Error>>, Error> {
    Backend::active().diffie_hellman_batch(secrets, peers)
}

/// Exchanges one secret with each peer. Items are as for [`diffie_hellman_batch`].
pub fn diffie_hellman_many(
    secret: impl Secret,
    peers: &[PublicKey],
) -> impl ExactSizeIterator<Item = Result<SharedSecret, Error>> {
    Backend::active().diffie_hellman_many(secret, peers)
}

/// The public key of each secret, computed as the iterator is read.
pub fn public_key_batch(secrets: &[impl Secret]) -> impl ExactSizeIterator<Item = PublicKey> {
    Backend::active().public_key_batch(secrets)
}
