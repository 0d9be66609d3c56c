//! Constant-time fields over lanes.

#![forbid(unsafe_code)]

#[cfg(feature = "fields")]
pub mod any_binary;
#[cfg(feature = "fields")]
pub mod any_prime;
pub mod divsteps;
pub mod element;
#[cfg(any(x86_backends, feature = "internals"))]
mod limbwise;
#[cfg(feature = "modular")]
pub mod modular;
pub mod p127;
pub mod p25519;
#[cfg(all(feature = "fields", any(x86_backends, feature = "internals")))]
pub mod radix52;
pub mod unsaturated;
