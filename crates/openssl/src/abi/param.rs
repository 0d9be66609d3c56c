//! `OSSL_PARAM`, the lists of named values in which all data crosses the interface.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::slice;

use zeroize::Zeroizing;

use super::Reason;

const INTEGER: c_uint = 1;
const UNSIGNED_INTEGER: c_uint = 2;
const UTF8_STRING: c_uint = 4;
const OCTET_STRING: c_uint = 5;
const UTF8_PTR: c_uint = 6;

#[repr(C)]
pub struct Param<'a> {
    key: *const c_char,
    data_type: c_uint,
    data: *mut c_void,
    data_size: usize,
    return_size: usize,
    lent: PhantomData<&'a ()>,
}

// SAFETY: nothing is written through a shared `Param`.
unsafe impl Sync for Param<'_> {}

impl<'a> Param<'a> {
    pub const END: Self = Self { key: null(), ..Self::new(c"", 0, null_mut(), 0) };

    const fn new(key: &'static CStr, data_type: c_uint, data: *const c_void, size: usize) -> Self {
        let (key, data) = (key.as_ptr(), data.cast_mut());
        Self { key, data_type, data, data_size: size, return_size: usize::MAX, lent: PhantomData }
    }

    pub const fn integer(key: &'static CStr, value: &'a i32) -> Self {
        Self::new(key, INTEGER, from_ref(value).cast(), size_of::<i32>())
    }

    pub const fn text(key: &'static CStr, value: &'a CStr) -> Self {
        Self::new(key, UTF8_STRING, value.as_ptr().cast(), value.count_bytes())
    }

    pub const fn octets(key: &'static CStr, value: &'a [u8]) -> Self {
        Self::new(key, OCTET_STRING, value.as_ptr().cast(), value.len())
    }

    pub(super) const fn text_pointer(key: &'static CStr, place: &'a mut *const c_char) -> Self {
        Self::new(key, UTF8_PTR, from_mut(place).cast(), 0)
    }

    pub const fn integer_place(key: &'static CStr, place: &'a mut i32) -> Self {
        Self::new(key, INTEGER, from_mut(place).cast(), size_of::<i32>())
    }

    pub const fn text_place(key: &'static CStr, place: &'a mut [u8]) -> Self {
        Self::new(key, UTF8_STRING, place.as_mut_ptr().cast(), place.len())
    }

    // The rest have no value. They are for the lists that say which parameters there are.

    pub const fn any_integer(key: &'static CStr) -> Self {
        Self::new(key, INTEGER, null(), size_of::<i32>())
    }

    pub const fn any_number(key: &'static CStr) -> Self {
        Self::new(key, UNSIGNED_INTEGER, null(), 0)
    }

    pub const fn any_text(key: &'static CStr) -> Self {
        Self::new(key, UTF8_STRING, null(), 0)
    }

    pub const fn any_octets(key: &'static CStr) -> Self {
        Self::new(key, OCTET_STRING, null(), 0)
    }

    pub const fn any_text_pointer(key: &'static CStr) -> Self {
        Self::new(key, UTF8_PTR, null(), 0)
    }
}

/// # Safety
/// `list` is null, or goes on until a null key.
unsafe fn find<'a>(mut list: *const Param<'a>, key: &CStr) -> Option<*mut Param<'a>> {
    // SAFETY: passed on to the caller.
    unsafe {
        while !list.as_ref()?.key.is_null() {
            if CStr::from_ptr((*list).key) == key {
                return Some(list.cast_mut());
            }
            list = list.add(1);
        }
    }
    None
}

/// Values to read. The list may be null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Params<'a>(*const Param<'a>);

impl<'a> Params<'a> {
    pub const NONE: Self = Self(null());

    /// # Panics
    /// If the last entry is not [`Param::END`].
    pub const fn new(list: &'a [Param<'a>]) -> Self {
        assert!(matches!(list, [.., last] if last.key.is_null()));
        Self(list.as_ptr())
    }

    pub fn octets(self, key: &CStr) -> Result<Option<&'a [u8]>, Reason> {
        self.bytes(key, OCTET_STRING)
    }

    pub fn text(self, key: &CStr) -> Result<Option<&'a [u8]>, Reason> {
        // Some callers count the terminator, or their whole buffer.
        Ok(self.bytes(key, UTF8_STRING)?.and_then(|text| text.split(|&byte| byte == 0).next()))
    }

    /// An unsigned integer of any length, which may be secret.
    pub fn big_endian(self, key: &CStr) -> Option<Zeroizing<Vec<u8>>> {
        let mut bytes = Zeroizing::new(self.bytes(key, UNSIGNED_INTEGER).ok()??.to_vec());
        if cfg!(target_endian = "little") {
            bytes.reverse();
        }
        Some(bytes)
    }

    fn bytes(self, key: &CStr, data_type: c_uint) -> Result<Option<&'a [u8]>, Reason> {
        // SAFETY: the list is OpenSSL's, or passed `new`.
        let Some(param) = (unsafe { find(self.0, key).map(|param| &*param) }) else {
            return Ok(None);
        };
        match (param.data_type == data_type, param.data_size, param.data.is_null()) {
            (true, 0, _) => Ok(Some(&[])),
            (true, size, false) => {
                // SAFETY: a string's data has that size.
                Ok(Some(unsafe { slice::from_raw_parts(param.data.cast(), size) }))
            }
            _ => Err(Reason::FailedToGetParameter),
        }
    }
}

/// Values that OpenSSL asks for. One that it does not ask for is not set, and that is no error.
#[repr(transparent)]
pub struct Requests<'a>(*mut Param<'a>);

impl<'a> Requests<'a> {
    /// For another provider to fill in. Each entry must have a place.
    ///
    /// # Panics
    /// If the last entry is not [`Param::END`].
    pub fn new(list: &'a mut [Param<'a>]) -> Self {
        assert!(matches!(list, [.., last] if last.key.is_null()));
        Self(list.as_mut_ptr())
    }

    pub fn set_integer(&mut self, key: &CStr, value: u16) -> Result<(), Reason> {
        let (narrow, wide) = (u32::from(value).to_ne_bytes(), u64::from(value).to_ne_bytes());
        self.set(key, |param| match (param.data_type, param.data_size) {
            (INTEGER | UNSIGNED_INTEGER, 8) => Some(&wide),
            (INTEGER | UNSIGNED_INTEGER, size) if size == 4 || param.data.is_null() => {
                Some(&narrow)
            }
            _ => None,
        })
    }

    pub fn set_octets(&mut self, key: &CStr, value: &[u8]) -> Result<(), Reason> {
        self.set(key, |param| (param.data_type == OCTET_STRING).then_some(value))
    }

    /// OpenSSL keeps the pointer, so `value` must last as long as the provider.
    pub fn set_text_pointer(&mut self, key: &CStr, value: &CStr) -> Result<(), Reason> {
        let Some(param) = self.find(key) else { return Ok(()) };
        if param.data_type != UTF8_PTR {
            return Err(Reason::FailedToSetParameter);
        }
        param.return_size = value.count_bytes();
        if !param.data.is_null() {
            // SAFETY: the data of this type is a pointer.
            unsafe { param.data.cast::<*const c_char>().write_unaligned(value.as_ptr()) };
        }
        Ok(())
    }

    fn set<'v>(
        &mut self,
        key: &CStr,
        encode: impl FnOnce(&Param) -> Option<&'v [u8]>,
    ) -> Result<(), Reason> {
        let Some(param) = self.find(key) else { return Ok(()) };
        let bytes = encode(param).ok_or(Reason::FailedToSetParameter)?;
        param.return_size = bytes.len();
        // Without data, the question is only how much room to make.
        if !param.data.is_null() {
            if param.data_size < bytes.len() {
                return Err(Reason::FailedToSetParameter);
            }
            // SAFETY: there is room.
            unsafe { param.data.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len()) };
        }
        Ok(())
    }

    fn find(&mut self, key: &CStr) -> Option<&mut Param<'_>> {
        // SAFETY: the list is OpenSSL's or passed `new`, and is ours to fill in.
        unsafe { find(self.0, key).map(|param| &mut *param.cast()) }
    }
}

/// `OSSL_CALLBACK`. Its second argument is passed beside it.
pub type Callback = extern "C" fn(Params, *mut c_void) -> c_int;
