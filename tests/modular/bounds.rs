//! No limb overflows, whatever the numbers: the products run once on lanes that hold bounds.
//!
//! Limbs below 2^52 go in and come out, so the same holds for any chain of products.

use lanecurve::internals::arith::any_prime::{PrimeModulus, abreast as field};
use lanecurve::internals::arith::modular::sliced::{Layout, Sliced};
use lanecurve::internals::arith::modular::weighted_sum::{MAX_TERMS, limbs::Columns};
use lanecurve::internals::arith::modular::{BLOCK_LIMBS, MAX_BLOCKS, Ring, abreast};
use lanecurve::internals::arith::radix52::MASK;
use lanecurve::internals::kernel::features::Baseline;
use testkit::intervals::Bounds;

type Lanes = Bounds<64, 8>;

fn assert_are_limbs(limbs: &[Lanes]) {
    limbs.iter().flat_map(|limb| limb.0).for_each(|range| _ = range.within(52, "a result"));
}

fn sliced(blocks: usize, numbers: usize, largest: u64) {
    let length = Sliced::<Lanes, Baseline>::shape(blocks, numbers).value;
    let (limb, mut value) = (Lanes::up_to(MASK), vec![Lanes::up_to(largest); length]);
    Layout::new(blocks, numbers, limb).multiply(Baseline, &vec![limb; length], &mut value, None);
    assert_are_limbs(&value);
}

#[test]
fn sliced_products() {
    for blocks in 1..=MAX_BLOCKS {
        (1..=Sliced::<Lanes, Baseline>::takes(blocks, 2))
            .for_each(|count| sliced(blocks, count, MASK));
    }
}

#[test]
#[should_panic(expected = "a factor may not fit 52 bits")]
fn a_limb_that_is_one_too_large_is_caught() {
    sliced(1, 1, MASK + 1);
}

#[test]
fn products_and_squares_abreast() {
    // The sums only grow with the length.
    for blocks in [1, 2, MAX_BLOCKS] {
        let limbs = |count: usize| vec![Lanes::up_to(MASK); count * BLOCK_LIMBS * blocks];
        for factor in [Some(&limbs(1)[..]), None] {
            let mut value = limbs(1);
            abreast::multiply(Baseline, &Lanes::up_to(MASK), &mut limbs(3), &mut value, factor);
            assert_are_limbs(&value);
        }
    }
}

/// Nine words have the longest columns.
#[test]
fn products_in_a_prime_field() {
    lanecurve::prime_field! { struct Fp; modulus = "2^521 - 1"; }
    let limbs = [Lanes::up_to(MASK); _];
    assert_are_limbs(&field::product(Fp::PRIME, &limbs, &limbs));
}

/// What a run hands on does not grow from the second to the third, and so never.
#[test]
fn weighted_sums() {
    let (mut columns, words) = (Columns([Lanes::up_to(0); _]), [Lanes::up_to(u64::MAX); _]);
    let handed_on = [(); 3].map(|()| {
        columns.add(&words);
        (0..MAX_TERMS).for_each(|_| columns.add_product(&words, &[Lanes::up_to(MASK); _]));
        assert_are_limbs(&columns.close());
        columns.0.map(|column| column.0.map(|range| range.1))
    });
    assert_eq!(handed_on[1], handed_on[2]);
}
