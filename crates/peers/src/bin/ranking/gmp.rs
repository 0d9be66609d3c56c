//! GMP's integers. They are never freed.

use std::ffi::c_int;
use std::ptr::null_mut;

use crate::{Inputs, Power};

/// GMP's `mpz_t`.
#[repr(C)]
struct Integer {
    allocated: c_int,
    size: c_int,
    words: *mut u64,
}

#[link(name = "gmp")]
unsafe extern "C" {
    fn __gmpz_init(out: &mut Integer);
    fn __gmpz_import(
        out: &mut Integer,
        count: usize,
        order: c_int,
        size: usize,
        endian: c_int,
        nails: usize,
        bytes: *const u8,
    );
    fn __gmpz_export(
        bytes: *mut u8,
        count: &mut usize,
        order: c_int,
        size: usize,
        endian: c_int,
        nails: usize,
        value: &Integer,
    ) -> *mut u8;
    fn __gmpz_powm(out: &mut Integer, base: &Integer, exponent: &Integer, modulus: &Integer);
    fn __gmpz_powm_sec(out: &mut Integer, base: &Integer, exponent: &Integer, modulus: &Integer);
}

fn integer(bytes: &[u8]) -> Integer {
    let mut integer = Integer { allocated: 0, size: 0, words: null_mut() };
    // SAFETY: it reads so many bytes, into an integer that has been initialised.
    unsafe {
        __gmpz_init(&mut integer);
        __gmpz_import(&mut integer, bytes.len(), 1, 1, 0, 0, bytes.as_ptr());
    }
    integer
}

pub fn power(inputs: &Inputs, is_constant_time: bool) -> Power {
    let [base, exponent, modulus, mut result] =
        [&inputs.base, &inputs.exponent, &inputs.modulus, &inputs.base].map(|bytes| integer(bytes));
    let power = if is_constant_time { __gmpz_powm_sec } else { __gmpz_powm };
    let mut length = inputs.modulus.len();
    Box::new(move |answer| {
        // SAFETY: the modulus is odd, and the exponent is positive.
        unsafe { power(&mut result, &base, &exponent, &modulus) };
        answer.then(|| {
            let mut bytes = vec![0; length];
            // SAFETY: the result is always the same, and is below the modulus.
            unsafe { __gmpz_export(bytes.as_mut_ptr(), &mut length, 1, 1, 0, 0, &result) };
            bytes[..length].to_vec()
        })
    })
}
