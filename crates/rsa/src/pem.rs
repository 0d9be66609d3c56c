//! The private key in a text of PEM blocks.
//!
//! Each branch asks what all digits of base64 answer alike. The searches in `str` do not: they skip
//! ahead by the characters that they meet.

use base64ct::{Base64, Encoding};

use crate::Error::{self, File};
use crate::file::{DAMAGED, ENCRYPTED, OTHER_ALGORITHM, PUBLIC};

/// Decodes the one block that holds a private key, over the start of the text.
pub fn decode(text: &mut [u8]) -> Result<&[u8], Error> {
    let body = find(text)?;
    let start = body.as_ptr().addr() - text.as_ptr().addr();
    let (mut length, mut is_escaped) = (0, false);
    for index in start..start + body.len() {
        let byte = text[index];
        // Spaces and quotes lie below the digits. In a string of JSON, a line ends with `\n`.
        let is_dropped = byte == b'\\' || is_escaped && b"nr".contains(&byte);
        if (b'+'..0x80).contains(&byte) && !is_dropped {
            text[length] = byte;
            length += 1;
        }
        is_escaped = byte == b'\\';
    }
    Base64::decode_in_place(&mut text[..length]).or(Err(DAMAGED))
}

fn find(mut text: &[u8]) -> Result<&[u8], Error> {
    let (mut key, mut absent) = (None, File("the file holds no RSA private key in PEM or DER"));
    while let Some((_, block)) = split_once(text, b"-----BEGIN ")
        && let Some((label, rest)) = split_once(block, b"-----")
    {
        if label.ends_with(b"PUBLIC KEY") {
            absent = PUBLIC;
        } else if label.ends_with(b"PRIVATE KEY") && key.replace((label, rest)).is_some() {
            return Err(File("the file holds more than one private key"));
        }
        text = rest;
    }
    match key.ok_or(absent)? {
        (b"ENCRYPTED PRIVATE KEY", _) => Err(ENCRYPTED),
        (b"OPENSSH PRIVATE KEY", _) => {
            Err(File("the key is in OpenSSH's format; `ssh-keygen -p -m PKCS8` converts it"))
        }
        (b"PRIVATE KEY" | b"RSA PRIVATE KEY", rest) => {
            let (body, _) = split_once(rest, b"-----END ").ok_or(DAMAGED)?;
            // The header is `Proc-Type: 4,ENCRYPTED`.
            if split_once(body, b"-Type:").is_some() { Err(ENCRYPTED) } else { Ok(body) }
        }
        _ => Err(OTHER_ALGORITHM),
    }
}

/// What comes before and after the first `marker`, which starts with a `-`, as no digit does.
fn split_once<'a>(text: &'a [u8], marker: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let index = (0..text.len()).find(|&at| text[at] == b'-' && text[at..].starts_with(marker))?;
    Some((&text[..index], &text[index + marker.len()..]))
}
