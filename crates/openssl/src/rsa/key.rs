//! A key of the default provider's, and our copy of it.

use std::ffi::{c_int, c_void};
use std::ptr::from_mut;
use std::sync::{Arc, OnceLock};

use lanecurve_rsa::{Backend, Components, PrivateKey};

use super::stack::on_own_stack;
use crate::abi::{Callback, Object, Params, Selection, Table, keymgmt, pass_on};

/// Clones share both keys, so a context may outlive the handle that OpenSSL has.
#[derive(Clone)]
pub struct Key {
    pub table: Table,
    pub inner: Object,
    pub backend: Backend,
    /// Made for the first signature that could use it. None if `lanecurve-rsa` refuses the key.
    pub ours: Arc<OnceLock<Option<PrivateKey>>>,
    _owner: Arc<Owner>,
}

/// Frees the default provider's key.
struct Owner(Table, Object);

// SAFETY: OpenSSL lets any thread free a key.
unsafe impl Send for Owner {}
// SAFETY: a reference to it can do nothing.
unsafe impl Sync for Owner {}

impl Key {
    /// Takes `inner` over. None if it is null.
    pub fn new(table: Table, backend: Backend, inner: Object) -> Option<Box<Self>> {
        (!inner.is_null()).then(|| {
            let _owner = Arc::new(Owner(table, inner));
            Box::new(Self { table, inner, backend, ours: Arc::default(), _owner })
        })
    }

    pub fn ours(&self) -> Option<&PrivateKey> {
        type Exchange = (Backend, Option<PrivateKey>);
        extern "C" fn take(numbers: Params, exchange: *mut c_void) -> c_int {
            // SAFETY: it is the argument that is passed below.
            let (backend, key) = unsafe { &mut *exchange.cast::<Exchange>() };
            *key = read(numbers, *backend);
            1
        }

        let copy = || -> Option<PrivateKey> {
            let mut exchange: Exchange = (self.backend, None);
            let (take, argument): (Callback, *mut c_void) = (take, from_mut(&mut exchange).cast());
            // SAFETY: these are the arguments of `export`.
            unsafe {
                pass_on!(self.table, keymgmt::EXPORT, (self.inner, Selection::ALL, take, argument) -> c_int)
            };
            exchange.1
        };
        self.ours.get_or_init(copy).as_ref()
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
    on_own_stack(|| PrivateKey::from_components(&components, backend))?.ok()
}

impl Drop for Owner {
    fn drop(&mut self) {
        // SAFETY: the object is ours to free.
        unsafe { pass_on!(self.0, keymgmt::FREE, (self.1) -> ()) }
    }
}
