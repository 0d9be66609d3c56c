//! One product or power on one SPU.

use alloc::vec::Vec;

use zeroize::Zeroize;

use super::kernel::{self, INVERSE, MODULUS, OTHER, RADIX, TABLE, VALUE};
use super::limbs::{self, BLOCK_LIMBS, Limbs};
use super::plan::{self, Step};
use crate::backend::arch::cell::{Fault, Spu};
use crate::backend::arith::modular::linear::last_multiple_below;
use crate::backend::arith::modular::operations::{bits_from, public_bits};
use crate::backend::arith::modular::{Job, Number, Operation};

const WINDOW: u32 = kernel::ENTRIES.ilog2();
const STEP_BYTES: usize = 16;
const SCRIPT_BYTES: usize = STEP_BYTES * kernel::SCRIPT_STEPS as usize;

/// Steps that wait to be run. They hold the digits of a secret exponent.
struct Script<'a> {
    spu: &'a mut Spu,
    /// It never grows, which would leave copies.
    waiting: Vec<u8>,
    blocks: usize,
    free_plan: u32,
}

/// Wipes the SPU's copy of all that is secret. The result must start as zero.
pub fn run(
    spu: &mut Spu,
    operation: Operation,
    job: &Job,
    result: &mut Number,
) -> Result<(), Fault> {
    let (modulus, waiting) = (job.modulus, Vec::with_capacity(SCRIPT_BYTES));
    let mut script = Script { spu, waiting, blocks: modulus.blocks, free_plan: kernel::PLANS };
    script.write(MODULUS, modulus.value.as_flattened(), 0)?;
    script.write(INVERSE, &[modulus.negated_inverse], 0)?;
    let inversion = script.plan(&plan::inversion(modulus.blocks))?;
    let product = script.plan(&plan::product(OTHER, modulus.blocks))?;

    // The limbs' radix is 2^(8 b) R, and each factor makes up for half of that.
    let factor = match operation {
        Operation::Product => job.factor,
        Operation::Square => job.value,
        Operation::Power | Operation::PublicPower => &modulus.limb_radix,
    };
    script.write(VALUE, job.value.as_flattened(), 4 * modulus.blocks)?;
    script.write(OTHER, factor.as_flattened(), 4 * modulus.blocks)?;
    script.call(inversion, 1)?;
    script.call(product, 1)?;

    let is_power = matches!(operation, Operation::Power | Operation::PublicPower);
    if is_power {
        let square = script.plan(&plan::product(VALUE, modulus.blocks))?;
        script.write(TABLE, modulus.limb_radix.as_flattened(), 0)?;
        script.write(RADIX, modulus.radix.as_flattened(), 0)?;
        script.copy(VALUE, OTHER)?;
        match operation {
            Operation::Power => script.power(job.exponent, square, product)?,
            _ => script.public_power(job.exponent, square, product)?,
        }
        script.copy(RADIX, OTHER)?;
        script.call(product, 1)?;
    }
    script.run()?;

    let mut room: Limbs = [[0; _]; _];
    let limbs = &mut room[..BLOCK_LIMBS * modulus.blocks];
    script.spu.read(VALUE, limbs.as_flattened_mut())?;
    script.spu.wipe_below(if is_power { kernel::PLANS } else { kernel::SCRIPT })?;
    limbs::to_residue(limbs, modulus, result);
    Ok(())
}

impl Script<'_> {
    fn write(&mut self, number: u32, words: &[u64], shift: usize) -> Result<(), Fault> {
        let mut room: Limbs = [[0; _]; _];
        let limbs = &mut room[..BLOCK_LIMBS * self.blocks];
        limbs::from_words(words, shift, limbs);
        self.spu.write(number, limbs.as_flattened())
    }

    /// Stores steps for [`call`](Self::call), and returns their address.
    fn plan(&mut self, steps: &[Step]) -> Result<u32, Fault> {
        let (address, bytes) = (self.free_plan, plan::encode(steps));
        self.free_plan += bytes.len() as u32;
        assert!(self.free_plan <= kernel::IMAGE.variables().end, "the plans are too long");
        self.spu.write(address, &bytes).map(|()| address)
    }

    fn push(&mut self, step: Step) -> Result<(), Fault> {
        self.waiting.extend(step.encode(None).as_flattened());
        if self.waiting.len() + STEP_BYTES == SCRIPT_BYTES { self.run() } else { Ok(()) }
    }

    fn run(&mut self) -> Result<(), Fault> {
        self.waiting.extend(Step::Finish.encode(None).as_flattened());
        self.spu.write(kernel::SCRIPT, &self.waiting)?;
        self.waiting.clear();
        self.spu.call(kernel::RUN, &mut [])
    }

    fn call(&mut self, plan: u32, times: u32) -> Result<(), Fault> {
        self.push(Step::Call { plan, times })
    }

    fn copy(&mut self, from: u32, to: u32) -> Result<(), Fault> {
        self.push(Step::Copy { from, to, blocks: self.blocks })
    }

    /// Fixed windows, from the top. The base is in `value` and `other`, and 1 in the first entry.
    fn power(&mut self, exponent: &[u8], square: u32, product: u32) -> Result<(), Fault> {
        for entry in 1..kernel::ENTRIES {
            if entry > 1 {
                self.call(product, 1)?;
            }
            self.copy(VALUE, TABLE + entry * kernel::NUMBER_BYTES)?;
        }
        let blocks = self.blocks;
        let look_up = |position: usize| {
            let digit = bits_from(exponent, position) & (kernel::ENTRIES - 1);
            Step::LookUp { digit, blocks }
        };
        let mut position = last_multiple_below(8 * exponent.len(), WINDOW as usize);
        self.push(look_up(position))?;
        self.copy(OTHER, VALUE)?;
        while position > 0 {
            position -= WINDOW as usize;
            self.call(square, WINDOW)?;
            self.push(look_up(position))?;
            self.call(product, 1)?;
        }
        Ok(())
    }

    fn public_power(&mut self, exponent: &[u8], square: u32, product: u32) -> Result<(), Fault> {
        let Some(bits) = public_bits(exponent) else { return self.copy(TABLE, VALUE) };
        for bit in bits {
            self.call(square, 1)?;
            if bit {
                self.call(product, 1)?;
            }
        }
        Ok(())
    }
}

impl Drop for Script<'_> {
    fn drop(&mut self) {
        // `clear` only forgets.
        self.waiting.resize(SCRIPT_BYTES, 0);
        self.waiting.as_mut_slice().zeroize();
    }
}
