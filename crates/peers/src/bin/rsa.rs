//! Prints the speed of RSA signatures beside aws-lc-rs's, as Markdown.
//!
//! Arguments: our backend, then keys as PKCS #8 in DER. Without keys it makes some.
//! `OPENSSL_ia32cap=':~0x200000'` hides IFMA from aws-lc-rs, for the comparison with `adx`.

#[allow(dead_code, reason = "these candidates need no names")]
#[path = "../timing.rs"]
mod timing;

use std::error::Error;
use std::hint::black_box;
use std::rc::Rc;

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::RSA_PKCS1_SHA256;
use lanecurve_rsa::{Backend, Hash, PrivateKey, Scheme};
use timing::Candidate;

const ROUNDS: usize = 20;
const BATCH: usize = 8;
const SCHEME: Scheme = Scheme::Pkcs1v15(Hash::Sha256);

fn compare(file: &[u8], backend: Backend) -> Result<(), Box<dyn Error>> {
    let (key, theirs) =
        (Rc::new(PrivateKey::from_key_file_on(file, backend)?), KeyPair::from_pkcs8(file)?);
    let peer = move |counter: usize| -> Vec<u8> {
        let (mut signature, rng) = (vec![0; theirs.public_modulus_len()], SystemRandom::new());
        theirs
            .sign(&RSA_PKCS1_SHA256, &rng, &counter.to_le_bytes(), &mut signature)
            .expect("it signs");
        signature
    };
    let expected: Vec<Vec<u8>> = (0..BATCH).map(&peer).collect();
    let ours = |results: usize| -> Candidate {
        let key = key.clone();
        let sign = move |counter: usize| -> Vec<Vec<u8>> {
            let messages: Vec<_> = (counter..counter + results).map(usize::to_le_bytes).collect();
            key.sign_batch(SCHEME, &messages).expect("it signs")
        };
        assert_eq!(sign(0), expected[..results], "the libraries disagree");
        Candidate {
            results,
            call: Box::new(move |counter| _ = black_box(sign(counter))),
            ..timing::clock_cycle()
        }
    };
    let call = Box::new(move |counter| _ = black_box(peer(counter)));
    let peer = Candidate { results: 1, call, ..timing::clock_cycle() };

    let timings = timing::measure(&mut [timing::clock_cycle(), peer, ours(1), ours(BATCH)], ROUNDS);
    let thousands = |seconds: f64| seconds / timings[0].minimum / 1e3;
    let cell = |index: usize| {
        format!(
            "{:.0} ({:.0})",
            thousands(timings[index].minimum),
            thousands(timings[index].median)
        )
    };
    let [single, batch] = [2, 3].map(|index| timings[1].minimum / timings[index].minimum);
    println!(
        "| {} | {} | {} | {} | {single:.2} | {batch:.2} |",
        key.bits(),
        cell(1),
        cell(2),
        cell(3)
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let backend = arguments.next().map_or(Ok(Backend::active()), |name| Backend::by_name(&name))?;
    let mut files: Vec<Vec<u8>> = arguments.map(std::fs::read).collect::<Result<_, _>>()?;
    if files.is_empty() {
        for size in [KeySize::Rsa2048, KeySize::Rsa3072, KeySize::Rsa4096] {
            files.push(KeyPair::generate(size)?.as_der()?.as_ref().to_vec());
        }
    }
    println!("Thousands of cycles a signature on {}: minimum (median).\n", backend.name());
    println!(
        "| Bits | aws-lc-rs | lanecurve | In a batch of {BATCH} | Speed singly | In a batch |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    files.iter().try_for_each(|file| compare(file, backend))
}
