//! What OpenSSL does for a provider: errors, configuration and memory for secrets.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute_copy;
use std::ops::{Deref, DerefMut};
use std::ptr::{NonNull, null};

use lanecurve::guarded;

use super::{Function, Param, upcall};

/// More than this crate's own frames take in a call. The library clears its own.
pub const CALL_STACK: usize = 4 << 10;
/// Stands where OpenSSL's messages name a source file.
const ORIGIN: *const c_char = c"lanecurve".as_ptr();

/// Why a call failed, as the default provider says it: `PROV_R_*` and `ERR_R_*`.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Reason {
    FailedToGetParameter = 103,
    FailedToSetParameter = 104,
    InvalidKeyLength = 105,
    OutputBufferTooSmall = 106,
    FailedToGenerateKey = 121,
    MissingKey = 128,
    FailedDuringDerivation = 164,
    DigestNotAllowed = 174,
    FailedToSign = 175,
    InvalidInputLength = 230,
    MallocFailure = 3 << 18 | 256,
    PassedInvalidArgument = 2 << 18 | 262,
}

pub type Handle = *const c_void;
type ClearFree = unsafe extern "C" fn(*mut c_void, usize, *const c_char, c_int);

/// The functions that OpenSSL offers. They outlive every object of the provider's.
#[derive(Clone, Copy)]
pub struct Host {
    handle: Handle,
    get_params: unsafe extern "C" fn(Handle, *mut Param) -> c_int,
    new_error: unsafe extern "C" fn(Handle),
    set_error_debug: unsafe extern "C" fn(Handle, *const c_char, c_int, *const c_char),
    vset_error: unsafe extern "C" fn(Handle, u32, *const c_char, *mut [usize; 8]),
    secure_zalloc: unsafe extern "C" fn(usize, *const c_char, c_int) -> *mut c_void,
    secure_clear_free: ClearFree,
}

/// # Safety
/// `table` is OpenSSL's, and `F` is the type of the function `id`.
pub(super) unsafe fn find<F>(mut table: *const Function, id: c_int) -> Option<F> {
    // SAFETY: the table goes on until an id of 0.
    unsafe {
        while (*table).id != 0 && (*table).id != id {
            table = table.add(1);
        }
        transmute_copy(&(*table).address)
    }
}

impl Host {
    /// # Safety
    /// Both are what OpenSSL passed to the entry point.
    pub unsafe fn new(handle: Handle, offered: *const Function) -> Option<Self> {
        // SAFETY: the fields have the types in `core_dispatch.h`.
        unsafe {
            Some(Self {
                handle,
                get_params: find(offered, upcall::GET_PARAMS)?,
                new_error: find(offered, upcall::NEW_ERROR)?,
                set_error_debug: find(offered, upcall::SET_ERROR_DEBUG)?,
                vset_error: find(offered, upcall::VSET_ERROR)?,
                secure_zalloc: find(offered, upcall::SECURE_ZALLOC)?,
                secure_clear_free: find(offered, upcall::SECURE_CLEAR_FREE)?,
            })
        }
    }

    /// A value from the provider's section of `openssl.cnf`.
    pub fn setting(&self, name: &'static CStr) -> Option<&CStr> {
        let mut value: *const c_char = null();
        let mut request = [Param::text_pointer(name, &mut value), Param::END];
        // SAFETY: OpenSSL stores a pointer to a string that it keeps for the provider, or nothing.
        unsafe {
            (self.get_params)(self.handle, request.as_mut_ptr());
            (!value.is_null()).then(|| CStr::from_ptr(value))
        }
    }

    /// Adds to this thread's queue of errors.
    fn raise(&self, reason: Reason) {
        const ERR_LIB_PROV: u32 = 57 << 23;
        // Rust cannot make a `va_list`. Each ABI passes one as a pointer, to less than this.
        let mut no_arguments = [0; 8];
        // SAFETY: the string is static, and without a format the list is at most copied.
        unsafe {
            (self.new_error)(self.handle);
            (self.set_error_debug)(self.handle, ORIGIN, 0, null());
            (self.vset_error)(self.handle, ERR_LIB_PROV | reason as u32, null(), &mut no_arguments);
        }
    }

    /// Runs the body of a call from OpenSSL, leaves no trace of a secret, and raises any error.
    fn run<T>(self, work: impl FnOnce() -> Result<T, Reason>) -> Option<T> {
        guarded::<CALL_STACK, _>(work).inspect_err(|&reason| self.raise(reason)).ok()
    }

    /// [`run`](Self::run), for a call that gives 1 for success.
    pub fn status(self, work: impl FnOnce() -> Result<(), Reason>) -> c_int {
        self.run(work).is_some().into()
    }

    /// [`run`](Self::run), for a call that hands an object over.
    pub fn object<T>(self, work: impl FnOnce() -> Result<T, Reason>) -> Option<Box<T>> {
        self.run(work).map(Box::new)
    }

    /// Room for a secret, filled with zeros.
    pub fn secret<const N: usize>(&self) -> Result<Secret<N>, Reason> {
        // SAFETY: any size may be asked for.
        let bytes = unsafe { (self.secure_zalloc)(N, ORIGIN, 0) };
        let bytes = NonNull::new(bytes.cast()).ok_or(Reason::MallocFailure)?;
        Ok(Secret { bytes, clear_free: self.secure_clear_free })
    }

    pub fn copy_secret<const N: usize>(&self, bytes: &[u8; N]) -> Result<Secret<N>, Reason> {
        let mut secret = self.secret()?;
        secret.copy_from_slice(bytes);
        Ok(secret)
    }
}

/// Bytes that never move, and are wiped on drop. Like the default provider's, they are on the
/// secure heap if the program has set one up.
pub struct Secret<const N: usize> {
    bytes: NonNull<[u8; N]>,
    clear_free: ClearFree,
}

impl<const N: usize> Deref for Secret<N> {
    type Target = [u8; N];

    fn deref(&self) -> &[u8; N] {
        // SAFETY: the allocation is ours, and was initialised.
        unsafe { self.bytes.as_ref() }
    }
}

impl<const N: usize> DerefMut for Secret<N> {
    fn deref_mut(&mut self) -> &mut [u8; N] {
        // SAFETY: as above.
        unsafe { self.bytes.as_mut() }
    }
}

impl<const N: usize> Drop for Secret<N> {
    fn drop(&mut self) {
        // SAFETY: it came from `secure_zalloc`, with this size.
        unsafe { (self.clear_free)(self.bytes.as_ptr().cast(), N, ORIGIN, 0) }
    }
}
