//! Whole signatures, blinded and checked, with every product on the SPU.
//!
//! OpenSSL 3.0 made the key, which protects nothing, and with `openssl dgst -sha256 -sign` the signature.

use lanecurve_rsa::{Hash, PrivateKey, Scheme};
use lanecurve_spu_sim::Simulator;

#[test]
fn a_signature_is_that_of_openssl_and_meets_its_modelled_target() {
    let simulator = Simulator::new(2);
    let machine = simulator.machine();
    let key =
        PrivateKey::from_key_file_on(include_bytes!("keys/4096.pem"), machine.modular()).unwrap();
    let before = simulator.counts();
    let signature = key.sign(Scheme::Pkcs1v15(Hash::Sha256), b"message").unwrap();
    assert_eq!((&signature[..], machine.faults()), (&include_bytes!("keys/4096.signature")[..], 0));

    // The sum of both SPUs' cycles.
    let counts = simulator.counts() - before;
    println!("{counts}");
    assert!(counts.cycles <= 75_000_000, "{counts}");
}
