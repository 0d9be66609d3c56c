//! Moduli and residues that favour the edges.

use lanecurve::internals::ifma_model;
use lanecurve::modular::{Backend, Modulus, Residue};
use num_bigint::BigUint;
use proptest::prelude::*;

pub fn backends() -> impl Iterator<Item = Backend> {
    Backend::available().chain([ifma_model::modular()])
}

pub fn power_of_two(bits: usize) -> BigUint {
    BigUint::from(1_u8) << bits
}

pub fn integer(residue: &Residue) -> BigUint {
    let mut bytes = vec![0xaa; residue.modulus().byte_len()];
    residue.write_be_bytes(&mut bytes).unwrap();
    BigUint::from_bytes_be(&bytes)
}

pub fn residue<'m>(modulus: &'m Modulus, value: &BigUint) -> Residue<'m> {
    modulus.residue(&value.to_bytes_be()).unwrap()
}

/// Picks a number of any length.
#[derive(Clone, Debug)]
pub struct Pick {
    kind: u8,
    seed: u64,
}

pub fn pick() -> impl Strategy<Value = Pick> {
    (0..8_u8, 1..u64::MAX).prop_map(|(kind, seed)| Pick { kind, seed })
}

impl Pick {
    /// Below 2^`bits`: random, at either end, or made of runs that carries must cross.
    pub fn bits(&self, bits: usize) -> BigUint {
        let mut state = self.seed;
        let mut word = || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            state
        };
        let (limit, small) = (power_of_two(bits), BigUint::from(word() % 3));
        let number = match self.kind {
            0 => small,
            1 => &limit * 4_u8 - 1_u8 - small,
            2..5 => (0..self.kind).fold(&limit * 8_u8, |sum, turn| {
                let run = power_of_two(word() as usize % (bits + 1));
                if turn % 2 == 0 { sum + run } else { sum - run }
            }),
            _ => BigUint::new((0..bits.div_ceil(32)).map(|_| word() as u32).collect()),
        };
        number % limit
    }

    pub fn modulus(&self, bits: usize) -> BigUint {
        self.bits(bits) | power_of_two(bits - 1) | BigUint::from(1_u8)
    }

    /// Half of the time, it is Montgomery's form of the value that has the pattern.
    pub fn below(&self, modulus: &BigUint) -> BigUint {
        let bits = modulus.bits() as usize;
        let value = if self.kind == 1 { modulus - 1_u8 } else { self.bits(bits) % modulus };
        let half: BigUint = (modulus + 1_u8) >> 1;
        match self.seed % 2 {
            0 => value,
            _ => value * half.modpow(&bits.next_multiple_of(512).into(), modulus) % modulus,
        }
    }
}

/// The longest modulus of each number of blocks, and some that barely need theirs.
pub fn lengths() -> impl Iterator<Item = usize> {
    (1..=16).map(|blocks| 512 * blocks).chain([2, 9, 64, 65, 513, 1031, 2047, 4097])
}
