//! The kernel for large moduli, and RSA on it.

#![cfg(feature = "cell")]

mod answers;
mod bounds;
mod rsa;
mod traces;
