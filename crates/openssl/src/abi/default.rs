//! The default provider, so that ours can pass on the calls that it does not serve.
//!
//! OpenSSL fetches a whole algorithm from one provider, and never falls back for one operation.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::from_ref;
use std::sync::OnceLock;

use super::host::{Handle, find};
use super::{Algorithm, Function, provider, upcall};

/// An object of the default provider's.
pub type Object = *mut c_void;

type Notice = extern "C" fn(Handle, &Watcher) -> c_int;
type Properties = extern "C" fn(*const c_char, &Watcher) -> c_int;
type Query = unsafe extern "C" fn(Object, c_int, &mut c_int) -> *const Algorithm;

/// One algorithm of the default provider's. It lasts as long as the [`Watcher`].
#[derive(Clone, Copy)]
pub struct Table {
    pub provider: Object,
    functions: *const Function,
}

impl Table {
    /// # Safety
    /// `F` is the type of the function `id`.
    pub unsafe fn get<F>(self, id: c_int) -> Option<F> {
        // SAFETY: passed on to the caller.
        unsafe { find(self.functions, id) }
    }
}

/// Calls a function of a [`Table`], or gives zero if it has none. It needs an `unsafe` block: the
/// types must be those in `core_dispatch.h`.
macro_rules! pass_on {
    ($table:expr, $id:expr, ($($argument:expr),*) -> $result:ty) => {
        match $table.get::<unsafe extern "C" fn($(pass_on!(@any $argument)),*) -> $result>($id) {
            Some(function) => function($($argument),*),
            None => std::mem::zeroed(),
        }
    };
    (@any $argument:expr) => { _ };
}
pub(crate) use pass_on;

/// Hears of each provider in the library context, and keeps the default one from being freed.
pub struct Watcher {
    handle: Handle,
    default: OnceLock<Handle>,
    deregister: unsafe extern "C" fn(Handle),
    name: unsafe extern "C" fn(Handle) -> *const c_char,
    context: unsafe extern "C" fn(Handle) -> Object,
    functions: unsafe extern "C" fn(Handle) -> *const Function,
    hold: unsafe extern "C" fn(Handle, c_int) -> c_int,
    release: unsafe extern "C" fn(Handle, c_int) -> c_int,
}

impl Watcher {
    /// # Safety
    /// Both are what OpenSSL passed to the entry point.
    pub unsafe fn new(handle: Handle, offered: *const Function) -> Option<Box<Self>> {
        type Register =
            unsafe extern "C" fn(Handle, Notice, Notice, Properties, *const Watcher) -> c_int;
        extern "C" fn ignore<T>(_: *const T, _: &Watcher) -> c_int {
            1
        }

        // SAFETY: the types are those in `core_dispatch.h`, and `drop` ends the notices.
        unsafe {
            let register: Register = find(offered, upcall::REGISTER_CHILD_CB)?;
            let watcher = Box::new(Self {
                handle,
                default: OnceLock::new(),
                deregister: find(offered, upcall::DEREGISTER_CHILD_CB)?,
                name: find(offered, upcall::PROVIDER_NAME)?,
                context: find(offered, upcall::GET0_PROVIDER_CTX)?,
                functions: find(offered, upcall::GET0_DISPATCH)?,
                hold: find(offered, upcall::PROVIDER_UP_REF)?,
                release: find(offered, upcall::PROVIDER_FREE)?,
            });
            (register(handle, Self::loaded, ignore, ignore, from_ref(&*watcher)) != 0)
                .then_some(watcher)
        }
    }

    extern "C" fn loaded(provider: Handle, watcher: &Self) -> c_int {
        // SAFETY: OpenSSL passes a provider that it has initialised.
        unsafe {
            if CStr::from_ptr((watcher.name)(provider)) == c"default" {
                watcher.default.get_or_init(|| {
                    (watcher.hold)(provider, 0);
                    provider
                });
            }
        }
        1
    }

    /// The algorithm whose list of names starts so, if the default provider has been loaded.
    pub fn table(&self, operation: c_int, names: &CStr) -> Option<Table> {
        let default = *self.default.get()?;
        // SAFETY: the provider is held, and its lists are constants that end with a null name.
        unsafe {
            let query: Query = find((self.functions)(default), provider::QUERY_OPERATION)?;
            let provider = (self.context)(default);
            let mut next = query(provider, operation, &mut 0);
            while let Some(algorithm) = next.as_ref().filter(|algorithm| !algorithm.names.is_null())
            {
                if CStr::from_ptr(algorithm.names).to_bytes().starts_with(names.to_bytes()) {
                    return Some(Table { provider, functions: algorithm.functions });
                }
                next = next.add(1);
            }
        }
        None
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // SAFETY: each undoes a call that was made above.
        unsafe {
            (self.deregister)(self.handle);
            self.default.get().map(|default| (self.release)(*default, 0));
        }
    }
}
