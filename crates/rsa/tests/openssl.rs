//! The `openssl` command as the oracle, on fresh keys.

use std::fs;
use std::path::Path;
use std::process::Command;

use lanecurve_rsa::Hash::{Sha256, Sha384, Sha512};
use lanecurve_rsa::{Backend, PrivateKey, Scheme};

fn openssl(folder: &Path, line: &str) -> Vec<u8> {
    let output =
        Command::new("openssl").args(line.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn compare(generate: &str) {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| openssl(folder.path(), line);
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let file = run(generate);
    write("key", &file);
    write("message", b"message");
    // A test's output shows only if it fails, and the key is then needed to repeat it.
    println!("{}", String::from_utf8_lossy(&file));

    for (backend, (hash, name)) in
        Backend::available().zip([(Sha256, "sha256"), (Sha384, "sha384"), (Sha512, "sha512")])
    {
        let key = PrivateKey::from_key_file_on(&file, backend).unwrap();
        assert_eq!(key.public_key_der(), run("pkey -in key -pubout -outform DER"));
        let expected = run(&format!("dgst -{name} -sign key message"));
        let count = if backend == Backend::active() { 13 } else { 1 };
        let found = key.sign_batch(Scheme::Pkcs1v15(hash), &vec!["message"; count]).unwrap();
        assert_eq!(found, vec![expected; count]);

        write("signature", &key.sign(Scheme::Pss(hash), b"message").unwrap());
        let pss = "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest";
        run(&format!("dgst -{name} -prverify key {pss} -signature signature message"));
    }
}

#[test]
#[ignore = "needs the openssl command"]
fn usual_sizes() {
    for bits in [2048, 3072, 4096] {
        compare(&format!("genrsa {bits}"));
    }
}

/// With the exponent 3, OpenSSL makes keys of exactly these sizes. The primes of the first differ
/// in their number of blocks.
#[test]
#[ignore = "needs the openssl command"]
fn odd_sizes() {
    for bits in [2049, 2063, 2561] {
        compare(&format!("genrsa -traditional -3 {bits}"));
    }
}

#[test]
#[ignore = "needs the openssl command"]
fn three_primes_are_refused() {
    let file = openssl(Path::new("."), "genrsa -primes 3 2048");
    let message = PrivateKey::from_key_file(&file).unwrap_err().to_string();
    assert_eq!(message, "the key has more than two primes");
}
