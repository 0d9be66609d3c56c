//! A key of the default provider's, and our copy of it.

use std::ffi::{c_int, c_void};
use std::ptr::from_mut;
use std::sync::{Arc, OnceLock};

use lanecurve_rsa::{Backend, Components, PrivateKey};

use crate::abi::{Callback, Object, Params, Selection, Table, keymgmt, pass_on};

pub struct Key {
    pub table: Table,
    pub inner: Object,
    pub backend: Backend,
    /// Made for the first signature. None if `lanecurve-rsa` refuses the key.
    pub ours: OnceLock<Option<Arc<PrivateKey>>>,
}

impl Key {
    /// Takes `inner` over. None if it is null.
    pub fn new(table: Table, backend: Backend, inner: Object) -> Option<Box<Self>> {
        (!inner.is_null()).then(|| Box::new(Self { table, inner, backend, ours: OnceLock::new() }))
    }

    pub fn ours(&self) -> Option<Arc<PrivateKey>> {
        type Exchange = (Backend, Option<PrivateKey>);
        extern "C" fn take(numbers: Params, exchange: *mut c_void) -> c_int {
            // SAFETY: it is the argument that is passed below.
            let (backend, key) = unsafe { &mut *exchange.cast::<Exchange>() };
            *key = read(numbers, *backend);
            1
        }

        let copy = || -> Option<Arc<PrivateKey>> {
            let mut exchange: Exchange = (self.backend, None);
            let (take, argument): (Callback, *mut c_void) = (take, from_mut(&mut exchange).cast());
            // SAFETY: these are the arguments of `export`.
            unsafe {
                pass_on!(self.table, keymgmt::EXPORT, (self.inner, Selection::ALL, take, argument) -> c_int)
            };
            exchange.1.map(Arc::new)
        };
        self.ours.get_or_init(copy).clone()
    }
}

/// With a third prime, the first two do not make up the modulus, so the key is refused.
fn read(numbers: Params, backend: Backend) -> Option<PrivateKey> {
    let components = Components {
        modulus: &numbers.big_endian(c"n")?,
        public_exponent: &numbers.big_endian(c"e")?,
        private_exponent: &numbers.big_endian(c"d")?,
        prime1: &numbers.big_endian(c"rsa-factor1")?,
        prime2: &numbers.big_endian(c"rsa-factor2")?,
        exponent1: &numbers.big_endian(c"rsa-exponent1")?,
        exponent2: &numbers.big_endian(c"rsa-exponent2")?,
        coefficient: &numbers.big_endian(c"rsa-coefficient1")?,
    };
    PrivateKey::from_components(&components, backend).ok()
}

impl Drop for Key {
    fn drop(&mut self) {
        // SAFETY: the object is ours to free.
        unsafe { pass_on!(self.table, keymgmt::FREE, (self.inner) -> ()) }
    }
}
