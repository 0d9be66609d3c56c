//! Inputs that are refused, and what is never printed.

use lanecurve::modular::{Backend, Error, Modulus, mul_batch, pow_batch};

#[test]
fn bad_moduli_are_named() {
    let refusal = |bytes: &[u8]| Modulus::from_be_bytes(bytes).err();
    for bytes in [&[][..], &[0], &[1], &[0, 0, 1]] {
        assert_eq!(refusal(bytes), Some(Error::ModulusTooSmall));
    }
    assert_eq!([refusal(&[2]), refusal(&[1, 0])], [Some(Error::EvenModulus); 2]);
    assert_eq!(refusal(&[1; 1025]), Some(Error::ModulusTooLarge));
    assert_eq!(Backend::by_name("abacus"), Err(Error::UnknownBackend));
}

#[test]
fn leading_zeros_do_not_count() {
    let padded = [[0; 1024], [0xff; 1024]].concat();
    assert_eq!(Modulus::from_be_bytes(&padded).unwrap().byte_len(), 1024);
}

#[test]
fn output_is_padded_but_never_cut() {
    let modulus = Modulus::from_be_bytes(&[1, 1]).unwrap();
    let (mut short, mut long) = ([9], [9; 1500]);
    assert_eq!(modulus.one().write_be_bytes(&mut short), Err(Error::OutputTooShort));
    modulus.one().write_be_bytes(&mut long).unwrap();
    assert_eq!((short, &long[..1499], long[1499]), ([9], &[0; 1499][..], 1));
}

#[test]
fn a_refused_batch_changes_nothing() {
    let [five, seven] = [5, 7].map(|m| Modulus::from_be_bytes(&[m]).unwrap());
    let mut values = [five.one(), five.one()];
    assert_eq!(mul_batch(&mut values, &[five.zero()]), Err(Error::UnequalLengths));
    assert_eq!(mul_batch(&mut values, &[five.zero(), seven.zero()]), Err(Error::DifferentModuli));
    assert_eq!(pow_batch(&mut values, &[[1]]), Err(Error::UnequalLengths));
    assert_eq!(values, [five.one(), five.one()]);
}

#[test]
#[should_panic(expected = "different moduli")]
fn moduli_do_not_mix() {
    let [five, seven] = [5, 7].map(|m| Modulus::from_be_bytes(&[m]).unwrap());
    _ = &five.one() * &seven.one();
}

#[test]
fn copies_of_a_modulus_do_and_debug_is_silent() {
    let five = Modulus::from_be_bytes(&[5]).unwrap();
    assert_eq!(&five.one() + &five.clone().one(), five.reduce(&[7]));
    assert_eq!(format!("{five:?} {:?}", five.one()), "Modulus { bytes: 1, .. } Residue { .. }");
}
