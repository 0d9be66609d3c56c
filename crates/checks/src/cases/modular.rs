//! Large moduli. The modulus, the residues and the exponents are all secret.

use std::array::from_fn;

use lanecurve::internals::dispatch::Supported;
use lanecurve::key_file::Format;
use lanecurve::modular::{Backend, Modulus, Residue, mul_batch, pow_batch, pow_public_batch};
use lanecurve::x25519::StaticSecret;
use lanecurve_rsa::Components;
use subtle::ConstantTimeEq;

use super::Replay;
use crate::case::{Case, List, Output, Secrets};

/// The secrets from `start` on, over and over.
fn bytes<const N: usize>(secrets: &Secrets, start: usize) -> [u8; N] {
    let (mut bytes, source) = ([0; N], &secrets.0.as_flattened()[start..][..256]);
    bytes.chunks_mut(256).for_each(|part| part.copy_from_slice(&source[..part.len()]));
    bytes
}

fn modulus(backend: Backend, secrets: &Secrets, length: usize) -> Modulus {
    let mut bytes: [u8; 1024] = bytes(secrets, 0);
    (bytes[0], bytes[length - 1]) = (bytes[0] | 1, bytes[length - 1] | 1);
    backend.modulus(&bytes[..length]).unwrap()
}

fn put(output: &mut Output, residue: &Residue) {
    let mut bytes = [0; 1024];
    residue.write_be_bytes(&mut bytes).unwrap();
    output.put(&bytes[1024 - 16..]);
}

fn operators(backend: Backend, secrets: &Secrets, output: &mut Output) {
    let modulus = modulus(backend, secrets, 131);
    let (mut a, b) = (modulus.reduce(&bytes::<400>(secrets, 7)), modulus.reduce(&secrets.0[3]));
    // Some of the secrets that a trace compares are below the modulus, and some are not.
    let is_below = modulus.residue(&bytes::<131>(secrets, 32)).is_some();
    a.conditional_assign(&b, is_below);
    output.put(&[a.ct_eq(&b).unwrap_u8(), (&a - &b).is_zero().unwrap_u8()]);
    output.put(&[(a == modulus.zero()).into()]);
    a += &b;
    a *= &b;
    a -= &modulus.one();
    for result in [&-&a + &b, &a * &b, a.square(), a.pow_public(&[17])] {
        put(output, &result);
    }
}

/// With the widest window.
fn power(backend: Backend, secrets: &Secrets, output: &mut Output) {
    let modulus = modulus(backend, secrets, 64);
    put(output, &modulus.reduce(&secrets.0[2]).pow(&bytes::<41>(secrets, 5)));
}

/// A whole vector and a pair.
fn batches(backend: Backend, secrets: &Secrets, output: &mut Output) {
    let modulus = modulus(backend, secrets, 128);
    let factors: [Residue; 10] = from_fn(|index| modulus.reduce(&secrets.0[index]));
    let mut values = factors.clone();
    pow_batch(&mut values, &from_fn::<_, 10, _>(|index| &secrets.0[index][..2])).unwrap();
    mul_batch(&mut values, &factors).unwrap();
    pow_public_batch(&mut values, &[3]);
    values.iter().for_each(|value| put(output, value));
}

/// A whole run of rows and a short one.
fn weighted_sum(backend: Backend, secrets: &Secrets, output: &mut Output) {
    let (rows, mut sums): ([u8; 901], [[u64; 8]; 18]) = (bytes(secrets, 3), [[0; _]; _]);
    let weight = |start: usize| u128::from_le_bytes(bytes(secrets, start));
    for start in [0, 32] {
        let terms: [(&[u8], u128); 2] = [(&rows, weight(start)), (&rows[9..], weight(start + 16))];
        backend.add_weighted(&mut sums, &terms).unwrap();
    }
    sums[14].iter().for_each(|word| output.put(&word.to_le_bytes()));
}

/// Each length of slice is a kernel of its own.
fn lengths(backend: Backend, secrets: &Secrets, output: &mut Output) {
    for blocks in [4, 6, 8, 10, 12, 16] {
        put(output, &modulus(backend, secrets, 64 * blocks).reduce(&secrets.0[2]).square());
    }
}

/// The key is fixed. It meets only the operations that the other cases run on secret moduli.
fn rsa(label: &'static str) -> Case {
    let file = include_bytes!("../../../rsa/tests/signing/keys/2048.pem");
    let key = lanecurve_rsa::PrivateKey::from_key_file(file).unwrap();
    let case = Case::new("modular RSA root", label, move |secrets, output| {
        let mut blocks: [[u8; 256]; 1] = [bytes(secrets, 32)];
        blocks[0][0] = 0;
        key.roots(&mut blocks, &mut Replay(secrets.0.as_flattened())).unwrap();
        output.put(&blocks[0]);
    });
    Case { parses: true, ..case }
}

/// A key in PEM, with secrets for some of the digits of its private exponent.
fn rsa_file(secrets: &Secrets, output: &mut Output) {
    const FILE: &[u8] = include_bytes!("../../../rsa/tests/signing/keys/2048.pem");
    let mut file: [u8; FILE.len()] = FILE.try_into().unwrap();
    // After the first line, each has 64 digits and a newline.
    for (line, secret) in file[28 + 7 * 65..].chunks_mut(65).zip(&secrets.0[..4]) {
        let digits = StaticSecret::from(*secret).to_key_file(Format::Base64);
        line[..42].copy_from_slice(&digits.as_bytes()[..42]);
    }
    let mut utf16 = [[0xff, 0xfe]; FILE.len() + 1];
    utf16[1..].iter_mut().zip(file).for_each(|(unit, byte)| *unit = [byte, 0]);
    for form in [&file, utf16.as_flattened()] {
        let room = &mut [0; 4096];
        output.put(Components::from_key_file(form, room).unwrap().private_exponent);
    }
}

pub fn all() -> Vec<Case> {
    // Under this name, `emulated` allows the 64-bit products that compute public offsets.
    let portable = if cfg!(target_pointer_width = "64") { "portable64" } else { "portable32" };
    let mut cases = Vec::new();
    for (name, label) in [("portable", portable), ("adx", "adx"), ("avx512ifma", "avx512ifma")] {
        // SAFETY: a case runs only if its backend is chosen.
        let Some(backend) = unsafe { Supported::forced(name) }.map(Backend::from) else { continue };
        let mut list = List::new(label);
        list.add("modular operators", move |secrets, output| operators(backend, secrets, output));
        list.add("modular power", move |secrets, output| power(backend, secrets, output));
        list.add("modular batches", move |secrets, output| batches(backend, secrets, output));
        list.add("modular weighted sum", move |secrets, output| {
            weighted_sum(backend, secrets, output)
        });
        if name == "avx512ifma" {
            list.add("modular lengths", move |secrets, output| lengths(backend, secrets, output));
        }
        cases.extend(list.cases);
        // On portable code it would be too long for an emulator.
        if backend == Backend::active() && name != "portable" {
            cases.push(rsa(label));
            cases.push(Case { parses: true, ..Case::new("modular RSA key file", label, rsa_file) });
        }
    }
    cases
}
