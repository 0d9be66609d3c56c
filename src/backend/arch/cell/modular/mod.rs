//! The PPU's side of the kernel for large moduli. `asm/spu/modular.s` has its interface.

mod limbs;
pub mod plan;
mod script;

use core::slice::{from_mut, from_ref};

use super::images::modular as kernel;
use super::machine::DRIVER_STACK;
use super::{SPUS, Spus};
use crate::backend::arith::modular::{Job, Number, Operation};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::modular::{Coprocessor, ModularKernels, OnCpu};
use crate::backend::word::secret::scrubbed;

pub static MODULAR: Entry<ModularKernels> = entry("spu", &Spus::Native).needing(SPUS);

pub const fn entry(name: &'static str, spus: &'static Spus) -> Entry<ModularKernels> {
    ModularKernels { coprocessor: Some(spus), ..ModularKernels::PORTABLE }.named(name)
}

impl Coprocessor for Spus {
    fn run(&self, operation: Operation, jobs: &[Job], results: &mut [Number], on_cpu: OnCpu<'_>) {
        let machine = self.machine();
        machine.spread(jobs.iter().zip(results), |(job, result)| {
            let mut lease = machine.lease(&kernel::IMAGE);
            scrubbed::<DRIVER_STACK, ()>(|| {
                let is_done = machine.attempt(&mut lease.spu, &kernel::IMAGE, |spu, _| {
                    script::run(spu, operation, job, result)
                });
                if !is_done {
                    on_cpu(from_ref(job), from_mut(result));
                }
            });
        });
    }
}
