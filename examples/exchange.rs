//! Alice and Bob agree on a secret with each scheme, and time the exchange.

use std::hint::black_box;
use std::time::Instant;

use lanecurve::{Error, kummer, x25519};

const BATCH: usize = 64;

/// The best of many runs, in microseconds.
fn fastest<R>(mut run: impl FnMut() -> R) -> f64 {
    let time = |_| -> f64 {
        let start = Instant::now();
        black_box(run());
        start.elapsed().as_secs_f64() * 1e6
    };
    (0..100).map(time).fold(f64::INFINITY, f64::min)
}

fn report(scheme: &str, backend: &str, single: f64, batch: f64) {
    let each = batch / BATCH as f64;
    println!(
        "{scheme}: agreed, on backend {backend}; {single:.1} µs a secret, {each:.1} µs in a batch of {BATCH}"
    );
}

fn with_x25519() -> Result<(), Error> {
    use x25519::{Backend, EphemeralSecret, PublicKey, ReusableSecret};

    let (alice, bob) = (EphemeralSecret::random(), ReusableSecret::random());
    let alice_sends: [u8; 32] = PublicKey::from(&alice).to_bytes();
    let bob_sends: [u8; 32] = PublicKey::from(&bob).to_bytes();

    // A real protocol hashes these, with both public keys, to get its keys.
    let alice_key = PublicKey::from(alice_sends);
    let alice_shared = alice.diffie_hellman_checked(&PublicKey::from(bob_sends))?;
    let bob_shared = bob.diffie_hellman_checked(&alice_key)?;
    assert!(alice_shared.as_bytes() == bob_shared.as_bytes());

    let single = fastest(|| bob.diffie_hellman(&alice_key));
    let batch =
        fastest(|| x25519::diffie_hellman_many(&bob, &[alice_key; BATCH]).flatten().count());
    report("X25519", Backend::active().name(), single, batch);
    Ok(())
}

fn with_kummer() -> Result<(), Error> {
    use kummer::{Backend, EphemeralSecret, PublicKey, ReusableSecret};

    let (alice, bob) = (EphemeralSecret::random(), ReusableSecret::random());
    let alice_sends: [u8; 48] = PublicKey::from(&alice).to_bytes();
    let bob_sends: [u8; 48] = PublicKey::from(&bob).to_bytes();

    // Importing a Kummer key validates it.
    let alice_key = PublicKey::try_from(alice_sends)?;
    let alice_shared = alice.diffie_hellman(&PublicKey::try_from(bob_sends)?)?;
    let bob_shared = bob.diffie_hellman(&alice_key)?;
    assert!(alice_shared.as_bytes() == bob_shared.as_bytes());

    let single = fastest(|| bob.diffie_hellman(&alice_key));
    let batch =
        fastest(|| kummer::diffie_hellman_many(&bob, &[alice_key; BATCH]).flatten().count());
    report("Kummer", Backend::active().name(), single, batch);
    Ok(())
}

fn main() -> Result<(), Error> {
    with_x25519()?;
    with_kummer()
}
