//! Each scheme on each backend, singly and in batches, and the bare roots.

use std::collections::HashSet;

use getrandom::SysRng;
use lanecurve::rand_core::{TryCryptoRng, TryRng};
use lanecurve_rsa::Hash::{Sha256, Sha384, Sha512};
use lanecurve_rsa::{Backend, Error, PrivateKey, Scheme};
use pkcs8::SubjectPublicKeyInfoRef;
use rustls::SignatureScheme as Name;

use crate::{ODD, ODD_SIGNATURE, STORED, USUAL, USUAL_SIGNATURE};

fn usual() -> PrivateKey {
    PrivateKey::from_key_file(USUAL.as_bytes()).unwrap()
}

fn ring_accepts(key: &PrivateKey, name: Name, message: &[u8], signature: &[u8]) -> bool {
    let mapping =
        rustls::crypto::ring::default_provider().signature_verification_algorithms.mapping;
    let algorithm = mapping.iter().find(|(other, _)| *other == name).unwrap().1[0];
    let info = key.public_key_der();
    let public = SubjectPublicKeyInfoRef::try_from(&info[..]).unwrap().subject_public_key;
    algorithm.verify_signature(public.raw_bytes(), message, signature).is_ok()
}

#[test]
fn every_backend_gives_the_signatures_of_openssl() {
    for backend in Backend::available() {
        for (file, expected) in [(USUAL, USUAL_SIGNATURE), (ODD, ODD_SIGNATURE)] {
            let key = PrivateKey::from_key_file_on(file.as_bytes(), backend).unwrap();
            assert_eq!(key.sign(STORED, b"message").unwrap(), expected, "{backend:?}");
        }
    }
}

#[test]
fn ring_accepts_every_scheme_in_groups_of_every_size() {
    let messages: Vec<Vec<u8>> = (0..13).map(|length| vec![0xa5; length]).collect();
    for file in [USUAL, ODD] {
        let key = PrivateKey::from_key_file(file.as_bytes()).unwrap();
        for (scheme, name, count) in [
            (Scheme::Pkcs1v15(Sha256), Name::RSA_PKCS1_SHA256, 0),
            (Scheme::Pkcs1v15(Sha384), Name::RSA_PKCS1_SHA384, 2),
            (Scheme::Pkcs1v15(Sha512), Name::RSA_PKCS1_SHA512, 1),
            (Scheme::Pss(Sha256), Name::RSA_PSS_SHA256, 13),
            (Scheme::Pss(Sha384), Name::RSA_PSS_SHA384, 1),
            (Scheme::Pss(Sha512), Name::RSA_PSS_SHA512, 1),
        ] {
            let signatures = key.sign_batch(scheme, &messages[..count]).unwrap();
            assert_eq!(signatures.len(), count);
            for (message, signature) in messages.iter().zip(&signatures) {
                assert!(ring_accepts(&key, name, message, signature), "{scheme:?}");
                assert!(!ring_accepts(&key, name, b"another", signature));
            }
        }
    }
}

#[test]
fn each_pss_signature_has_its_own_salt() {
    let signatures = usual().sign_batch(Scheme::Pss(Sha256), &["same"; 4]).unwrap();
    assert_eq!(HashSet::<Vec<u8>>::from_iter(signatures).len(), 4);
}

#[test]
fn roots_keep_their_leading_zeros() {
    let mut one = [0; 256];
    one[255] = 1;
    let mut blocks = [[0; 256], one];
    usual().roots(&mut blocks, &mut SysRng).unwrap();
    assert_eq!(blocks, [[0; 256], one]);
}

#[test]
fn inputs_out_of_range_are_refused() {
    let key = usual();
    let info = key.public_key_der();
    // The exponent, 65537, takes the last five bytes.
    let modulus = info[info.len() - 261..][..256].to_vec();
    for block in [modulus, vec![0xff; 256], vec![1; 255], vec![0; 257]] {
        assert_eq!(key.roots(&mut [block], &mut SysRng), Err(Error::InputRange));
    }
    assert_eq!(key.sign_digest(STORED, &[0; 48]), Err(Error::DigestLength));
}

/// Repeats a byte, and fails when it has been asked so many times.
struct Limited(u8, usize);

impl TryRng for Limited {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.fill(self.0);
        self.1 = self.1.checked_sub(1).ok_or(std::fmt::Error)?;
        Ok(())
    }
}

impl TryCryptoRng for Limited {}

#[test]
fn every_root_is_blinded_afresh() {
    let (key, blocks) = (usual(), [[3; 256]; 9]);
    assert_eq!(key.roots(&mut blocks.clone(), &mut Limited(5, 9)), Ok(()));
    assert_eq!(key.roots(&mut blocks.clone(), &mut Limited(5, 8)), Err(Error::Randomness));
    // Zero is the one factor that blinds for good, so this shows that the factor is used.
    assert_eq!(key.roots(&mut blocks.clone(), &mut Limited(0, 9)), Err(Error::Fault));
}
