//! Every public entry point that takes a secret. A new one belongs in this module's lists.

mod arithmetic;
mod binary_fields;
mod conversions;
mod field_encodings;
mod key_files;
mod kummer;
mod modular;
mod prime_fields;
mod research;
mod x25519;

use std::convert::Infallible;

use anyhow::{Result, ensure};
use lanecurve::rand_core::{TryCryptoRng, TryRng, utils};

use crate::backends::Chosen;
use crate::case::Case;

/// The cases that run on the chosen backends and have `filter` in their names. Functions that pick
/// their own backend are among them if they pick a chosen one.
pub fn select(chosen: &Chosen, filter: &str) -> Result<Vec<Case>> {
    let carry_less = |cases: Vec<Case>| -> Vec<Case> {
        cases.into_iter().map(|case| Case { is_carry_less: true, ..case }).collect()
    };
    let mut cases = [x25519::automatic(), kummer::automatic(), arithmetic::all(), key_files::all()]
        .into_iter()
        .chain([prime_fields::all(), carry_less(binary_fields::all()), carry_less(research::all())])
        .chain([conversions::all(), field_encodings::all(), modular::all()])
        .flatten()
        .chain(chosen.x25519.iter().copied().flat_map(x25519::on))
        .chain(chosen.kummer.iter().copied().flat_map(kummer::on))
        .filter(|case| chosen.includes(case.backend) && case.name.contains(filter))
        .collect::<Vec<_>>();
    cases.sort_by_key(|case| case.backend);
    ensure!(!cases.is_empty(), "no case matches");
    Ok(cases)
}

/// A "random" generator that gives out a secret, so that key generation is covered too.
struct Replay<'a>(&'a [u8]);

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(&self.0[..bytes.len()]);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
