//! Keys as files: PKCS #1 or PKCS #8, in DER or PEM.

use base64ct::{Base64, Encoding};
use pkcs1::der::asn1::{BitStringRef, UintRef};
use pkcs1::der::{self, Decode, Encode};
use pkcs1::{ALGORITHM_ID, ALGORITHM_OID, RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use crate::Error::{self, File};
use crate::{Backend, Components, PrivateKey};

const MAX_LENGTH: usize = 1 << 20;
const PSS_ONLY: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
const ENCRYPTED: Error = File("the key is encrypted; `openssl pkey` can decrypt it");
const OTHER_ALGORITHM: Error = File("the private key is not an RSA key");
const DAMAGED: Error =
    File("this is no private key in PKCS #1 or PKCS #8, or it is cut off or damaged");

impl PrivateKey {
    /// Reads an unencrypted key in PKCS #1 or PKCS #8, as DER or PEM. Other text and other PEM
    /// blocks, such as certificates, may surround it.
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
        let read = |der: &[u8]| Self::from_components(&components(der)?, backend);
        match file {
            _ if file.len() > MAX_LENGTH => Err(File("the key file is larger than 1 MiB")),
            // A sequence of more than 127 bytes, which is no text.
            [0x30, 0x81..=0x84, ..] => read(file),
            _ => read(&pem(&Zeroizing::new(encoding_rs::UTF_8.decode(file).0.into_owned()))?),
        }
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

/// The contents of the one block that holds a private key.
fn pem(text: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let blocks = text.split("-----BEGIN ").skip(1).filter_map(|block| block.split_once("-----"));
    let keys: Vec<(&str, &str)> =
        blocks.filter(|(label, _)| label.ends_with("PRIVATE KEY")).collect();
    let body = match keys[..] {
        [] if text.contains("PUBLIC KEY-----") => {
            return Err(File("this is a public key, not a private one"));
        }
        [] => return Err(File("the file holds no RSA private key in PEM or DER")),
        [("ENCRYPTED PRIVATE KEY", _)] => return Err(ENCRYPTED),
        [(_, rest)] if rest.contains("4,ENCRYPTED") => return Err(ENCRYPTED),
        [("OPENSSH PRIVATE KEY", _)] => {
            return Err(File(
                "the key is in OpenSSH's format; `ssh-keygen -p -m PKCS8` converts it",
            ));
        }
        [("PRIVATE KEY" | "RSA PRIVATE KEY", rest)] => {
            rest.split_once("-----END ").ok_or(DAMAGED)?.0
        }
        [_] => return Err(OTHER_ALGORITHM),
        _ => return Err(File("the file holds more than one private key")),
    };
    // With all its room from the start, the buffer leaves no copy behind.
    let mut bytes = Zeroizing::new(Vec::with_capacity(body.len()));
    // Every digit of base64 is above the spaces and below the characters that are not ASCII.
    bytes.extend(body.bytes().filter(|byte| (b'!'..0x80).contains(byte)));
    let length = Base64::decode_in_place(&mut bytes).or(Err(DAMAGED))?.len();
    bytes.truncate(length);
    Ok(bytes)
}

fn components(der: &[u8]) -> Result<Components<'_>, Error> {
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
    let key = RsaPrivateKeyRef::from_der(der).or(Err(DAMAGED))?;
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
