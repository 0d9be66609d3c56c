//! The libraries in Rust.

use std::hint::black_box;

use crypto_bigint::BoxedUint;
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use lanecurve::modular::Modulus;
use num_bigint::BigUint;

use crate::{Inputs, Power};

pub fn lanecurve(inputs: &Inputs, is_public: bool) -> Power {
    let modulus = Modulus::from_be_bytes(&inputs.modulus).expect("it is odd");
    let (base, exponent, mut result) =
        (inputs.base.clone(), inputs.exponent.clone(), inputs.modulus.clone());
    Box::new(move |answer| {
        let base = modulus.reduce(&base);
        let power = if is_public { base.pow_public(&exponent) } else { base.pow(&exponent) };
        power.write_be_bytes(&mut result).expect("it fits");
        answer.then(|| result.clone())
    })
}

pub fn crypto_bigint(inputs: &Inputs) -> Power {
    let [base, exponent, modulus] = [&inputs.base, &inputs.exponent, &inputs.modulus]
        .map(|bytes| BoxedUint::from_be_slice_vartime(bytes));
    let parameters = BoxedMontyParams::new(modulus.to_odd().expect("it is odd"));
    Box::new(move |answer| {
        let base = BoxedMontyForm::new(base.clone(), &parameters);
        let power = black_box(base.pow_bounded_exp(&exponent, exponent.bit_width()).retrieve());
        answer.then(|| power.to_be_bytes().into())
    })
}

pub fn num_bigint(inputs: &Inputs) -> Power {
    let [base, exponent, modulus] = [&inputs.base, &inputs.exponent, &inputs.modulus]
        .map(|bytes| BigUint::from_bytes_be(bytes));
    Box::new(move |answer| {
        let power = black_box(base.modpow(&exponent, &modulus));
        answer.then(|| power.to_bytes_be())
    })
}
