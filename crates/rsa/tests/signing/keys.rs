//! Keys whose numbers do not belong together are refused, by the name of the number.

use lanecurve::modular::Modulus;
use lanecurve_rsa::{Backend, Components, Error, PrivateKey};
use pkcs1::RsaPrivateKeyRef;
use pkcs1::der::Decode;

use crate::{ODD, ODD_SIGNATURE, STORED, der};

/// In the order of the file.
fn numbers() -> [Vec<u8>; 8] {
    let der = der(ODD);
    let key = RsaPrivateKeyRef::from_der(&der).unwrap();
    let (n, e, d) = (key.modulus, key.public_exponent, key.private_exponent);
    [n, e, d, key.prime1, key.prime2, key.exponent1, key.exponent2, key.coefficient]
        .map(|number| number.as_bytes().to_vec())
}

fn key(numbers: &[Vec<u8>; 8]) -> Result<PrivateKey, Error> {
    let [
        modulus,
        public_exponent,
        private_exponent,
        prime1,
        prime2,
        exponent1,
        exponent2,
        coefficient,
    ] = numbers;
    let components = Components {
        modulus,
        public_exponent,
        private_exponent,
        prime1,
        prime2,
        exponent1,
        exponent2,
        coefficient,
    };
    PrivateKey::from_components(&components, Backend::active())
}

#[test]
fn a_changed_number_is_named() {
    // A changed public exponent shows as a private one that does not match it.
    let names = [
        "modulus",
        "exponent1",
        "privateExponent",
        "prime1",
        "prime2",
        "exponent1",
        "exponent2",
        "coefficient",
    ];
    for (index, name) in names.into_iter().enumerate() {
        let changes: [fn(&mut Vec<u8>); 3] =
            [|n| *n.last_mut().unwrap() ^= 4, |n| *n.last_mut().unwrap() ^= 1, Vec::clear];
        for (kind, change) in changes.into_iter().enumerate() {
            let mut numbers = numbers();
            change(&mut numbers[index]);
            let message = key(&numbers).unwrap_err().to_string();
            let name = match (index, kind) {
                (0, 2) => "0 bits",
                (1, 1 | 2) => "publicExponent",
                _ => name,
            };
            assert!(message.contains(name), "{index}, {kind}: {message}");
        }
    }
}

#[test]
fn sizes_outside_the_range_are_refused() {
    for (bytes, bits) in [(256, 2047), (1025, 8199)] {
        let mut numbers = numbers();
        numbers[0] = vec![0x7f; bytes];
        assert_eq!(key(&numbers).unwrap_err(), Error::KeySize(bits));
    }
}

#[test]
fn primes_need_256_bits() {
    for (index, name) in [(3, "prime1"), (4, "prime2")] {
        for prime in [vec![3], vec![0x7f; 32], [&[0; 32][..], &[3]].concat()] {
            let mut numbers = numbers();
            numbers[index] = prime;
            let message = key(&numbers).unwrap_err().to_string();
            assert!(message.ends_with(&format!("{name} is shorter than 256 bits")), "{message}");
        }
    }
    let key = PrivateKey::from_key_file(include_bytes!("keys/lopsided.pem")).unwrap();
    assert_eq!(key.sign(STORED, b"message").unwrap(), include_bytes!("keys/lopsided.signature"));
}

#[test]
fn the_primes_may_come_in_either_order_and_with_leading_zeros() {
    let mut numbers = numbers();
    numbers.swap(3, 4);
    numbers.swap(5, 6);
    // By Fermat, the inverse is the power p - 2.
    let p = Modulus::from_be_bytes(&numbers[3]).unwrap();
    let [mut exponent, mut inverse] = [numbers[3].clone(), numbers[3].clone()];
    (-&p.reduce(&[2])).write_be_bytes(&mut exponent).unwrap();
    p.reduce(&numbers[4]).pow(&exponent).write_be_bytes(&mut inverse).unwrap();
    numbers[7] = inverse;
    numbers.iter_mut().for_each(|number| number.insert(0, 0));
    assert_eq!(key(&numbers).unwrap().sign(STORED, b"message").unwrap(), ODD_SIGNATURE);
}

#[test]
fn debug_shows_only_the_size() {
    assert_eq!(format!("{:?}", key(&numbers()).unwrap()), "PrivateKey { bits: 2057, .. }");
}
