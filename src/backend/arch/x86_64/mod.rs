//! The x86-64 backends.
//!
//! The lane types here call intrinsics from safe methods. That is sound because they are private
//! to this folder, and are named only in kernels that are compiled with their features. An entry
//! needs all that its kernels were compiled with, and `dispatch` hands it out only after testing
//! that. (For tests, `visit` also reveals the types, after the same detection.)

#[cfg(feature = "asm")]
pub mod adx;
mod avx;
mod avx2;
mod avx512;
#[cfg(feature = "ecc2k130")]
pub mod bits;
pub mod cpu;
pub mod family;
pub mod ifma;
pub mod kummer;
#[cfg(feature = "modular")]
pub mod modular;
#[cfg(feature = "fields")]
pub(crate) mod pair;
pub(super) mod registers;
#[cfg(feature = "asm")]
mod scheduled;
#[cfg(feature = "fields")]
pub mod slices;
#[cfg(feature = "internals")]
pub mod visit;
pub mod x25519;
