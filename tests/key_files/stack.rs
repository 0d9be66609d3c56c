//! What reading and writing a key leave on the stack and in the registers.

use std::hint::black_box;

use lanecurve::key_file::Format::{Base64, Der, Hex, Jwk, Pem};
use lanecurve::x25519::StaticSecret;
use testkit::leftovers::{Residue, residue};

fn secret(seed: u8) -> StaticSecret {
    StaticSecret::from(std::array::from_fn(|index| seed.wrapping_mul(2 * index as u8 + 1)))
}

type Form = fn(&[u8]) -> Vec<u8>;

/// The file as it is, in UTF-16, in hex with colons, nested as deeply as a JWK may be, and with a stray byte.
const FORMS: [Form; 5] = [
    |file| file.into(),
    |file| [0xff, 0xfe].into_iter().chain(file.iter().flat_map(|byte| [*byte, 0])).collect(),
    |file| file.iter().flat_map(|byte| format!("{byte:02x}:").into_bytes()).collect(),
    |file| [&br#"{"keys":"#[..], &[b'['; 14], file, &[b']'; 14], b"}"].concat(),
    |file| [file, b"!"].concat(),
];

#[test]
#[cfg_attr(debug_assertions, ignore = "holds for release builds")]
fn a_key_file_leaves_nothing_behind() {
    for format in [Der, Hex, Base64, Pem, Jwk] {
        for (index, form) in FORMS.into_iter().enumerate() {
            // Not a `Vec`, whose address would alternate as the secret does.
            let file = |seed: u8| {
                let (text, mut bytes) =
                    (form(secret(seed).to_key_file(format).as_bytes()), [0; 1024]);
                bytes[..text.len()].copy_from_slice(&text);
                (bytes, text.len())
            };
            let left = residue(file, |(bytes, length)| {
                black_box(&StaticSecret::from_key_file(&bytes[..*length]));
            });
            assert_eq!(left, Residue::NONE, "reading {format:?} in form {index}");
        }
        let left = residue(secret, |secret| _ = black_box(&secret.to_key_file(format)));
        assert_eq!(left, Residue::NONE, "writing {format:?}");
    }
    let control = residue(secret, |secret| _ = black_box(&[secret.to_bytes(); 8]));
    assert!(control.on_stack > 0, "the control");
}
