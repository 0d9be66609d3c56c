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
            format!(r#"{{"private_key": "{}"}}"#, pem.replace('\n', r"\r\n").replace('/', r"\/")),
            pem.replace('\n', r"\u000a").replace('+', r"\u002B").replace('=', r"\u003d"),
            pem.replace('\n', ""),
            format!("------- mine -------\n-{pem}"),
            format!("0 Bag Attributes\n{CERTIFICATE}{pem}{CERTIFICATE}"),
        ];
        let latin1 = [&[0xe9; 5000], pem.as_bytes()].concat();
        let others = [der(pem), [der(pem), b"\r\n".into()].concat(), utf16, latin1];
        for file in texts.map(String::into_bytes).into_iter().chain(others) {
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
    let public = PrivateKey::from_key_file(USUAL.as_bytes()).unwrap().public_key_der();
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
        ([der(ODD), der(ODD)].concat(), "other data follows"),
        (include_bytes!("keys/encrypted.der").into(), "encrypted"),
        (include_bytes!("keys/certificate.der").into(), "a certificate"),
        (include_bytes!("keys/bundle.p12").into(), "PKCS #12"),
        (include_bytes!("keys/p384.der").into(), "not an RSA key"),
        (public.clone(), "a public key"),
        // The key in PKCS #1 starts after the algorithm.
        (public[24..].into(), "a public key"),
        (vec![b' '; 2 << 20], "1 MiB"),
    ] {
        let message = PrivateKey::from_key_file(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
