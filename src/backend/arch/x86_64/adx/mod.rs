//! Full 64-bit limbs, multiplied with `mulx`, which leaves the carry flags alone.
//!
//! Every assembly block here is straight-line code. It touches only the registers that it declares
//! and reads only through the references that it is given. The types exist only in kernels that
//! need BMI2 and ADX (see the parent module).

#[cfg(feature = "modular")]
mod blocks;
mod p127;
mod p25519;
#[cfg(feature = "fields")]
mod rows;
#[cfg(feature = "research-schemes")]
pub mod surf127eps;

pub(super) use p25519::Adx25519;

pub(super) type Adx127 = crate::backend::arith::p127::Saturated<p127::Mulx>;
