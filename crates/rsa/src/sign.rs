//! Signatures: an encoding, and its root.

use getrandom::SysRng;

use crate::{Error, PrivateKey, Scheme};

impl PrivateKey {
    /// Hashes and signs a message.
    ///
    /// # Errors
    /// `Randomness`, or `Fault` if the signature fails its check.
    pub fn sign(&self, scheme: Scheme, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.sign_digest(scheme, &scheme.digest(message))
    }

    /// Signs a message that has been hashed with the scheme's hash.
    ///
    /// # Errors
    /// `DigestLength`, or as for [`sign`](Self::sign).
    pub fn sign_digest(&self, scheme: Scheme, digest: &[u8]) -> Result<Vec<u8>, Error> {
        let mut block = scheme.encode(digest, self.bits())?;
        self.roots(std::slice::from_mut(&mut block), &mut SysRng).map(|()| block)
    }

    /// Signs each message. With AVX-512 IFMA that is faster than one by one, from four on.
    ///
    /// # Errors
    /// As for [`sign`](Self::sign). One failure withholds every signature.
    pub fn sign_batch(
        &self,
        scheme: Scheme,
        messages: &[impl AsRef<[u8]>],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let digests = messages.iter().map(|message| scheme.digest(message.as_ref()));
        let mut blocks: Vec<Vec<u8>> =
            digests.map(|digest| scheme.encode(&digest, self.bits())).collect::<Result<_, _>>()?;
        self.roots(&mut blocks, &mut SysRng).map(|()| blocks)
    }
}
