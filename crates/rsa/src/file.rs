//! Keys as files: PKCS #1 or PKCS #8, in DER or PEM.

use encoding_rs::UTF_8;
use lanecurve::guarded;
use pkcs1::der::asn1::{AnyRef, BitStringRef, UintRef};
use pkcs1::der::{self, Decode, Encode, Tag, Tagged};
use pkcs1::{ALGORITHM_ID, ALGORITHM_OID, RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use crate::Error::{self, File};
use crate::key::{LOADING_STACK, Numbers};
use crate::{Backend, Components, PrivateKey, pem};

const MAX_LENGTH: usize = 1 << 20;
const PSS_ONLY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
pub const PUBLIC: Error = File("this is a public key, not a private one");
pub const ENCRYPTED: Error = File("the key is encrypted; `openssl pkey` can decrypt it");
pub const OTHER_ALGORITHM: Error = File("the private key is not an RSA key");
pub const DAMAGED: Error =
    File("this is no private key in PKCS #1 or PKCS #8, or it is cut off or damaged");

impl PrivateKey {
    /// Reads an unencrypted key in PKCS #1 or PKCS #8, as DER or PEM. Text and other blocks, such
    /// as certificates, may surround a key in PEM.
    ///
    /// # Errors
    /// `File` with the cause, or as for [`from_components`](Self::from_components).
    pub fn from_key_file(file: &[u8]) -> Result<Self, Error> {
        Self::from_key_file_on(file, Backend::active())
    }

    /// Likewise, to run on `backend`.
    ///
    /// # Errors
    /// As for [`from_key_file`](Self::from_key_file).
    pub fn from_key_file_on(file: &[u8], backend: Backend) -> Result<Self, Error> {
        if file.len() > MAX_LENGTH {
            return Err(File("the key file is larger than 1 MiB"));
        }
        // With all its room from the start, the buffer leaves no copy behind.
        let room = UTF_8.new_decoder().max_utf8_buffer_length(file.len());
        let mut room = Zeroizing::new(vec![0; room.expect("the file is short")]);
        guarded::<LOADING_STACK, _>(|| {
            Numbers::new(&Components::from_key_file(file, &mut room)?, backend).map(Self)
        })
    }

    /// The public key, as the DER of a SubjectPublicKeyInfo.
    pub fn public_key_der(&self) -> Vec<u8> {
        let encode = || -> der::Result<Vec<u8>> {
            let modulus = UintRef::new(&self.0.modulus_bytes)?;
            let key = RsaPublicKeyRef {
                modulus,
                public_exponent: UintRef::new(&self.0.public_exponent)?,
            };
            let key = to_der(&key)?;
            let subject_public_key = BitStringRef::from_bytes(&key)?;
            to_der(&SubjectPublicKeyInfoRef { algorithm: ALGORITHM_ID, subject_public_key })
        };
        encode().expect("the numbers are short enough")
    }
}

fn to_der(value: &impl Encode) -> der::Result<Vec<u8>> {
    let mut room = vec![0; value.encoded_len()?.try_into()?];
    value.encode_to_slice(&mut room)?;
    Ok(room)
}

impl<'a> Components<'a> {
    /// Public for the constant-time traces, which cannot follow an allocation. `room` must hold
    /// the file as UTF-8.
    #[doc(hidden)]
    pub fn from_key_file(file: &'a [u8], room: &'a mut [u8]) -> Result<Self, Error> {
        // A sequence of more than 127 bytes, which is no text.
        if let [0x30, 0x81..=0x84, ..] = file {
            return components(file);
        }
        let (_, _, length, _) = UTF_8.new_decoder().decode_to_utf8(file, room, true);
        components(pem::decode(&mut room[..length])?)
    }
}

/// Tells what else a sequence is by the tags of its first fields.
fn refusal(der: &[u8]) -> Error {
    let mut rest = AnyRef::from_der(der).map_or(&[][..], AnyRef::value);
    let tags = [(); 3].map(|()| {
        let field: AnyRef;
        (field, rest) = AnyRef::from_der_partial(rest).ok()?;
        Some(field.tag())
    });
    match tags {
        [Some(Tag::Sequence), Some(Tag::OctetString), None] => ENCRYPTED,
        [Some(Tag::Sequence), Some(Tag::BitString), None]
        | [Some(Tag::Integer), Some(Tag::Integer), None] => PUBLIC,
        [Some(Tag::Sequence), Some(Tag::Sequence), Some(Tag::BitString)] => {
            File("this is a certificate or a request for one, not a private key")
        }
        [Some(Tag::Integer), Some(Tag::Sequence), Some(Tag::Sequence) | None] => {
            File("this is a PKCS #12 bundle; `openssl pkcs12 -noenc` can extract its key")
        }
        [Some(Tag::Integer), Some(Tag::OctetString), _] => OTHER_ALGORITHM,
        _ => DAMAGED,
    }
}

fn components(file: &[u8]) -> Result<Components<'_>, Error> {
    let (_, rest) = AnyRef::from_der_partial(file).or(Err(DAMAGED))?;
    // An editor may have added a newline.
    if !rest.trim_ascii().is_empty() {
        return Err(File("other data follows the key's DER"));
    }
    let der = &file[..file.len() - rest.len()];
    let der = match PrivateKeyInfoRef::from_der(der) {
        Ok(info) if info.algorithm.oid == ALGORITHM_OID => info.private_key.as_bytes(),
        Ok(info) if info.algorithm.oid == PSS_ONLY => {
            return Err(File("the key is of the type RSA-PSS, which is not supported"));
        }
        Ok(_) => return Err(OTHER_ALGORITHM),
        Err(_) => der,
    };
    // The sequence starts with the version, which is 1 for such keys.
    if let [0x30, 0x82, _, _, 2, 1, 1, ..] = der {
        return Err(File("the key has more than two primes"));
    }
    let key = RsaPrivateKeyRef::from_der(der).map_err(|_| refusal(der))?;
    Ok(Components {
        modulus: key.modulus.as_bytes(),
        public_exponent: key.public_exponent.as_bytes(),
        private_exponent: key.private_exponent.as_bytes(),
        prime1: key.prime1.as_bytes(),
        prime2: key.prime2.as_bytes(),
        exponent1: key.exponent1.as_bytes(),
        exponent2: key.exponent2.as_bytes(),
        coefficient: key.coefficient.as_bytes(),
    })
}
