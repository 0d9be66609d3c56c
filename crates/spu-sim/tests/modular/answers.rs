//! Products and powers against num-bigint.

use lanecurve_spu_sim::Simulator;
use testkit::modular::{lengths, pick, power_of_two, residue};
use testkit::random::check;

#[test]
fn products_at_every_length() {
    let machine = Simulator::new(1).machine();
    for bits in lengths() {
        check((16_000 / (bits + 1000)) as u32, [pick(), pick(), pick()], |[m, a, b]| {
            let m = &m.modulus(bits);
            let (a, b) = (&a.below(m), &b.below(m));
            let modulus = machine.modular().modulus(&m.to_bytes_be()).unwrap();
            let (x, y) = (&residue(&modulus, a), &residue(&modulus, b));
            let mut bytes = vec![0; modulus.byte_len()];
            (x * y).write_be_bytes(&mut bytes).unwrap();
            assert_eq!(bytes, (a * b % m + power_of_two(8 * bytes.len())).to_bytes_be()[1..]);
            // Equality compares the stored forms, so it shows that they are fully reduced.
            assert_eq!(x.square(), residue(&modulus, &(a * a % m)));
            // The largest first factor, which need not be reduced.
            let most = power_of_two(bits.next_multiple_of(512)) - 1_u8;
            assert_eq!(modulus.reduce(&most.to_bytes_be()), residue(&modulus, &(most % m)));
        });
    }
    assert_eq!(machine.faults(), 0);
}

#[test]
fn powers_at_every_length() {
    let machine = Simulator::new(1).machine();
    for bits in lengths() {
        let bytes = 0..if bits > 2048 { 3 } else { 12_usize };
        check(
            if bits > 2048 { 1 } else { 4 },
            ([pick(), pick(), pick()], bytes),
            |([m, a, e], bytes)| {
                let (m, e) = (&m.modulus(bits), e.bits(8 * bytes));
                let (a, exponent) =
                    (&a.below(m), &(&e + power_of_two(8 * bytes)).to_bytes_be()[1..]);
                let modulus = machine.modular().modulus(&m.to_bytes_be()).unwrap();
                let (x, expected) = (residue(&modulus, a), residue(&modulus, &a.modpow(&e, m)));
                assert_eq!(
                    [x.pow(exponent), x.pow_public(exponent)],
                    [(); 2].map(|()| expected.clone())
                );
                assert_eq!(x.pow_public(&[7]), residue(&modulus, &(a.pow(7) % m)));
            },
        );
    }
    assert_eq!(machine.faults(), 0);
}

#[test]
fn an_exponent_may_outlast_many_scripts() {
    let machine = Simulator::new(1).machine();
    let (m, e) = (power_of_two(512) - 569_u32, num_bigint::BigUint::from(3_u8).pow(3000));
    let modulus = machine.modular().modulus(&m.to_bytes_be()).unwrap();
    let (x, expected) = (modulus.reduce(&[2]), residue(&modulus, &power_of_two(1).modpow(&e, &m)));
    assert_eq!(x.pow(&e.to_bytes_be()), expected);
    assert_eq!(x.pow_public(&e.to_bytes_be()), expected);
    assert_eq!(machine.faults(), 0);
}
