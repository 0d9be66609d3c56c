use std::fmt;

/// Why a key or an input was refused, or a signature withheld. No message quotes a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The file holds no private key that can be used, for this reason.
    File(&'static str),
    /// The modulus has this many bits, which is not from 2,048 to 8,192.
    KeySize(usize),
    /// The key's numbers do not belong together. The text names them as RFC 8017 does.
    Inconsistent(&'static str),
    /// A digest does not have the length of its hash.
    DigestLength,
    /// An input is not as long as the modulus, or not below it.
    InputRange,
    /// The random generator failed.
    Randomness,
    /// The result failed its check. Releasing it could have revealed the key.
    Fault,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(cause) => f.write_str(cause),
            Self::KeySize(bits) => write!(f, "the RSA key has {bits} bits, not 2048 to 8192"),
            Self::Inconsistent(cause) => write!(f, "the RSA key is inconsistent: {cause}"),
            Self::DigestLength => f.write_str("the digest does not have the length of its hash"),
            Self::InputRange => {
                f.write_str("the input is not as long as the modulus, or not below it")
            }
            Self::Randomness => f.write_str("the random generator failed"),
            Self::Fault => {
                f.write_str("the signature failed its check: the key or the machine is faulty")
            }
        }
    }
}

impl std::error::Error for Error {}
