//! X25519 key exchange (RFC 7748).
//!
//! Every item of x25519-dalek 3 is here under the same name, signature and feature, so switching
//! means changing the import. Hash a shared secret, with both public keys, before using it as a
//! key.
//!
//! Beyond that crate there are `diffie_hellman_checked`, which refuses a zero result, a choice of
//! [`Backend`], and batches, which fill the CPU's vector lanes and are faster:
//!
//! | | Typed | Raw bytes |
//! |---|---|---|
//! | Many secrets, many peers | [`diffie_hellman_batch`] | [`x25519_batch`] |
//! | One secret, many peers | [`diffie_hellman_many`] | [`x25519_many`] |
//! | Many public keys | [`public_key_batch`] | [`x25519_base_batch`] |
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::x25519::{self, EphemeralSecret, PublicKey};
//!
//! let clients: Vec<_> = (0..100).map(|_| EphemeralSecret::random()).collect();
//! let mut client_keys: Vec<PublicKey> = x25519::public_key_batch(&clients).collect();
//! client_keys[7] = PublicKey::from([0; 32]); // a hostile client
//!
//! let servers: Vec<_> = (0..100).map(|_| EphemeralSecret::random()).collect();
//! for (index, shared) in x25519::diffie_hellman_batch(servers, &client_keys)?.enumerate() {
//!     assert_eq!(shared.is_err(), index == 7);
//! }
//! # Ok::<(), lanecurve::Error>(())
//! ```

mod backend;
mod clamp;
#[cfg(feature = "ed25519-keys")]
mod ed25519;
mod keys;
#[cfg(feature = "serde")]
mod serde;

pub use backend::Backend;
pub use clamp::clamp_integer;
#[cfg(feature = "reusable_secrets")]
pub use keys::ReusableSecret;
#[cfg(feature = "static_secrets")]
pub use keys::StaticSecret;
pub use keys::{EphemeralSecret, PublicKey, Secret, SharedSecret};
pub use rand_core;

use crate::Error;
use crate::keys::with_copy;

/// The base point, u = 9.
pub const X25519_BASEPOINT_BYTES: [u8; 32] = crate::backend::formulas::montgomery::BASE_POINT;

/// The function of RFC 7748: clamps `k`, ignores the top bit of `u`, and refuses nothing.
///
/// For public keys, [`PublicKey::from`] and [`x25519_base_batch`] are several times faster.
///
/// ```
/// use lanecurve::x25519::{X25519_BASEPOINT_BYTES as BASE, x25519};
///
/// let (a, b) = ([1; 32], [2; 32]);
/// assert_eq!(x25519(a, x25519(b, BASE)), x25519(b, x25519(a, BASE)));
/// ```
#[inline(always)]
pub fn x25519(k: [u8; 32], u: [u8; 32]) -> [u8; 32] {
    with_copy(&k, |k| Backend::active().product(k, &u))
}

/// Sets `out[i]` to `x25519(scalars[i], points[i])`.
///
/// ```
/// use lanecurve::x25519::{x25519, x25519_batch};
///
/// let (scalars, points, mut out) = ([[1; 32], [2; 32]], [[3; 32], [4; 32]], [[0; 32]; 2]);
/// x25519_batch(&scalars, &points, &mut out)?;
/// assert_eq!(out[1], x25519(scalars[1], points[1]));
/// # Ok::<(), lanecurve::Error>(())
/// ```
///
/// # Errors
/// [`Error::UnequalLengths`].
pub fn x25519_batch(
    scalars: &[[u8; 32]],
    points: &[[u8; 32]],
    out: &mut [[u8; 32]],
) -> Result<(), Error> {
    Backend::active().x25519_batch(scalars, points, out)
}

/// Sets `out[i]` to `x25519(*scalar, points[i])`.
///
/// # Errors
/// [`Error::UnequalLengths`].
pub fn x25519_many(
    scalar: &[u8; 32],
    points: &[[u8; 32]],
    out: &mut [[u8; 32]],
) -> Result<(), Error> {
    Backend::active().x25519_many(scalar, points, out)
}

/// Sets `out[i]` to the public key of `scalars[i]`.
///
/// # Errors
/// [`Error::UnequalLengths`].
pub fn x25519_base_batch(scalars: &[[u8; 32]], out: &mut [[u8; 32]]) -> Result<(), Error> {
    Backend::active().x25519_base_batch(scalars, out)
}

/// Exchanges each secret with the peer at the same place, as the iterator is read.
///
/// An item is [`Error::DegenerateResult`] if its result is zero; its neighbours are unaffected.
///
/// `secrets` is a `Vec`, an array or a slice. Ephemeral secrets must be given away, and are wiped
/// when the iterator is dropped; the other kinds may be lent.
///
/// ```compile_fail,E0277
/// # use lanecurve::x25519::{EphemeralSecret, diffie_hellman_batch};
/// let secrets = vec![EphemeralSecret::random()];
/// diffie_hellman_batch(&secrets, &[[9; 32].into()]); // they could be used again
/// ```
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
