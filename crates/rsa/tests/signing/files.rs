//! Key files as users save them, and those that are refused.

use lanecurve_rsa::PrivateKey;

use crate::{ODD, ODD_SIGNATURE, STORED, USUAL, USUAL_SIGNATURE, der};

const CERTIFICATE: &str = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

#[test]
fn every_form_gives_the_same_key() {
    for (pem, expected) in [(USUAL, USUAL_SIGNATURE), (ODD, ODD_SIGNATURE)] {
        let utf16 = format!("\u{feff}{pem}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            pem.replace('\n', "\r\n"),
            pem.replace('\n', "\n    "),
            pem.replace('\n', "\u{a0}"),
            format!("\u{feff}{}", pem.trim_end()),
            format!("0 Bag Attributes\n{CERTIFICATE}{pem}{CERTIFICATE}"),
        ];
        for file in texts.map(String::into_bytes).into_iter().chain([der(pem), utf16]) {
            let key = PrivateKey::from_key_file(&file).unwrap();
            assert_eq!(key.sign(STORED, b"message").unwrap(), expected);
        }
    }
}

#[test]
fn refusals_name_their_cause() {
    let relabelled = |label: &str| USUAL.replace("PRIVATE KEY", label).into_bytes();
    // The last byte of the algorithm's identifier.
    let with_algorithm = |arc: u8| [&der(USUAL)[..19], &[arc], &der(USUAL)[20..]].concat();
    for (file, cause) in [
        (Vec::new(), "no RSA private key"),
        (CERTIFICATE.into(), "no RSA private key"),
        (relabelled("PUBLIC KEY"), "a public key"),
        (relabelled("ENCRYPTED PRIVATE KEY"), "encrypted"),
        (ODD.replacen("-----\n", "-----\nProc-Type: 4,ENCRYPTED\n", 1).into(), "encrypted"),
        (relabelled("OPENSSH PRIVATE KEY"), "OpenSSH"),
        (relabelled("EC PRIVATE KEY"), "not an RSA key"),
        (with_algorithm(99), "not an RSA key"),
        (with_algorithm(10), "RSA-PSS"),
        (format!("{USUAL}{ODD}").into(), "more than one"),
        (USUAL[..900].into(), "cut off"),
        (der(ODD)[..900].into(), "cut off"),
        (vec![b' '; 2 << 20], "1 MiB"),
    ] {
        let message = PrivateKey::from_key_file(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
