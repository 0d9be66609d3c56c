//! What the tests of several packages share: models, known answers and seeded inputs.

#[cfg(feature = "koblitz")]
pub mod against_portable;
pub mod intervals;
#[cfg(feature = "koblitz")]
pub mod koblitz;
pub mod leftovers;
pub mod model;
#[cfg(feature = "modular")]
pub mod modular;
pub mod random;
pub mod range;
pub mod stack;
pub mod vectors;
