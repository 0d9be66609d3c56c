//! A product of many powers, by Pippenger's buckets. The windows of an exponent fill the lanes.
//!
//! It takes variable time. The weights need to be secret only until the file has been read.

use std::mem::swap;

use lanecurve::modular::{Modulus, Residue, mul_batch};

use crate::Error;

const MATCH: &str = "the lists have one length and one modulus";

/// `count` is the number of terms.
pub fn product_of_powers<'m>(
    modulus: &'m Modulus,
    count: u64,
    terms: impl Iterator<Item = (Result<Residue<'m>, Error>, u128)>,
) -> Result<Residue<'m>, Error> {
    // The wide buckets take 4 MiB, so few threads must have them.
    let bits: usize = if count >= 1024 { 8 } else { 4 };
    let row = vec![modulus.one(); 128 / bits];
    let (mut buckets, mut chosen, mut factors) =
        (vec![row.clone(); 1 << bits], row.clone(), row.clone());
    for (base, exponent) in terms {
        let digit = |window: usize| (exponent >> (bits * window)) as usize % (1 << bits);
        let mut exchange = |chosen: &mut [Residue<'m>]| {
            for (window, chosen) in chosen.iter_mut().enumerate() {
                swap(chosen, &mut buckets[digit(window)][window]);
            }
        };
        factors.fill(base?);
        exchange(&mut chosen);
        mul_batch(&mut chosen, &factors).expect(MATCH);
        exchange(&mut chosen);
    }

    // The bucket of the digit d enters the total d times.
    let (mut running, mut totals) = (row.clone(), row);
    for bucket in buckets[1..].iter().rev() {
        mul_batch(&mut running, bucket).expect(MATCH);
        mul_batch(&mut totals, &running).expect(MATCH);
    }
    let radix = (1_u16 << bits).to_be_bytes();
    Ok(totals
        .iter()
        .rev()
        .fold(modulus.one(), |product, total| &product.pow_public(&radix) * total))
}

#[test]
fn both_widths_agree_with_single_powers() {
    let modulus = Modulus::from_be_bytes(&[0xfb; 64]).unwrap();
    let terms = [(3, 0), (5, u128::MAX), (7, u128::MAX / 7), (9, u128::MAX / 7)];
    let power = |(base, exponent): (u8, u128)| modulus.reduce(&[base]).pow(&exponent.to_be_bytes());
    let expected = terms.into_iter().fold(modulus.one(), |product, term| &product * &power(term));
    for count in [4, 1024] {
        let terms =
            terms.into_iter().map(|(base, exponent)| (Ok(modulus.reduce(&[base])), exponent));
        assert_eq!(product_of_powers(&modulus, count, terms).unwrap(), expected);
    }
}
