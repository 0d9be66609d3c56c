//! Signatures, against stored ones from OpenSSL and against ring's verifier.

#![allow(deprecated, reason = "ring is the quicker provider to build")]

mod files;
mod keys;
mod signatures;
#[cfg(feature = "rustls")]
mod tls;

use lanecurve_rsa::{Hash, Scheme};

const USUAL: &str = include_str!("keys/2048.pem");
const ODD: &str = include_str!("keys/2057.pem");
const USUAL_SIGNATURE: &[u8] = include_bytes!("keys/2048.signature");
const ODD_SIGNATURE: &[u8] = include_bytes!("keys/2057.signature");
/// That of the stored signatures, whose message is `message`.
const STORED: Scheme = Scheme::Pkcs1v15(Hash::Sha256);

fn der(pem: &str) -> Vec<u8> {
    use rustls::pki_types::{PrivateKeyDer, pem::PemObject};
    PrivateKeyDer::from_pem_slice(pem.as_bytes()).unwrap().secret_der().to_vec()
}
