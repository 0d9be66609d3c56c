pub mod backends;
pub mod intervals;
pub mod model;
pub mod random;
pub mod vectors;
