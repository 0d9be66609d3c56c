//! OpenSSL's integers. They are never freed.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use crate::{Inputs, Power};

type Object = *mut c_void;

#[link(name = "crypto")]
unsafe extern "C" {
    fn BN_bin2bn(bytes: *const u8, length: c_int, out: Object) -> Object;
    fn BN_bn2binpad(value: Object, bytes: *mut u8, length: c_int) -> c_int;
    safe fn BN_CTX_new() -> Object;
    safe fn BN_MONT_CTX_new() -> Object;
    fn BN_MONT_CTX_set(constants: Object, modulus: Object, pool: Object) -> c_int;
    fn BN_mod_exp_mont(
        out: Object,
        base: Object,
        exponent: Object,
        modulus: Object,
        pool: Object,
        constants: Object,
    ) -> c_int;
    fn BN_mod_exp_mont_consttime(
        out: Object,
        base: Object,
        exponent: Object,
        modulus: Object,
        pool: Object,
        constants: Object,
    ) -> c_int;
}

fn integer(bytes: &[u8]) -> Object {
    // SAFETY: it reads so many bytes.
    unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len() as c_int, null_mut()) }
}

pub fn power(inputs: &Inputs, is_constant_time: bool) -> Power {
    let [base, exponent, modulus, result] =
        [&inputs.base, &inputs.exponent, &inputs.modulus, &inputs.base].map(|bytes| integer(bytes));
    let (pool, constants, length) = (BN_CTX_new(), BN_MONT_CTX_new(), inputs.modulus.len());
    assert!(![base, exponent, modulus, result, pool, constants].contains(&null_mut()));
    // SAFETY: each object has the type that its place wants.
    assert_eq!(unsafe { BN_MONT_CTX_set(constants, modulus, pool) }, 1);
    let power = if is_constant_time { BN_mod_exp_mont_consttime } else { BN_mod_exp_mont };
    Box::new(move |answer| {
        // SAFETY: as above.
        assert_eq!(unsafe { power(result, base, exponent, modulus, pool, constants) }, 1);
        answer.then(|| {
            let mut bytes = vec![0; length];
            // SAFETY: it writes so many bytes.
            unsafe { BN_bn2binpad(result, bytes.as_mut_ptr(), length as c_int) };
            bytes
        })
    })
}
