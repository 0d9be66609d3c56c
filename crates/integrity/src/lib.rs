//! The batch integrity check of the SPEED 2007 record. docs/guide/integrity.md says what it proves.
//!
//! A segment x has the tag 2^x modulo N, whose factors nobody keeps. With fresh random weights e,
//! the segments match their tags if 2^(Σ e x) = ±Π tag^e, which one sum and one product of powers
//! decide for thousands of segments.

#![forbid(unsafe_code, missing_docs)]

mod check;
mod error;
mod format;
mod input;
mod modulus;
mod remainder;
mod sum;
mod tag;
#[cfg(test)]
mod tests;

pub use check::{Verdict, check};
pub use error::Error;
pub use tag::tag;

/// Hears, from any thread, how many more bytes are done and how many the file has.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// The most segments that are in hand at once. That bounds the memory.
const ROUND: u64 = if cfg!(test) { 16 } else { 8192 };
