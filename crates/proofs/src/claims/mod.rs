//! What is proved: for each operation, its inputs' bounds, its result and that result's bounds.

mod any_prime;
mod inversion;
mod number;
mod p127;
mod p25519;
mod rows;
mod steps;
mod surf127eps;
mod sweeps;
mod words;

use std::path::Path;

use anyhow::Result;

use crate::machine::{Machine, Program};

type Proof = Box<dyn Fn(&mut Machine) -> Result<()>>;

/// Each with its name.
#[derive(Default)]
pub struct Claims(pub Vec<(String, Proof)>);

impl Claims {
    fn add(
        &mut self,
        name: impl Into<String>,
        proof: impl Fn(&mut Machine) -> Result<()> + 'static,
    ) {
        self.0.push((name.into(), Box::new(proof)));
    }

    /// Adds a claim about the function of that name, which `proof` is given.
    fn about(
        &mut self,
        function: String,
        proof: impl Fn(&mut Machine, &str) -> Result<()> + 'static,
    ) {
        self.add(function.clone(), move |machine| proof(machine, &function));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    X86_64,
    Aarch64,
    Armv7,
}

pub fn all(target: Target, program: &Program, scratch: &Path) -> Result<Claims> {
    let mut claims = Claims::default();
    p25519::add(&mut claims, program)?;
    p127::add(&mut claims, program)?;
    words::add(&mut claims);
    any_prime::add(&mut claims, program, target)?;
    inversion::add(&mut claims, program, target)?;
    match target {
        Target::X86_64 => {
            steps::add_packed(&mut claims);
            // Given the operations on words, these are the same code on the other targets.
            rows::add(&mut claims, program)?;
            sweeps::add(&mut claims, program)?;
            surf127eps::add(&mut claims, program)?;
        }
        Target::Aarch64 => {
            steps::add_packed(&mut claims);
            p127::add_aarch64(&mut claims, scratch)?;
        }
        Target::Armv7 => steps::add_armv7(&mut claims, scratch)?,
    }
    Ok(claims)
}

/// [`Program::instances`], of which there must be some: a renamed function must not go unproved.
fn instances(program: &Program, prefix: &str, suffix: &str) -> Result<Vec<String>> {
    let found = program.instances(prefix, suffix);
    anyhow::ensure!(!found.is_empty(), "the IR has no {prefix}…{suffix}");
    Ok(found)
}
