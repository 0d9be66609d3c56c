//! Batches, in which each value has a modulus and an exponent of its own.

use lanecurve::modular::{Modulus, Residue, mul_batch, pow_batch, pow_public_batch};
use num_bigint::BigUint;
use proptest::collection::vec;
use testkit::random::check;

use testkit::modular::{Pick, backends, pick, residue};

fn compare(picks: &[[Pick; 4]], bits: impl Fn(usize) -> usize, exponent_bits: usize) {
    let each = |of: &dyn Fn(usize) -> BigUint| (0..picks.len()).map(of).collect::<Vec<_>>();
    let m = each(&|i| picks[i][0].modulus(bits(i)));
    let [a, b] = [1, 2].map(|column| each(&|i| picks[i][column].below(&m[i])));
    let e = each(&|i| picks[i][3].bits(exponent_bits));
    let products = each(&|i| &a[i] * &b[i] % &m[i]);
    let powers = each(&|i| a[i].modpow(&e[i], &m[i]));
    let fifths = each(&|i| a[i].pow(5) % &m[i]);

    for backend in backends() {
        let moduli: Vec<Modulus> =
            m.iter().map(|m| backend.modulus(&m.to_bytes_be()).unwrap()).collect();
        let residues = |values: &[BigUint]| -> Vec<Residue> {
            moduli.iter().zip(values).map(|(modulus, value)| residue(modulus, value)).collect()
        };
        let [mut product, mut power, mut fifth] = [(); 3].map(|()| residues(&a));
        mul_batch(&mut product, &residues(&b)).unwrap();
        pow_batch(&mut power, &e.iter().map(BigUint::to_bytes_be).collect::<Vec<_>>()).unwrap();
        pow_public_batch(&mut fifth, &[5]);
        assert_eq!(product, residues(&products), "{backend:?}");
        assert_eq!(power, residues(&powers), "{backend:?}");
        assert_eq!(fifth, residues(&fifths), "{backend:?}");
    }
}

#[test]
fn every_count() {
    for count in 0..=18 {
        check(2, vec([pick(), pick(), pick(), pick()], count), |picks| {
            compare(&picks, |_| 1024, 70)
        });
    }
}

#[test]
fn a_full_vector_and_a_pair_of_every_length() {
    for blocks in 1..=16 {
        check(1, vec([pick(), pick(), pick(), pick()], 10), |picks| {
            compare(&picks, |i| 512 * blocks - i % 2 * i, 16);
        });
    }
}

/// These need the most scratch.
#[test]
fn the_widest_tables() {
    for (bits, count) in [(4096, 2), (4608, 7), (8192, 7)] {
        let m = (BigUint::from(1_u8) << bits) - 12345_u32;
        let exponent: Vec<u8> = (1..=200).collect();
        let expected = BigUint::from(3_u8).modpow(&BigUint::from_bytes_be(&exponent), &m);
        let modulus = Modulus::from_be_bytes(&m.to_bytes_be()).unwrap();
        let mut values = vec![modulus.reduce(&[3]); count];
        pow_batch(&mut values, &vec![&exponent; count]).unwrap();
        assert_eq!(values, vec![residue(&modulus, &expected); count]);
    }
}

#[test]
fn lengths_that_change_on_the_way() {
    check(4, vec([pick(), pick(), pick(), pick()], 16), |picks| {
        compare(&picks, |i| [1536, 512, 512, 1000][(i / 7 * 2 + i % 7 / 6) % 4], 330);
    });
}
