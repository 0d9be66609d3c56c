//! Constant-time arithmetic modulo an odd number of up to 8,192 bits that is known only at run time.
//!
//! ```
//! use lanecurve::modular::Modulus;
//!
//! let modulus = Modulus::from_be_bytes(&1009_u16.to_be_bytes())?;
//! let two = modulus.reduce(&[2]);
//! let mut bytes = [0; 2];
//! (&two.pow(&[10]) * &two).write_be_bytes(&mut bytes)?;
//! assert_eq!(u16::from_be_bytes(bytes), 2048 % 1009);
//! # Ok::<(), lanecurve::modular::Error>(())
//! ```
//!
//! Moduli, residues and exponents may all be secret; their lengths in bytes are public. All
//! integers are big-endian, except in [`Backend::add_weighted`]. Nothing allocates.
//!
//! Moduli and residues are wiped when they are dropped, and a power wipes its intermediate values.
//! The other operations are too short to pay for that one by one, so run a computation on secrets
//! inside [`guarded`](crate::guarded), with [`STACK`] more than its own variables take.

mod batch;
mod combinations;
mod error;
mod modulus;
mod residue;

pub use batch::{mul_batch, pow_batch, pow_public_batch};
pub use error::Error;
pub use modulus::Modulus;
pub use residue::Residue;

use crate::backend::arith::modular::{BLOCK_BYTES, MAX_BLOCKS};
use crate::backend::dispatch::Supported;
use crate::backend::dispatch::modular::FRAMES;
use crate::backend::kernel::modular::ModularKernels;
use crate::choice::backend_choice;

/// The length of the longest modulus.
pub const MAX_BITS: usize = 8 * BLOCK_BYTES * MAX_BLOCKS;

/// The stack in which any operation may leave something.
pub const STACK: usize = 2 * FRAMES + (16 << 10);

/// An implementation of the arithmetic that this CPU can run. All of them give the same results.
#[derive(Clone, Copy)]
pub struct Backend(Supported<ModularKernels>);

backend_choice!(Backend, ModularKernels, Error);

impl Backend {
    /// The backend that [`Modulus::from_be_bytes`] picks: the first available one.
    pub fn active() -> Self {
        Self(Supported::best())
    }
}
