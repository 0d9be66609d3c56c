//! An OpenSSL 3 provider. docs/guide/openssl.md says how to switch it on.
//!
//! `abi` knows OpenSSL and no algorithm. Each algorithm has a module of its own, and its rows in
//! `provider`'s tables.

mod abi;
mod provider;
mod rsa;
mod x25519;

use std::ffi::{c_int, c_void};

use abi::Function;
use provider::Provider;

/// The entry point that OpenSSL looks up.
///
/// # Safety
/// The arguments are those that provider(7) describes.
#[unsafe(export_name = "OSSL_provider_init")]
unsafe extern "C" fn init(
    handle: *const c_void,
    offered: *const Function,
    functions: *mut *const Function,
    context: *mut *mut Provider,
) -> c_int {
    // SAFETY: the handle and the table are OpenSSL's.
    let Some(provider) = (unsafe { Provider::new(handle, offered) }) else {
        return 0;
    };
    // SAFETY: both point to where OpenSSL wants its answers.
    unsafe {
        functions.write(provider::FUNCTIONS.as_ptr());
        context.write(Box::into_raw(Box::new(provider)));
    }
    1
}
