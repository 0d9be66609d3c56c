//! The Kummer scheme on a chosen backend.

use core::iter::repeat;
use core::slice::{from_mut, from_ref};

use super::{PublicKey, Secret, SharedSecret};
use crate::backend::dispatch::Supported;
use crate::backend::kernel::exchange::KummerKernels;
use crate::choice::backend_choice;
use crate::error::{Error, equal_lengths};
use crate::keys::batch::{Results, paired, repeated};
use crate::keys::{Private, consuming, handling};

/// An implementation of the Kummer scheme that this CPU can run. All of them give the same results.
///
#[cfg_attr(feature = "getrandom", doc = "```")]
#[cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
/// use lanecurve::kummer::{Backend, EphemeralSecret, PublicKey};
///
/// let secret = EphemeralSecret::random();
/// for backend in Backend::available() {
///     assert_eq!(backend.public_key(&secret), PublicKey::from(&secret));
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Backend(pub(super) Supported<KummerKernels>);

backend_choice!(Backend, KummerKernels, Error);

impl Backend {
    /// The backend that the free functions and key types use: the first available one.
    #[inline]
    pub fn active() -> Self {
        Self(Supported::best())
    }

    /// `PublicKey::from(secret)` on this backend.
    pub fn public_key(self, secret: &impl Secret) -> PublicKey {
        let mut key = PublicKey([0; 48]);
        let scalar = from_ref(secret.scalar(Private));
        self.0.multiply_base(scalar, from_mut(&mut key.0));
        key
    }

    /// `secret.diffie_hellman(peer)` on this backend.
    pub fn diffie_hellman(
        self,
        secret: impl Secret,
        peer: &PublicKey,
    ) -> Result<SharedSecret, Error> {
        self.exchange(secret.scalar(Private), peer)
    }

    /// [`diffie_hellman_batch`](super::diffie_hellman_batch) on this backend.
    pub fn diffie_hellman_batch<S: Secret>(
        self,
        secrets: impl AsRef<[S]> + IntoIterator<Item: Secret>,
        peers: &[PublicKey],
    ) -> Result<impl ExactSizeIterator<Item = Result<SharedSecret, Error>>, Error> {
        equal_lengths(secrets.as_ref().len(), peers.len())?;
        Ok(self.exchanges(peers.len(), paired(secrets, peers.iter().map(PublicKey::to_bytes))))
    }

    /// [`diffie_hellman_many`](super::diffie_hellman_many) on this backend.
    pub fn diffie_hellman_many(
        self,
        secret: impl Secret,
        peers: &[PublicKey],
    ) -> impl ExactSizeIterator<Item = Result<SharedSecret, Error>> {
        self.exchanges(peers.len(), repeated(secret, peers.iter().map(PublicKey::to_bytes)))
    }

    /// [`public_key_batch`](super::public_key_batch) on this backend.
    pub fn public_key_batch(
        self,
        secrets: &[impl Secret],
    ) -> impl ExactSizeIterator<Item = PublicKey> {
        let compute =
            move |scalars: &[_], _: &[_], out: &mut [_]| self.0.multiply_base(scalars, out);
        Results::new(secrets.len(), paired(secrets, repeat(())), compute, |key| {
            Some(PublicKey(*key))
        })
    }

    // The rest takes no type parameter where it touches a secret. It is then compiled with this
    // crate, whose settings decide how much stack is wiped.

    pub(super) fn product(self, scalar: &[u8; 32], point: &[u8; 48]) -> [u8; 48] {
        let mut out = [0; 48];
        self.0.multiply(from_ref(scalar), from_ref(point), from_mut(&mut out));
        out
    }

    pub(super) fn exchange(
        self,
        scalar: &[u8; 32],
        peer: &PublicKey,
    ) -> Result<SharedSecret, Error> {
        handling(|| SharedSecret::checked(&self.product(scalar, &peer.0)))
    }

    fn exchanges(
        self,
        count: usize,
        inputs: impl FnMut(&mut [u8; 32]) -> [u8; 48],
    ) -> impl ExactSizeIterator<Item = Result<SharedSecret, Error>> {
        fn finish(result: &mut [u8; 48]) -> Option<Result<SharedSecret, Error>> {
            consuming(result, |bytes| Some(SharedSecret::checked(bytes)))
        }
        Results::new(count, inputs, move |k, p, out| self.0.multiply(k, p, out), finish)
    }
}
