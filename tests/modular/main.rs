//! Large moduli, against num-bigint, on every backend that this CPU can run and on the IFMA model.

#![forbid(unsafe_code)]

mod batches;
mod bounds;
mod combinations;
mod leftovers;
mod operations;
mod refusals;
