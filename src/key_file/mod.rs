//! Keys as other programs store them.
//!
//! The `StaticSecret` and `PublicKey` of both schemes get `from_key_file`, which detects the
//! [`Format`], and `to_key_file`. Nothing here allocates or touches a file system.
//!
//! ```
//! use lanecurve::key_file::{Error, Format};
//! use lanecurve::x25519::{PublicKey, StaticSecret};
//!
//! // As `wg genkey` prints it.
//! let secret = StaticSecret::from_key_file(b"cAdtCnMYpX08FsFyUbJmRd9ML4frwJkqsXf7pR25LGo=\n")?;
//!
//! let pem = PublicKey::from(&secret).to_key_file(Format::Pem);
//! assert!(pem.as_bytes().starts_with(b"-----BEGIN PUBLIC KEY-----\n"));
//! assert_eq!(PublicKey::from_key_file(pem.as_bytes())?, PublicKey::from(&secret));
//! assert_eq!(StaticSecret::from_key_file(pem.as_bytes()).err(), Some(Error::NotSecret));
//! # Ok::<(), Error>(())
//! ```
//!
//! Text may be UTF-8, or UTF-16 with a byte-order mark. The time taken depends on a file's layout
//! and on whether it is valid, but not on its key.

mod bare;
mod ber;
mod der;
mod digits;
mod error;
mod foreign;
mod found;
mod jwk;
mod pem;
mod text;
mod write;

pub use error::Error;
pub use write::Encoded;

use encoding_rs::{CoderResult, Encoding, UTF_8};

use crate::{guarded, kummer, x25519};
use found::{Candidates, Found, Role};
use text::{contains, is, trim_start};

/// The most bytes that a key file may have: 1 MiB.
pub const MAX_LENGTH: usize = 1 << 20;

/// How much stack writing a file may dirty.
const STACK: usize = if cfg!(small_frames) { 32 << 10 } else { 64 << 10 };
/// Likewise for reading, where inlining can put the buffers of several formats on the stack at once.
const READ_STACK: usize = 2 * STACK;
/// Room on the stack for the text of a file in UTF-16.
const UTF16_TEXT: usize = 16 << 10;

/// By default it has far more room than the digits of a key with attributes need.
type Buffer<const SIZE: usize = 2048> = zeroize::Zeroizing<arrayvec::ArrayVec<u8, SIZE>>;

/// A way to store an X25519 key. The text formats are written with a final newline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// [`Der`](Self::Der) in base64 between `BEGIN` and `END` lines, as OpenSSL writes it.
    Pem,
    /// PKCS#8 or SubjectPublicKeyInfo (RFC 8410). PKCS#8 is written as v1, and read as v1 or v2.
    Der,
    /// The 32 bytes in hex, which does not say whether the key is secret.
    Hex,
    /// The 32 bytes in base64, as in WireGuard. It does not say whether the key is secret.
    Base64,
    /// A JSON Web Key (RFC 8037).
    Jwk,
}

impl Format {
    /// The format in which `file` holds an X25519 key, if it does. DER in hex or base64 is DER.
    pub fn of(file: &[u8]) -> Option<Self> {
        let format = |found: &Found| match found {
            Found::X25519 { format, .. } => Ok(*format),
            Found::Kummer(_) => Err(Error::OtherScheme),
        };
        [Role::Secret, Role::Public].into_iter().find_map(|role| read(file, role, format).ok())
    }
}

fn find(file: &[u8], role: Role) -> Result<Found, Error> {
    let text = trim_start(file);
    if der::is_binary(file) {
        der::read(file, role, Format::Der)
    } else if text.is_empty() {
        Err(Error::malformed("the file is empty"))
    } else if contains(text, pem::BEGIN) {
        pem::read(text, role)
    } else if is(trim_start(&text[is(text, 0, b"[").into()..]), 0, b"{") {
        jwk::read(text, role)
    } else {
        bare::read(text, role)
    }
}

fn read<Key>(
    file: &[u8],
    role: Role,
    import: impl FnOnce(&Found) -> Result<Key, Error>,
) -> Result<Key, Error> {
    match Encoding::for_bom(file).unwrap_or((UTF_8, 0)) {
        _ if file.len() > MAX_LENGTH => Err(Error::TooLarge),
        // With no allocator, only text that is read in place can be of any length.
        (encoding, mark) if encoding == UTF_8 => {
            guarded::<READ_STACK, _>(|| import(&find(&file[mark..], role)?))
        }
        (encoding, _) => guarded::<{ READ_STACK + UTF16_TEXT }, _>(|| {
            let mut text = [0; UTF16_TEXT];
            match encoding.new_decoder().decode_to_utf8(file, &mut text, true) {
                (CoderResult::InputEmpty, _, length, _) => import(&find(&text[..length], role)?),
                _ => Err(Error::malformed("the file is too long for UTF-16; save it as UTF-8")),
            }
        }),
    }
}

impl x25519::StaticSecret {
    /// Reads a secret key in any [`Format`].
    ///
    /// # Errors
    /// An [`Error`] that names the cause, and never quotes the file.
    pub fn from_key_file(file: &[u8]) -> Result<Self, Error> {
        read(file, Role::Secret, |found| {
            let Found::X25519 { key, public, .. } = found else { return Err(Error::OtherScheme) };
            let secret = Self::from(key.0);
            match public {
                Some(public) if x25519::PublicKey::from(&secret) != public.0.into() => {
                    Err(Error::malformed("the file's public key does not match its secret key"))
                }
                _ => Ok(secret),
            }
        })
    }

    /// The contents of a file that holds this key, unencrypted.
    pub fn to_key_file(&self, format: Format) -> Encoded {
        guarded::<STACK, _>(|| match format {
            Format::Jwk => write::jwk(&self.into(), Some(self.as_bytes())),
            _ => write::x25519(self.as_bytes(), Role::Secret, format),
        })
    }
}

impl x25519::PublicKey {
    /// Reads a public key in any [`Format`].
    ///
    /// # Errors
    /// An [`Error`] that names the cause, and never quotes the file.
    pub fn from_key_file(file: &[u8]) -> Result<Self, Error> {
        read(file, Role::Public, |found| match found {
            Found::X25519 { key, .. } => Ok(key.0.into()),
            Found::Kummer(_) => Err(Error::OtherScheme),
        })
    }

    /// The contents of a file that holds this key.
    pub fn to_key_file(&self, format: Format) -> Encoded {
        write::x25519(self.as_bytes(), Role::Public, format)
    }
}

macro_rules! kummer_key_file {
    ($type:ty, $role:expr, $size:literal, $label:literal) => {
        impl $type {
            /// Reads and validates what [`to_key_file`](Self::to_key_file) writes.
            ///
            /// # Errors
            /// An [`Error`] that names the cause, and never quotes the file.
            pub fn from_key_file(file: &[u8]) -> Result<Self, Error> {
                read(file, $role, |found| match found {
                    Found::Kummer(key) => Self::try_from(&key.0[..$size]).map_err(Error::Refused),
                    Found::X25519 { .. } => Err(Error::OtherScheme),
                })
            }

            #[doc = concat!("A PEM block labelled `", $label, "`, the only format for this key.")]
            /// It holds the version, which is the byte 1, and then the key's bytes.
            pub fn to_key_file(&self) -> Encoded {
                guarded::<STACK, _>(|| write::kummer(self.as_bytes(), $role))
            }
        }
    };
}

kummer_key_file!(kummer::StaticSecret, Role::Secret, 32, "LANECURVE KUMMER PRIVATE KEY");
kummer_key_file!(kummer::PublicKey, Role::Public, 48, "LANECURVE KUMMER PUBLIC KEY");
