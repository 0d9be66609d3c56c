//! Prime fields whose modulus is fixed at compile time, on full 64-bit words.
//!
//! [`prime`] reads the modulus and picks a form for it; each form has a module, which says what
//! values its words may hold. All products are built from the one [row](words::Rows) that a
//! CPU supplies. [`Residue`] puts the pieces together.
//!
//! In these modules N is the number of words, and R is 2^(64 N).
//! Inlining is forced only in release builds; in others, fields of one length share their code, which
//! compiles much faster.

#![allow(missing_docs, reason = "the macros reach these items, but users do not")]

#[cfg(any(x86_backends, feature = "internals"))]
pub mod abreast;
pub mod constants;
pub mod integer;
#[cfg(wide_multiplier)]
pub mod inverse;
pub mod mersenne;
pub mod montgomery;
mod primality;
pub mod prime;
pub mod pseudo_mersenne;
mod residue;
mod ring;
pub mod text;
pub mod words;

pub use residue::{PrimeModulus, Residue, Unreduced};

pub const MAX_WORDS: usize = 9;
