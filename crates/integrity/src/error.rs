use std::{fmt, io};

/// Why there are no tags, or no verdict.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The file cannot be read.
    File(io::Error),
    /// The tags cannot be read or written.
    Tags(io::Error),
    /// The tag file is refused, for this reason.
    Format(&'static str),
    /// The file changed while it was read.
    Changed,
    /// The system gave no random bytes.
    Randomness,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(error) | Self::Tags(error) => error.fmt(f),
            Self::Format(cause) => f.write_str(cause),
            Self::Changed => f.write_str("the file changed while it was read"),
            Self::Randomness => f.write_str("the system gave no random bytes"),
        }
    }
}

impl std::error::Error for Error {}

impl From<getrandom::Error> for Error {
    fn from(_: getrandom::Error) -> Self {
        Self::Randomness
    }
}
