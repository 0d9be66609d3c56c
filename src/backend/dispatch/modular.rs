//! The backends for moduli that are known only at run time, and the calls to them.

use super::guard::{KEY_STACK, guarded};
use super::{Listed, Supported};
#[cfg(feature = "cell")]
use crate::backend::arch::cell;
#[cfg(x86_backends)]
use crate::backend::arch::x86_64;
use crate::backend::arith::modular::many_powers_vartime::{Factors, Power};
use crate::backend::arith::modular::operations::MAX_SCRATCH;
use crate::backend::arith::modular::weighted_sum::Weighted;
use crate::backend::arith::modular::{BLOCK_BYTES, Block, Job, Number, Odd, Operation};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::modular::ModularKernels;

/// The stack that a kernel uses beside its scratch.
pub const FRAMES: usize = if cfg!(small_frames) { 8 << 10 } else { 48 << 10 };

/// The most pieces that a product leaves to its caller's guard.
pub const BARE_SCRATCH: usize = 128;

static PORTABLE: Entry<ModularKernels> = ModularKernels::PORTABLE.named("portable");

impl Listed for ModularKernels {
    const ENTRIES: &'static [&'static Entry<Self>] = &[
        #[cfg(x86_backends)]
        &x86_64::modular::IFMA,
        #[cfg(all(x86_backends, feature = "asm"))]
        &x86_64::modular::ADX,
        &PORTABLE,
        // Other processes can read an SPU, so it runs only if it is named.
        #[cfg(feature = "cell")]
        &cell::modular::MODULAR,
    ];
}

impl Supported<ModularKernels> {
    /// Runs as many of the first jobs as go together, and returns how many. It wipes the stack
    /// after a power, and after products that take more than [`BARE_SCRATCH`].
    pub fn run(self, operation: Operation, jobs: &[Job], results: &mut [Number]) -> usize {
        let blocks = jobs[0].modulus.blocks;
        let jobs = &jobs[..jobs.iter().take_while(|job| job.modulus.blocks == blocks).count()];
        let Some(coprocessor) = self.0.kernels.coprocessor else {
            return self.run_on_cpu(operation, jobs, results);
        };
        let on_cpu =
            |job: &[Job], result: &mut [Number]| _ = self.run_on_cpu(operation, job, result);
        guarded::<KEY_STACK, ()>(|| coprocessor.run(operation, jobs, results, &on_cpu));
        jobs.len()
    }

    fn run_on_cpu(self, operation: Operation, jobs: &[Job], results: &mut [Number]) -> usize {
        let (blocks, waiting) = (jobs[0].modulus.blocks, jobs.len());
        let mut offers =
            self.0.kernels.rings.iter().map(|kernel| (kernel, (kernel.takes)(blocks, waiting)));
        let (kernel, count) = offers.find(|(_, count)| *count > 0).expect("the last takes any job");
        let (jobs, results) = (&jobs[..count], &mut results[..count]);

        // SAFETY: `self` proves that the CPU has what each of its kernels needs.
        let mut work = || unsafe { (kernel.run.function)(operation, jobs, results) };
        let pieces = (kernel.scratch)(operation, jobs);
        macro_rules! guarded_up_to {
            ($($pieces:expr),*) => {
                match pieces {
                    $(_ if pieces <= $pieces => guarded::<{ $pieces * BLOCK_BYTES + FRAMES }, ()>(work),)*
                    _ => unreachable!("no kernel has more scratch"),
                }
            };
        }
        match operation {
            Operation::Product | Operation::Square if pieces <= BARE_SCRATCH => work(),
            _ => guarded_up_to!(64, 128, 256, 512, 1024, 2048, MAX_SCRATCH),
        }
        count
    }

    pub fn add_weighted(self, sums: &mut [Block], terms: &[Weighted]) {
        // SAFETY: `self` proves that the CPU has what each of its kernels needs.
        unsafe { (self.0.kernels.combinations.sum.function)(sums, terms) }
    }

    pub fn product_of_powers_vartime(self, modulus: &Odd, terms: &mut [Power]) -> Factors {
        // SAFETY: likewise.
        unsafe { (self.0.kernels.combinations.product.function)(modulus, terms) }
    }
}
