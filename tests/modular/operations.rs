//! Operations on single residues.

use lanecurve::modular::Modulus;
use num_bigint::BigUint;
use testkit::random::check;

use testkit::modular::{backends, integer, lengths, pick, power_of_two, residue};

#[test]
fn sums_and_products() {
    for bits in lengths() {
        check((24_000 / (bits + 1000)) as u32, [pick(), pick(), pick()], |[m, a, b]| {
            let m = &m.modulus(bits);
            let (a, b) = (&a.below(m), &b.below(m));
            let expected = [a + b, a + m - b, m - a, a * b, a * a, a.clone(), b.clone()];
            let expected = expected.map(|value| value % m);
            for backend in backends() {
                let modulus = backend.modulus(&m.to_bytes_be()).unwrap();
                let (x, y) = (&residue(&modulus, a), &residue(&modulus, b));
                let mut chosen = x.clone();
                chosen.conditional_assign(y, 0.into());
                let kept = &chosen * &modulus.one();
                chosen.conditional_assign(y, 1.into());
                let found = [x + y, x - y, -x, x * y, x.square(), kept, chosen];
                assert_eq!(found.each_ref().map(integer), expected, "{backend:?}");
                // Equality compares the stored forms, so it shows that they are fully reduced.
                assert_eq!(found, expected.each_ref().map(|value| residue(&modulus, value)));
                assert_eq!([x == y, x.is_zero().into()], [a == b, *a == BigUint::ZERO]);
            }
        });
    }
}

#[test]
fn powers() {
    for bits in lengths() {
        // Each width of window, and no exponent at all.
        let bytes = proptest::sample::select(&[0, 1, 3, 8, 9, 40, 41][..]);
        check(
            if bits > 2048 { 2 } else { 8 },
            ([pick(), pick(), pick()], bytes),
            |([m, a, e], bytes)| {
                let (m, e) = (&m.modulus(bits), e.bits(8 * bytes));
                let (a, exponent) =
                    (&a.below(m), &(&e + power_of_two(8 * bytes)).to_bytes_be()[1..]);
                let expected = a.modpow(&e, m);
                for backend in backends() {
                    let modulus = backend.modulus(&m.to_bytes_be()).unwrap();
                    let (x, expected) = (residue(&modulus, a), residue(&modulus, &expected));
                    assert_eq!(x.pow(exponent), expected, "{backend:?}");
                    assert_eq!(x.pow_public(exponent), expected, "{backend:?}");
                }
            },
        );
    }
}

#[test]
fn fermat_holds_for_mersenne_primes() {
    for bits in [521, 1279, 2203] {
        let p = power_of_two(bits) - 1_u8;
        for backend in lanecurve::modular::Backend::available() {
            let modulus = backend.modulus(&p.to_bytes_be()).unwrap();
            assert_eq!(modulus.reduce(&[3]).pow(&(&p - 1_u8).to_bytes_be()), modulus.one());
        }
    }
}

#[test]
fn integers_of_any_length_are_reduced_or_refused() {
    for bits in [2, 511, 512, 1031, 8192] {
        check(12, (pick(), pick(), 0..3 * bits + 1100), |(m, n, length)| {
            let (m, n) = (m.modulus(bits), n.bits(length));
            for backend in backends() {
                let modulus = backend.modulus(&m.to_bytes_be()).unwrap();
                assert_eq!(integer(&modulus.reduce(&n.to_bytes_be())), &n % &m);
                for n in [&n, &m, &(&m - 1_u8)] {
                    let padded = [vec![0; length % 1100], n.to_bytes_be()].concat();
                    let found = modulus.residue(&padded).into_option();
                    assert_eq!(found.as_ref().map(integer), (*n < m).then(|| n.clone()));
                }
            }
        });
    }
}

#[test]
fn zero_to_the_zero_is_one_and_no_bytes_are_zero() {
    let modulus = Modulus::from_be_bytes(&[7]).unwrap();
    assert_eq!(modulus.reduce(&[]), modulus.zero());
    assert_eq!(modulus.zero().pow(&[0]), modulus.one());
    assert_eq!(modulus.zero().pow_public(&[0]), modulus.one());
}
