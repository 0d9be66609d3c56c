//! The key in rustls.

use std::sync::Arc;

use rustls::pki_types::SubjectPublicKeyInfoDer;
use rustls::sign::{Signer, SigningKey};
use rustls::{SignatureAlgorithm, SignatureScheme};

use crate::Hash::{Sha256, Sha384, Sha512};
use crate::{PrivateKey, Scheme};

/// In order of preference.
const SCHEMES: [(SignatureScheme, Scheme); 6] = [
    (SignatureScheme::RSA_PSS_SHA256, Scheme::Pss(Sha256)),
    (SignatureScheme::RSA_PSS_SHA384, Scheme::Pss(Sha384)),
    (SignatureScheme::RSA_PSS_SHA512, Scheme::Pss(Sha512)),
    (SignatureScheme::RSA_PKCS1_SHA256, Scheme::Pkcs1v15(Sha256)),
    (SignatureScheme::RSA_PKCS1_SHA384, Scheme::Pkcs1v15(Sha384)),
    (SignatureScheme::RSA_PKCS1_SHA512, Scheme::Pkcs1v15(Sha512)),
];

/// The key for a [`CertifiedKey`](rustls::sign::CertifiedKey), with any provider.
pub fn signing_key(key: PrivateKey) -> Arc<dyn SigningKey> {
    Arc::new(Key(Arc::new(key)))
}

#[derive(Debug)]
struct Key(Arc<PrivateKey>);

impl SigningKey for Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        let (name, scheme) = SCHEMES.into_iter().find(|(name, _)| offered.contains(name))?;
        Some(Box::new(Chosen { key: self.0.clone(), name, scheme }))
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(self.0.public_key_der().into())
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::RSA
    }
}

#[derive(Debug)]
struct Chosen {
    key: Arc<PrivateKey>,
    name: SignatureScheme,
    scheme: Scheme,
}

impl Signer for Chosen {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        self.key
            .sign(self.scheme, message)
            .map_err(|error| rustls::Error::General(error.to_string()))
    }

    fn scheme(&self) -> SignatureScheme {
        self.name
    }
}
