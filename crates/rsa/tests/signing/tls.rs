//! Handshakes in memory, with a server that signs on lanecurve.

use std::sync::Arc;

use lanecurve_rsa::{PrivateKey, signing_key};
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::time_provider::TimeProvider;
use rustls::version::{TLS12, TLS13};
use rustls::{
    ClientConfig, ClientConnection, Connection, RootCertStore, ServerConfig, ServerConnection,
    SignatureScheme,
};

use crate::{ODD, USUAL};

const CERTIFICATE: CertificateDer =
    CertificateDer::from_slice(include_bytes!("keys/certificate.der"));

/// While the certificate is valid.
#[derive(Debug)]
struct In2033;

impl TimeProvider for In2033 {
    fn current_time(&self) -> Option<UnixTime> {
        Some(UnixTime::since_unix_epoch(std::time::Duration::from_secs(2_000_000_000)))
    }
}

fn certified(file: &str) -> CertifiedKey {
    CertifiedKey::new(
        vec![CERTIFICATE],
        signing_key(PrivateKey::from_key_file(file.as_bytes()).unwrap()),
    )
}

fn handshake(
    key: CertifiedKey,
    version: &'static rustls::SupportedProtocolVersion,
) -> Result<(), rustls::Error> {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let server = ServerConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[version])?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
    let mut roots = RootCertStore::empty();
    roots.add(CERTIFICATE)?;
    let client = ClientConfig::builder_with_details(provider, Arc::new(In2033))
        .with_protocol_versions(&[version])?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let mut from: Connection =
        ClientConnection::new(client.into(), "localhost".try_into().unwrap())?.into();
    let mut to: Connection = ServerConnection::new(server.into())?.into();
    for _ in 0..4 {
        let mut flight = Vec::new();
        from.write_tls(&mut flight).unwrap();
        let mut rest = &flight[..];
        while !rest.is_empty() {
            to.read_tls(&mut rest).unwrap();
            to.process_new_packets()?;
        }
        (from, to) = (to, from);
    }
    assert!(!from.is_handshaking() && !to.is_handshaking());
    Ok(())
}

#[test]
fn a_client_accepts_the_right_key_only() {
    assert!(certified(USUAL).keys_match().is_ok() && certified(ODD).keys_match().is_err());
    for version in [&TLS12, &TLS13] {
        assert_eq!(handshake(certified(USUAL), version), Ok(()));
        assert!(handshake(certified(ODD), version).is_err());
    }
}

#[test]
fn pss_is_preferred_and_sha1_is_never_chosen() {
    use SignatureScheme::{RSA_PKCS1_SHA1, RSA_PKCS1_SHA256, RSA_PSS_SHA512};
    let key = certified(USUAL).key;
    let chosen = |offered: &[_]| key.choose_scheme(offered).map(|signer| signer.scheme());
    assert_eq!(chosen(&[RSA_PKCS1_SHA256, RSA_PSS_SHA512]), Some(RSA_PSS_SHA512));
    assert_eq!(chosen(&[RSA_PKCS1_SHA1]), None);
}
