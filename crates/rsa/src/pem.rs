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
    let (mut length, mut index, end) = (0, start, start + body.len());
    while index < end {
        let (byte, width) = unescaped(&text[index..end]).ok_or(DAMAGED)?;
        // Spaces and quotes lie below the digits.
        if (b'+'..0x80).contains(&byte) {
            text[length] = byte;
            length += 1;
        }
        index += width;
    }
    Base64::decode_in_place(&mut text[..length]).or(Err(DAMAGED))
}

/// The first character, and its width. Writers of JSON escape line ends, and some escape `/`, `+` or `=`.
fn unescaped(text: &[u8]) -> Option<(u8, usize)> {
    Some(match text {
        [b'\\', b'n' | b'r', ..] => (b' ', 2),
        [b'\\', b'u', hex @ ..] => {
            (u8::from_str_radix(str::from_utf8(hex.get(..4)?).ok()?, 16).ok()?, 6)
        }
        [b'\\', ..] => (b' ', 1),
        _ => (text[0], 1),
    })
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
