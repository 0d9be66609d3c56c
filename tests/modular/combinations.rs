//! Weighted sums, and products of many powers.

use lanecurve::modular::{Backend, Error, Modulus};
use num_bigint::BigUint;
use proptest::collection::vec;
use testkit::random::check;

use testkit::modular::{Pick, backends, integer, pick, power_of_two};

fn weight(pick: &Pick) -> u128 {
    pick.bits(128).try_into().unwrap()
}

/// Little-endian.
fn bytes(number: &BigUint, length: usize) -> Vec<u8> {
    number.to_bytes_le().into_iter().chain(std::iter::repeat(0)).take(length).collect()
}

fn column(rows: &[u8], lane: usize) -> BigUint {
    BigUint::from_bytes_le(&rows.chunks(8).skip(lane).step_by(8).collect::<Vec<_>>().concat())
}

fn compare_sums(start: &[u8], terms: &[(&[u8], u128)]) {
    let words: Vec<u64> = start.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    for backend in backends() {
        let mut sums = words.as_chunks().0.to_vec();
        backend.add_weighted(&mut sums, terms).unwrap();
        let found: Vec<u8> = sums.iter().flatten().flat_map(|word| word.to_le_bytes()).collect();
        for lane in 0..8 {
            let added: BigUint =
                terms.iter().map(|(rows, weight)| column(rows, lane) * weight).sum();
            let expected = (column(start, lane) + added) % power_of_two(64 * sums.len());
            assert_eq!(column(&found, lane), expected, "{backend:?}");
        }
    }
}

#[test]
fn weighted_sums() {
    let terms = vec((pick(), pick(), 0..400_usize), 0..11);
    check(48, (0..45_usize, pick(), terms), |(rows, start, picks)| {
        let data = |pick: &Pick, length: usize| bytes(&pick.bits(8 * length), length);
        let terms: Vec<(Vec<u8>, u128)> = picks
            .iter()
            .map(|(rows_of, by, short)| {
                (data(rows_of, (64 * rows).saturating_sub(*short)), weight(by))
            })
            .collect();
        let terms: Vec<(&[u8], u128)> = terms.iter().map(|(rows, by)| (&rows[..], *by)).collect();
        compare_sums(&data(&start, 64 * rows), &terms);
    });
}

#[test]
fn carries_cross_every_row() {
    for rows in [1, 12, 13, 14, 26, 40] {
        let ones = vec![0xff; 64 * rows];
        compare_sums(&ones, &[(&1_u64.to_le_bytes().repeat(8), 1)]);
        compare_sums(&ones, &[(&ones[..], u128::MAX); 17]);
    }
}

fn compare_products(m: &BigUint, terms: &[(BigUint, u128)]) {
    let power = |(base, exponent): &(BigUint, u128)| base.modpow(&(*exponent).into(), m);
    let expected =
        terms.iter().fold(BigUint::from(1_u8), |product, term| product * power(term) % m);
    for backend in backends() {
        let modulus = backend.modulus(&m.to_bytes_be()).unwrap();
        let mut bases: Vec<_> =
            terms.iter().map(|(base, _)| bytes(base, modulus.byte_len())).collect();
        bases.iter_mut().for_each(|base| base.reverse());
        let mut terms: Vec<_> =
            bases.iter_mut().zip(terms).map(|(base, term)| (&mut base[..], term.1)).collect();
        let product = modulus.product_of_powers_vartime(&mut terms).unwrap();
        assert_eq!(integer(&product), expected, "{backend:?}");
    }
}

/// Some bases are above the modulus. None is zero, which would hide every error.
#[test]
fn products_of_powers() {
    for (cases, bits, counts) in
        [(4, 9, 0..3), (6, 61, 0..40), (6, 512, 9..80), (2, 521, 9..30), (1, 2048, 40..41)]
    {
        check(cases, (pick(), vec([pick(), pick()], counts)), |(m, picks)| {
            let m = m.modulus(bits);
            let base = |pick: &Pick| pick.bits(bits.next_multiple_of(8));
            let terms = picks.iter().map(|[b, e]| (base(b), weight(e)));
            compare_products(
                &m,
                &terms.filter(|(base, _)| base.modinv(&m).is_some()).collect::<Vec<_>>(),
            );
        });
    }
}

#[test]
fn products_at_the_edges() {
    let small = |base: u8, exponent: u128| (BigUint::from(base), exponent);
    let m = power_of_two(127) - 1_u8;
    compare_products(&m, &[]);
    compare_products(&m, &[small(0, 0), small(3, 5)]);
    compare_products(&m, &[small(0, 1), small(3, 5)]);
    compare_products(&m, &(2..40).map(|base| small(base, u128::MAX)).collect::<Vec<_>>());
    // The longest modulus needs all of the scratch.
    let m = power_of_two(8192) - 1_u8;
    compare_products(&m, &(2..12_u8).map(|i| (&m - i, 16 + u128::from(i))).collect::<Vec<_>>());
}

#[test]
fn wrong_lengths_are_refused_and_change_nothing() {
    let mut sums = [[0; 8]];
    let result = Backend::active().add_weighted(&mut sums, &[(&[1; 64], 1), (&[1; 65], 1)]);
    assert_eq!((result, sums), (Err(Error::UnequalLengths), [[0; 8]]));

    let (modulus, mut base) = (Modulus::from_be_bytes(&[1, 1]).unwrap(), [0, 2]);
    let result = modulus.product_of_powers_vartime(&mut [(&mut base, 1), (&mut [2], 1)]);
    assert_eq!((result, base), (Err(Error::UnequalLengths), [0, 2]));
}
