//! Prime fields from the macro, in each form, and their kernels on each multiplier.

use std::array::from_fn;

use lanecurve::field::{Fp25519, PrimeField};
#[cfg(target_arch = "x86_64")]
use lanecurve::internals::arch::x86_64::adx::surf127eps::multiply_with_mulx;
#[cfg(target_arch = "x86_64")]
use lanecurve::internals::arch::x86_64::cpu::Adx;
use lanecurve::internals::arith::any_prime::words::{Plain, Rows};
use lanecurve::internals::arith::any_prime::{PrimeModulus, Residue, integer};
#[cfg(target_arch = "x86_64")]
use lanecurve::internals::dispatch::detection::detected;
use lanecurve::internals::formulas::research::surf127eps;
#[cfg(target_arch = "x86_64")]
use lanecurve::internals::kernel::features::FeatureSet;

use super::Replay;
use crate::case::{Case, List, Output, Secrets};

pub const PORTABLE: &str = if cfg!(target_pointer_width = "64") && !cfg!(target_arch = "aarch64") {
    "portable64"
} else {
    "portable32"
};

/// The backend whose instructions a prime field runs on this CPU.
pub fn backend() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if detected::<Adx>().is_some() {
        return "adx";
    }
    PORTABLE
}

/// Made of the secrets from `index` on. Some of those that a trace compares are not canonical.
fn element<F: PrimeField>(secrets: &Secrets, index: usize) -> F {
    let mut bytes = F::MODULUS;
    let length = bytes.as_ref().len();
    bytes.as_mut().copy_from_slice(&secrets.0[index..].as_flattened()[..length]);
    bytes.as_mut()[length - 1] &= u8::MAX >> (8 * length as u32 - F::BITS);
    F::from_bytes(&bytes)
        .unwrap_or(F::from(u64::from_le_bytes(*secrets.0[9].first_chunk().unwrap())))
}

fn operators<F: PrimeField>(secrets: &Secrets, output: &mut Output) {
    let (mut a, mut b): (F, F) = (element(secrets, 0), element(secrets, 3));
    output.put(&[a.ct_eq(&b).unwrap_u8(), (a - b).is_zero().unwrap_u8(), (a == b).into()]);
    F::conditional_swap(&mut a, &mut b, (secrets.0[6][0] & 1).into());
    let sum = F::reduce(&(a.mul_unreduced(&b) + b.mul_unreduced(&b)));
    // The difference is zero for some of the secrets that a trace compares.
    let inverse = (a - b).invert().unwrap_or(a);
    for result in [-a + b, a * b, a.square(), sum, inverse] {
        output.put(result.to_bytes().as_ref());
    }
}

fn powers<F: PrimeField>(secrets: &Secrets, output: &mut Output) {
    let (a, b): (F, F) = (element(secrets, 0), element(secrets, 3));
    let mut batch = [F::random(&mut Replay(&secrets.0[6])), a - b];
    F::batch_invert(&mut batch);
    for result in [batch[0], batch[1], batch[0].sqrt().unwrap_or(b), a.pow(&secrets.0[7][..2])] {
        output.put(result.to_bytes().as_ref());
    }
}

/// Too few for the lanes, which have a case of their own.
fn slices<F: PrimeField>(secrets: &Secrets, output: &mut Output) {
    let mut values: [F; 3] = from_fn(|index| element(secrets, index));
    F::batch_mul(&mut values, &[element(secrets, 1); 3]);
    output.put(values.iter().sum::<F>().to_bytes().as_ref());
}

fn residue<M: PrimeModulus<N>, const N: usize>(secrets: &Secrets, index: usize) -> Residue<M, N> {
    let mut words: [u64; N] = integer::from_bytes(&secrets.0[index..].as_flattened()[..8 * N]);
    words[N - 1] &= M::PRIME.top_mask() >> 1;
    Residue::from_raw(words)
}

#[cfg(target_arch = "x86_64")]
fn slices_on_lanes(secrets: &Secrets, output: &mut Output) {
    use lanecurve::internals::arch::x86_64::{cpu::Avx512Ifma, slices::multiply};
    lanecurve::prime_field! { struct F; modulus = "2^384 - 2^128 - 2^96 + 2^32 - 1"; }

    let [mut values, factors]: [[[F; 8]; 1]; 2] =
        [0, 1].map(|first| [from_fn(|lane| F(residue(secrets, first + lane)))]);
    // SAFETY: a case runs only if its backend is chosen.
    multiply(unsafe { Avx512Ifma::assumed() }, &mut values, &factors, |element| &element.0, F);
    for value in values[0] {
        output.put(value.0.raw().map(u64::to_le_bytes).as_flattened());
    }
}

fn kernels<M: PrimeModulus<N>, const N: usize>(
    on: impl Rows,
    secrets: &Secrets,
    output: &mut Output,
) {
    let [a, b] = [0, 3].map(|index| residue::<M, N>(secrets, index));
    let lazy = Residue::reduce_on(on, &Residue::mul_unreduced_on(on, &a, &b));
    for result in [Residue::mul_on(on, &a, &b), Residue::square_on(on, &a), lazy] {
        output.put(result.raw().map(u64::to_le_bytes).as_flattened());
    }
}

/// Any coordinates will do.
const POINT: [u128; 4] = [1, 2, 3, 4];

fn put_point(output: &mut Output, point: [u128; 4]) {
    output.put(point.map(u128::to_le_bytes).as_flattened());
}

pub fn all() -> Vec<Case> {
    let (mut automatic, mut portable) = (List::new(backend()), List::new(PORTABLE));
    #[cfg(target_arch = "x86_64")]
    let mut lanes = List::new("avx512ifma");
    #[cfg(target_arch = "x86_64")]
    lanes.add("prime field slices", slices_on_lanes);
    // Valgrind hides ADX, so these do without detection.
    #[cfg(target_arch = "x86_64")]
    let mut adx = List::new("adx");
    // SAFETY: a case runs only if its backend is chosen.
    #[cfg(target_arch = "x86_64")]
    let forced = || unsafe { Adx::assumed() };

    macro_rules! field {
        ($modulus:literal: $($call:ident),*) => {{
            lanecurve::prime_field! {
                struct F;
                modulus = $modulus;
            }
            $(field!(@add $call, concat!("prime field ", $modulus, " ", stringify!($call)));)*
        }};
        (@add kernels, $name:expr) => {
            portable.add($name, |secrets, output| kernels::<F, _>(Plain, secrets, output));
            #[cfg(target_arch = "x86_64")]
            adx.add($name, move |secrets, output| kernels::<F, _>(forced(), secrets, output));
        };
        (@add $call:ident, $name:expr) => {
            automatic.add($name, $call::<F>)
        };
    }
    field!("2^61 - 1": operators);
    field!("2^64 - 59": operators, powers);
    field!("2^127 - 1": operators);
    field!("2^127 - 735": operators, powers);
    field!("2^128 - 2^97 - 1": operators);
    field!("2^130 - 5": operators, kernels);
    field!("2^256 - 2^32 - 977": operators, kernels);
    field!("2^256 - 2^224 + 2^192 + 2^96 - 1": kernels);
    field!("2^384 - 2^128 - 2^96 + 2^32 - 1": operators, kernels, slices);
    field!("2^521 - 1": operators, kernels);
    portable.add("prime field Fp25519 powers", powers::<Fp25519>);

    portable.add("prime field ladder of surf127eps", |secrets, output| {
        put_point(output, surf127eps::multiply_portably(&secrets.0[0], &POINT, &POINT));
    });
    #[cfg(target_arch = "x86_64")]
    adx.add("prime field ladder of surf127eps", move |secrets, output| {
        put_point(output, multiply_with_mulx(forced(), &secrets.0[0], &POINT, &POINT));
    });

    let lists = [
        automatic,
        #[cfg(target_arch = "x86_64")]
        lanes,
        portable,
        #[cfg(target_arch = "x86_64")]
        adx,
    ];
    lists.into_iter().flat_map(|list| list.cases).collect()
}
