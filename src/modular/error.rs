use core::fmt;

use super::MAX_BITS;

/// Why an input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The modulus is 0 or 1.
    ModulusTooSmall,
    /// The modulus has more than [`MAX_BITS`] bits.
    ModulusTooLarge,
    /// The modulus is even.
    EvenModulus,
    /// The room for a residue has fewer bytes than the modulus. Nothing was written.
    OutputTooShort,
    /// A batch's lists differ in length, or a term has the wrong one. Nothing was computed or written.
    UnequalLengths,
    /// A batch pairs residues of different moduli. Nothing was computed or written.
    DifferentModuli,
    /// This build has no backend of that name.
    UnknownBackend,
    /// This CPU or operating system cannot run the backend.
    UnsupportedBackend,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ModulusTooSmall => "the modulus is 0 or 1",
            Self::ModulusTooLarge => return write!(f, "the modulus has more than {MAX_BITS} bits"),
            Self::EvenModulus => "the modulus is even",
            Self::OutputTooShort => "the output is shorter than the modulus",
            Self::UnequalLengths => "the lengths of the inputs do not match",
            Self::DifferentModuli => "the residues have different moduli",
            Self::UnknownBackend => "there is no such backend for large moduli in this build",
            Self::UnsupportedBackend => crate::error::UNSUPPORTED_BACKEND,
        })
    }
}

impl core::error::Error for Error {}
