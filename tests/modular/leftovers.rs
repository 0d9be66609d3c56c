//! What the operations leave of a secret in the registers and on the stack.

use lanecurve::guarded;
use lanecurve::modular::{Backend, STACK, mul_batch, pow_batch};
use testkit::leftovers::{Residue, residue};

#[test]
fn powers_leave_nothing() {
    for backend in Backend::available() {
        for (bytes, count) in [(128, 1), (128, 2), (128, 8), (512, 2), (1024, 1), (1024, 8)] {
            let modulus = backend.modulus(&vec![0xfb; bytes]).unwrap();
            let mut values = vec![modulus.zero(); count];
            let found = residue(
                |seed| [[seed; 9]; 8],
                |exponents| {
                    values.fill(modulus.reduce(&[3]));
                    pow_batch(&mut values, &exponents[..count])
                },
            );
            assert_eq!(found, Residue::NONE, "{count} of {bytes} bytes on {backend:?}");
        }
    }
}

#[test]
fn the_stated_stack_covers_the_other_operations() {
    for backend in Backend::available() {
        let modulus = backend.modulus(&[0xfb; 1024]).unwrap();
        let mut output = vec![0; 1024];
        let mut work = |secret: &[u8; 2048]| {
            let value = modulus.reduce(secret);
            (&value.square() * &value).write_be_bytes(&mut output)
        };
        let bare = residue(|seed| [seed; _], |secret| work(secret));
        assert!(bare.on_stack > 0, "missed the control");
        let found = residue(|seed| [seed; _], |secret| guarded::<STACK, _>(|| work(secret)));
        assert_eq!(found, Residue::NONE, "{backend:?}");
    }
}

#[test]
fn the_stated_stack_covers_a_batch_of_products() {
    for backend in Backend::available() {
        for (bytes, count) in [(128, 8), (256, 8), (384, 2), (384, 8), (1024, 2), (1024, 8)] {
            let modulus = backend.modulus(&vec![0xfb; bytes]).unwrap();
            let (mut values, mut factors) =
                (vec![modulus.zero(); count], vec![modulus.zero(); count]);
            let mut work = |secret: &[u8; 1024]| {
                values.fill(modulus.reduce(secret));
                factors.clone_from_slice(&values);
                mul_batch(&mut values, &factors)
            };
            let found = residue(|seed| [seed; _], |secret| guarded::<STACK, _>(|| work(secret)));
            assert_eq!(found, Residue::NONE, "{count} of {bytes} bytes on {backend:?}");
        }
    }
}
