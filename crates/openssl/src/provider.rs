//! The provider as a whole: its settings, and the algorithms and TLS groups that it offers.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fmt::Display;
use std::io::{Write, stderr};

use lanecurve::x25519::Backend;

use crate::abi::{
    Algorithm, Callback, Function, Host, Params, Reason, Requests, Watcher, free, functions,
    operation, params, provider as id,
};
use crate::rsa::{self, Rsa};
use crate::x25519;

const KEY_MANAGERS: &[Algorithm] = &[x25519::KEY_MANAGER, Algorithm::END];
const KEY_MANAGERS_WITH_RSA: &[Algorithm] =
    &[x25519::KEY_MANAGER, rsa::KEY_MANAGER, Algorithm::END];
const SIGNATURES: &[Algorithm] = &[rsa::SIGNATURE, Algorithm::END];
const KEY_EXCHANGES: &[Algorithm] = &[x25519::KEY_EXCHANGE, Algorithm::END];
/// OpenSSL 3.0 drops a group from TLS unless the provider of its keys lists it.
const TLS_GROUPS: &[Params] = &[x25519::TLS_GROUP];

pub const FUNCTIONS: &[Function] = functions![
    id::TEARDOWN => free::<Provider>,
    id::GETTABLE_PARAMS => gettable_params,
    id::GET_PARAMS => get_params,
    id::QUERY_OPERATION => query_operation,
    id::GET_CAPABILITIES => get_capabilities,
];

/// Never changes after loading, so threads and forked children share it freely.
pub struct Provider {
    pub host: Host,
    pub x25519: Backend,
    pub rsa: Option<Rsa>,
    version: CString,
    build_info: CString,
}

/// OpenSSL would show no error that is raised while it reads its configuration.
fn reported<T>(setting: &str, name: &str, result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| _ = writeln!(stderr(), "lanecurve: {setting} {name}: {error}")).ok()
}

impl Provider {
    /// # Safety
    /// Both are what OpenSSL passed to the entry point.
    pub unsafe fn new(handle: *const c_void, offered: *const Function) -> Option<Self> {
        // SAFETY: passed on to the caller.
        let host = unsafe { Host::new(handle, offered) }?;
        let setting = |name| host.setting(name).map(CStr::to_string_lossy);
        let x25519 = match setting(c"backend") {
            Some(name) => reported("backend", &name, Backend::by_name(&name))?,
            None => Backend::active(),
        };
        let rsa = match setting(c"rsa").as_deref() {
            Some("off") => None,
            Some(name) => Some(reported("rsa", name, lanecurve_rsa::Backend::by_name(name))?),
            None => Rsa::automatic(),
        };
        let rsa = rsa.and_then(|backend| {
            // SAFETY: passed on to the caller.
            Some(Rsa { backend, watcher: unsafe { Watcher::new(handle, offered) }? })
        });

        let version = CString::new(env!("CARGO_PKG_VERSION")).ok()?;
        let signing =
            rsa.as_ref().map_or(String::new(), |rsa| format!(", RSA on {}", rsa.backend.name()));
        let build_info = CString::new(format!("X25519 on {}{signing}", x25519.name())).ok()?;
        Some(Self { host, x25519, rsa, version, build_info })
    }

    fn describe(&self, mut requests: Requests) -> Result<(), Reason> {
        requests.set_text_pointer(c"name", c"lanecurve")?;
        requests.set_text_pointer(c"version", &self.version)?;
        requests.set_text_pointer(c"buildinfo", &self.build_info)?;
        requests.set_integer(c"status", 1)
    }
}

extern "C" fn gettable_params(_: &Provider) -> Params<'static> {
    params![
        any_text_pointer(c"name"),
        any_text_pointer(c"version"),
        any_text_pointer(c"buildinfo"),
        any_integer(c"status"),
    ]
}

extern "C" fn get_params(provider: &Provider, requests: Requests) -> c_int {
    provider.host.status(|| provider.describe(requests))
}

extern "C" fn query_operation(
    provider: &Provider,
    kind: c_int,
    no_store: &mut c_int,
) -> *const Algorithm {
    *no_store = 0;
    let has_rsa =
        provider.rsa.as_ref().is_some_and(|rsa| rsa.keys().and(rsa.signatures()).is_some());
    match kind {
        operation::KEYMGMT if has_rsa => KEY_MANAGERS_WITH_RSA.as_ptr(),
        operation::SIGNATURE if has_rsa => SIGNATURES.as_ptr(),
        operation::KEYMGMT => KEY_MANAGERS.as_ptr(),
        operation::KEYEXCH => KEY_EXCHANGES.as_ptr(),
        _ => std::ptr::null(),
    }
}

unsafe extern "C" fn get_capabilities(
    _: &Provider,
    name: *const c_char,
    report: Callback,
    argument: *mut c_void,
) -> c_int {
    // SAFETY: OpenSSL passes a string.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    // Having none of another kind is no failure.
    let offered = if name.eq_ignore_ascii_case(b"TLS-GROUP") { TLS_GROUPS } else { &[] };
    offered.iter().all(|&entry| report(entry, argument) != 0).into()
}
