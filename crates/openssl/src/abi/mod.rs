//! OpenSSL's binary interface to providers, which is stable from 3.0 on. As it is spelt out here,
//! the build needs no headers, and one module serves every release.
//!
//! The functions in the tables take Rust types that are laid out as C's pointers: `&T` for an
//! object that OpenSSL lends, and `Box<T>` for one that it takes over or gives back. They are sound
//! as long as each signature is the one in `core_dispatch.h`.

mod default;
mod host;
mod param;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null;

pub(crate) use default::pass_on;
pub use default::{Object, Table, Watcher};
pub use host::{CALL_STACK, Host, Reason, Secret};
pub use param::{Callback, Param, Params, Requests};

/// `OSSL_DISPATCH`.
#[repr(C)]
pub struct Function {
    pub id: c_int,
    pub address: *const c_void,
}

// SAFETY: the pointer is to code.
unsafe impl Sync for Function {}

/// A table of [`Function`]s, with the entry that ends it.
macro_rules! functions {
    ($($id:expr => $function:path),* $(,)?) => {
        &[
            $($crate::abi::Function { id: $id, address: $function as _ },)*
            $crate::abi::Function { id: 0, address: std::ptr::null() },
        ]
    };
}
pub(crate) use functions;

/// A constant list, each entry of which calls a constructor of [`Param`].
macro_rules! params {
    ($($kind:ident $arguments:tt),* $(,)?) => {{
        use $crate::abi::{Param, Params};
        const LIST: &[Param] = &[$(Param::$kind $arguments,)* Param::END];
        Params::new(LIST)
    }};
}
pub(crate) use params;

/// `OSSL_ALGORITHM`.
#[repr(C)]
pub struct Algorithm {
    names: *const c_char,
    properties: *const c_char,
    functions: *const Function,
    description: *const c_char,
}

// SAFETY: the pointers are to constants.
unsafe impl Sync for Algorithm {}

impl Algorithm {
    pub const END: Self =
        Self { names: null(), properties: null(), functions: null(), description: null() };

    pub const fn new(names: &'static CStr, functions: &'static [Function]) -> Self {
        let properties = c"provider=lanecurve".as_ptr();
        Self { names: names.as_ptr(), properties, functions: functions.as_ptr(), ..Self::END }
    }
}

/// Which parts of a key a call is about.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Selection(c_int);

impl Selection {
    pub const ALL: Self = Self(0x87);

    pub fn private(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn public(self) -> bool {
        self.0 & 2 != 0
    }

    pub fn either(self) -> bool {
        self.private() || self.public()
    }
}

macro_rules! ids {
    ($(#[$doc:meta] $module:ident { $($name:ident = $id:literal),* $(,)? })*) => {$(
        #[$doc]
        pub mod $module {
            $(pub const $name: std::ffi::c_int = $id;)*
        }
    )*};
}

ids! {
    /// `OSSL_OP_*`.
    operation { KEYMGMT = 10, KEYEXCH = 11, SIGNATURE = 12 }
    /// `OSSL_FUNC_CORE_*`, `OSSL_FUNC_CRYPTO_*`, and those about other providers.
    upcall {
        GET_PARAMS = 2, NEW_ERROR = 5, SET_ERROR_DEBUG = 6, VSET_ERROR = 7, SECURE_ZALLOC = 27,
        SECURE_CLEAR_FREE = 29, REGISTER_CHILD_CB = 105, DEREGISTER_CHILD_CB = 106,
        PROVIDER_NAME = 107, GET0_PROVIDER_CTX = 108, GET0_DISPATCH = 109, PROVIDER_UP_REF = 110,
        PROVIDER_FREE = 111,
    }
    /// `OSSL_FUNC_PROVIDER_*`.
    provider {
        TEARDOWN = 1024, GETTABLE_PARAMS = 1025, GET_PARAMS = 1026, QUERY_OPERATION = 1027,
        GET_CAPABILITIES = 1030,
    }
    /// `OSSL_FUNC_KEYMGMT_*`.
    keymgmt {
        NEW = 1, GEN_INIT = 2, GEN_SET_PARAMS = 4, GEN_SETTABLE_PARAMS = 5, GEN = 6,
        GEN_CLEANUP = 7, FREE = 10, GET_PARAMS = 11, GETTABLE_PARAMS = 12, SET_PARAMS = 13,
        SETTABLE_PARAMS = 14, HAS = 21, VALIDATE = 22, MATCH = 23, IMPORT = 40, IMPORT_TYPES = 41,
        EXPORT = 42, EXPORT_TYPES = 43, DUP = 44,
    }
    /// `OSSL_FUNC_KEYEXCH_*`.
    keyexch { NEWCTX = 1, INIT = 2, DERIVE = 3, SET_PEER = 4, FREECTX = 5, DUPCTX = 6 }
    /// `OSSL_FUNC_SIGNATURE_*`.
    signature {
        NEWCTX = 1, SIGN_INIT = 2, SIGN = 3, VERIFY_INIT = 4, VERIFY = 5, VERIFY_RECOVER_INIT = 6,
        VERIFY_RECOVER = 7, DIGEST_SIGN_INIT = 8, DIGEST_SIGN_UPDATE = 9, DIGEST_SIGN_FINAL = 10,
        DIGEST_VERIFY_INIT = 12, DIGEST_VERIFY_UPDATE = 13, DIGEST_VERIFY_FINAL = 14, FREECTX = 16,
        DUPCTX = 17, GET_CTX_PARAMS = 18, GETTABLE_CTX_PARAMS = 19, SET_CTX_PARAMS = 20,
        SETTABLE_CTX_PARAMS = 21, GET_CTX_MD_PARAMS = 22, GETTABLE_CTX_MD_PARAMS = 23,
        SET_CTX_MD_PARAMS = 24, SETTABLE_CTX_MD_PARAMS = 25,
    }
}

/// Drops an object that OpenSSL gives back.
pub extern "C" fn free<T>(_object: Option<Box<T>>) {}
