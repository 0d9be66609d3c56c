//! Prints the speed of products of slices in BLS12-381's base field, beside blst's.

#[allow(dead_code, reason = "these candidates need no names")]
#[path = "../timing.rs"]
mod timing;

use std::hint::black_box;

use blst::{blst_fp, blst_fp_from_lendian, blst_fp_mul, blst_lendian_from_fp};
use lanecurve::field::Field;
use timing::Candidate;

const LENGTH: usize = 256;

lanecurve::prime_field! {
    struct Fp;
    modulus = "0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624\
               1eabfffeb153ffffb9feffffffffaaab";
}

fn import(element: &Fp) -> blst_fp {
    let mut theirs = blst_fp::default();
    // SAFETY: it reads 48 bytes.
    unsafe { blst_fp_from_lendian(&mut theirs, element.to_bytes().as_ptr()) };
    theirs
}

fn export(element: &blst_fp) -> [u8; 48] {
    let mut bytes = [0; 48];
    // SAFETY: it writes 48 bytes.
    unsafe { blst_lendian_from_fp(bytes.as_mut_ptr(), element) };
    bytes
}

fn multiply(values: &mut [blst_fp], factors: &[blst_fp]) {
    for (value, factor) in values.iter_mut().map(std::ptr::from_mut).zip(factors) {
        // SAFETY: the pointers are to elements, and blst may work in place.
        unsafe { blst_fp_mul(value, value, factor) };
    }
}

fn candidate<T: Clone + 'static>(factors: Vec<T>, multiply: fn(&mut [T], &[T])) -> Candidate {
    let mut values = factors.clone();
    let call = Box::new(move |_| multiply(black_box(&mut values), &factors));
    Candidate { results: LENGTH, call, ..timing::clock_cycle() }
}

fn main() {
    let squares = std::iter::successors(Some(-Fp::from(7)), |x| Some(x.square() + x));
    let ours: Vec<Fp> = squares.take(LENGTH + 1).collect();
    let theirs: Vec<blst_fp> = ours.iter().map(import).collect();
    let (mut found, mut expected) = (ours[1..].to_vec(), theirs[1..].to_vec());
    Fp::batch_mul(&mut found, &ours[..LENGTH]);
    multiply(&mut expected, &theirs[..LENGTH]);
    assert!(
        found.iter().map(Fp::to_bytes).eq(expected.iter().map(export)),
        "the libraries disagree"
    );

    let mut candidates =
        [timing::clock_cycle(), candidate(expected, multiply), candidate(found, Fp::batch_mul)];
    let timings = timing::measure(&mut candidates, 200);
    for (name, timing) in ["blst", "lanecurve"].into_iter().zip(&timings[1..]) {
        let [minimum, median] =
            [timing.minimum, timing.median].map(|time| time / timings[0].minimum);
        println!("{name}: {minimum:.1} cycles a product (median {median:.1})");
    }
    println!("speed: {:.2}", timings[1].minimum / timings[2].minimum);
}
