//! RSA. Each key and each context wraps one of the default provider's, which does everything but
//! the signatures that `lanecurve-rsa` offers.

mod key;
mod manager;
mod settings;
mod signature;
mod stack;

use std::ffi::CStr;

use lanecurve_rsa::Backend;

use crate::abi::{Algorithm, Table, Watcher, operation};

const NAMES: &CStr = c"RSA:rsaEncryption:1.2.840.113549.1.1.1";

pub const KEY_MANAGER: Algorithm = Algorithm::new(NAMES, manager::FUNCTIONS);
pub const SIGNATURE: Algorithm = Algorithm::new(NAMES, signature::FUNCTIONS);

/// Where the provider signs.
pub struct Rsa {
    pub backend: Backend,
    pub watcher: Box<Watcher>,
}

impl Rsa {
    /// Only this backend is faster than OpenSSL's own code.
    pub fn automatic() -> Option<Backend> {
        Backend::by_name("avx512ifma").ok()
    }

    pub fn keys(&self) -> Option<Table> {
        self.watcher.table(operation::KEYMGMT, c"RSA:")
    }

    pub fn signatures(&self) -> Option<Table> {
        self.watcher.table(operation::SIGNATURE, c"RSA:")
    }
}
