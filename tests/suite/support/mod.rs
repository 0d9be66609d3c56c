pub mod backends;
pub mod vectors;
