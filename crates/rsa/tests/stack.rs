//! How much stack loading and signing take, and that they leave no secret there or in the registers.

use std::hint::black_box;

use base64ct::{Base64, Encoding};
use getrandom::SysRng;
use lanecurve_rsa::{Backend, Components, Hash, PrivateKey, STACK, Scheme};
use num_bigint::BigUint;
use pkcs1::RsaPrivateKeyRef;
use pkcs1::der::Encode;
use pkcs1::der::asn1::UintRef;
use testkit::leftovers::{Residue, residue};
use testkit::random::FixedRng;

const USUAL: &[u8] = include_bytes!("signing/keys/2048.pem");
const LARGEST: &[u8] = include_bytes!("signing/keys/8192.pem");
const LOPSIDED: &[u8] = include_bytes!("signing/keys/lopsided.pem");

/// Deeper than any call goes in any build, which is beyond what `residue` searches.
const AREA: usize = 1 << 20;
const PAINT: u8 = 0xc5;

/// Paints the stack, runs `call`, and copies that dead stack, deepest byte first.
#[inline(never)]
fn copy_stack_after(call: &mut dyn FnMut(), copy: &mut [u8]) {
    #[inline(never)]
    fn paint() -> usize {
        let mut area = [PAINT; AREA];
        black_box(&mut area).as_ptr().expose_provenance()
    }

    let area: *const u8 = std::ptr::with_exposed_provenance(paint());
    black_box(call)();
    for (offset, byte) in copy.iter_mut().enumerate() {
        // SAFETY: outside Rust's rules on purpose, but the memory is this thread's mapped stack.
        *byte = unsafe { area.wrapping_add(offset).read_volatile() };
    }
}

fn depth(mut call: impl FnMut()) -> usize {
    let mut stack = vec![0; AREA];
    copy_stack_after(&mut call, &mut stack);
    AREA - stack.iter().take_while(|byte| **byte == PAINT).count()
}

/// Whether anything depends on the secret, in the registers or at any depth.
fn leaves_something<S>(secret: impl Fn(u8) -> S, mut call: impl FnMut(&mut S)) -> bool {
    let is_near = residue(&secret, &mut call) != Residue::NONE;
    let (mut slot, mut stacks) = (Box::new(secret(0)), vec![vec![0; AREA]; 3]);
    for (run, stack) in stacks.iter_mut().enumerate() {
        *slot = secret(run as u8 % 2);
        copy_stack_after(&mut || call(&mut slot), stack);
    }
    // The top has this function's own registers, and `residue` has searched it.
    let words = |run: usize| stacks[run][..AREA - (16 << 10)].chunks(size_of::<usize>());
    is_near || words(0).zip(words(1)).zip(words(2)).any(|((a, b), again)| a == again && a != b)
}

/// Two files of one length with the same modulus. They differ in the order of the primes and in
/// every exponent.
fn twins(file: &[u8]) -> [Vec<u8>; 2] {
    let mut room = vec![0; 2 * file.len()];
    let key = Components::from_key_file(file, &mut room).unwrap();
    let [p, q] = [key.prime1, key.prime2].map(BigUint::from_bytes_be);
    let order = (&p - 1_u8) * (&q - 1_u8);
    let mut exponents = (3_u8..).map(BigUint::from).filter_map(|e| Some((e.modinv(&order)?, e)));
    [(&p, &q), (&q, &p)].map(|(p, q)| {
        let (d, e) = exponents.next().unwrap();
        let numbers =
            [&(p * q), &e, &d, p, q, &(&d % (p - 1_u8)), &(&d % (q - 1_u8)), &q.modinv(p).unwrap()]
                .map(BigUint::to_bytes_be);
        let number = |index: usize| UintRef::new(&numbers[index]).unwrap();
        let key = RsaPrivateKeyRef {
            modulus: number(0),
            public_exponent: number(1),
            private_exponent: number(2),
            prime1: number(3),
            prime2: number(4),
            exponent1: number(5),
            exponent2: number(6),
            coefficient: number(7),
            other_prime_infos: None,
        };
        let (mut der, mut digits) = ([0; 8192], [0; 8192]);
        let digits = Base64::encode(key.encode_to_slice(&mut der).unwrap(), &mut digits).unwrap();
        format!("-----BEGIN RSA PRIVATE KEY-----\n{digits:8000}\n-----END RSA PRIVATE KEY-----")
            .into()
    })
}

/// Large keys are slow, so they run only in a release build, on the fastest backend.
fn cases() -> Vec<([Vec<u8>; 2], Backend)> {
    let usual = Backend::available().map(|backend| (USUAL, backend));
    let largest = (!cfg!(debug_assertions)).then_some((LARGEST, Backend::active()));
    usual.chain(largest).map(|(file, backend)| (twins(file), backend)).collect()
}

#[test]
fn loading_leaves_nothing() {
    for (files, backend) in cases() {
        // Not a `Vec`, whose address would alternate as the secret does.
        let file =
            |seed: u8| -> [u8; 8062] { files[usize::from(seed % 2)][..].try_into().unwrap() };
        let load = |file: &mut [u8; _]| {
            std::mem::forget(black_box(PrivateKey::from_key_file_on(file, backend)).unwrap());
        };
        assert!(!leaves_something(file, load), "{backend:?}");
        let unguarded = |file: &mut [u8; _]| {
            black_box(Components::from_key_file(file, &mut [0; 16 << 10]).is_ok());
        };
        assert!(leaves_something(file, unguarded), "missed the control");
    }
}

#[test]
fn roots_leave_nothing() {
    for (files, backend) in cases() {
        // No two keys are at one address, so a pointer does not follow the secret.
        let secret = |seed: u8| {
            let key = PrivateKey::from_key_file_on(&files[usize::from(seed % 2)], backend);
            (&*Box::leak(Box::new(key.unwrap())), FixedRng([seed + 1; _]))
        };
        let length = secret(0).0.byte_len();
        for count in [1, 4, 8] {
            let mut blocks = vec![vec![0; length]; count];
            let roots = |(key, blinding): &mut (&PrivateKey, FixedRng)| {
                blocks.iter_mut().for_each(|block| block.fill(7));
                key.roots(&mut blocks, blinding).unwrap();
            };
            assert!(!leaves_something(secret, roots), "{count} of {length} on {backend:?}");
        }
    }
}

#[test]
fn the_search_reaches_below_every_wipe() {
    let bury = |secret: &mut u8| {
        let mut frame = [0; AREA - (64 << 10)];
        frame[0] = *secret;
        black_box(&mut frame);
    };
    assert!(leaves_something(|seed| seed, bury));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "holds for release builds")]
fn the_stack_is_as_the_guide_says() {
    for (file, batch_limit) in [(USUAL, 176 << 10), (LARGEST, 336 << 10), (LOPSIDED, 336 << 10)] {
        for backend in Backend::available() {
            let load = || PrivateKey::from_key_file_on(file, backend).unwrap();
            let key = load();
            let roots = |count: usize| {
                depth(|| key.roots(&mut vec![vec![7; key.byte_len()]; count], &mut SysRng).unwrap())
            };
            let signing = depth(|| _ = key.sign(Scheme::Pss(Hash::Sha512), b"message").unwrap());
            let (loading, batch) = (depth(|| _ = load()), roots(4).max(roots(8)));
            println!("{key:?}, {backend:?}: loading {loading}, signing {signing}, batch {batch}");
            assert!(loading.max(signing) <= STACK && batch <= batch_limit);
        }
    }
}

/// As musl makes them. An overflow aborts the tests.
#[test]
#[cfg_attr(debug_assertions, ignore = "holds for release builds")]
fn a_thread_of_128_kib_can_load_and_sign() {
    let sign = || PrivateKey::from_key_file(LARGEST)?.sign(Scheme::Pss(Hash::Sha512), b"message");
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(sign).unwrap();
    assert_eq!(thread.join().unwrap().unwrap().len(), 1024);
}
