//! What an architecture fills in, and the dealer that shares a batch out among its kernels.

#[cfg(avr_assembly)]
pub mod avr;
#[cfg(feature = "modular")]
pub mod combinations;
pub mod entry;
#[cfg(not(avr_assembly))]
pub mod exchange;
pub mod features;
#[cfg(any(x86_backends, feature = "internals"))]
pub mod ifma;
#[cfg(feature = "modular")]
pub mod modular;
#[cfg(feature = "internals")]
pub mod visit;
#[cfg(feature = "ecc2k130")]
pub mod walk;

#[cfg(avr_assembly)]
pub use self::avr as exchange;
