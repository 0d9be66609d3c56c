//! The kernels for moduli that are known only at run time.

use super::combinations::Combinations;
use super::entry::{Compiled, Entry};
use super::features::{Baseline, FeatureSet};
use crate::backend::arith::any_prime::words::{Plain, Row, Rows};
use crate::backend::arith::modular::operations::{self, MAX_SCRATCH};
use crate::backend::arith::modular::sweeps::{BlockRows, Sweeps};
use crate::backend::arith::modular::{Compiler, Job, Number, Operation, Ring};

type Run = unsafe fn(Operation, &[Job], &mut [Number]);

/// One ring's operations.
pub struct Kernel {
    pub(crate) run: Compiled<Run>,
    pub(crate) takes: fn(usize, usize) -> usize,
    /// In pieces of 64 bytes. `run` takes the next power of two from the stack, and at least 64.
    pub(crate) scratch: fn(Operation, &[Job]) -> usize,
}

impl Kernel {
    pub const fn of<R: Ring<On: FeatureSet>>() -> Self {
        let run: Compiled<Run> = Compiled { needs: R::On::NEEDS, function: run::<R> };
        Self { run, takes: R::takes, scratch: operations::scratch::<R> }
    }
}

/// # Safety
/// The CPU must have the ring's features.
unsafe fn run<R: Ring<On: FeatureSet>>(operation: Operation, jobs: &[Job], results: &mut [Number]) {
    #[inline(never)]
    fn on_stack<R: Ring, const PIECES: usize>(work: &mut dyn FnMut(&mut [R::Piece])) {
        work(&mut [const { R::ZERO }; PIECES]);
    }

    // SAFETY: passed on to the caller.
    let on = unsafe { R::On::assumed() };
    let frame = match operations::scratch::<R>(operation, jobs) {
        ..=64 => on_stack::<R, 64>,
        65..=128 => on_stack::<R, 128>,
        129..=256 => on_stack::<R, 256>,
        257..=512 => on_stack::<R, 512>,
        513..=1024 => on_stack::<R, 1024>,
        1025..=2048 => on_stack::<R, 2048>,
        _ => on_stack::<R, MAX_SCRATCH>,
    };
    frame(&mut |scratch| operations::run::<R>(on, operation, jobs, results, scratch));
}

/// Runs one job.
pub type OnCpu<'a> = &'a (dyn Fn(&[Job], &mut [Number]) + Sync);

/// Another processor, which takes products and powers.
pub trait Coprocessor: Sync {
    /// Runs all the jobs, and leaves to `on_cpu` those that it fails to finish.
    fn run(&self, operation: Operation, jobs: &[Job], results: &mut [Number], on_cpu: OnCpu<'_>);
}

pub struct ModularKernels {
    /// Jobs go to the first that takes any. The last always does.
    pub(crate) rings: &'static [Kernel],
    pub(crate) combinations: Combinations,
    pub(crate) coprocessor: Option<&'static dyn Coprocessor>,
}

impl ModularKernels {
    pub const PORTABLE: Self = Self::new(
        &[Kernel::of::<Sweeps<Baseline>>()],
        Combinations::in_words::<Sweeps<Baseline>>(),
    );

    pub const fn new(rings: &'static [Kernel], combinations: Combinations) -> Self {
        Self { rings, combinations, coprocessor: None }
    }

    pub const fn named(self, name: &'static str) -> Entry<Self> {
        let Combinations { sum, product } = &self.combinations;
        let (mut needs, mut index) = (sum.needs.with(product.needs), 0);
        while index < self.rings.len() {
            (needs, index) = (needs.with(self.rings[index].run.needs), index + 1);
        }
        Entry { name, needs, kernels: self }
    }
}

impl<S: FeatureSet> Compiler for S {
    #[inline(always)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.outlined(work)
    }
}

impl Rows for Baseline {
    #[inline(always)]
    fn row<const N: usize>(self, sum: &[u64; N], words: &[u64; N], factor: u64) -> Row<N> {
        Plain.row(sum, words, factor)
    }
}

impl BlockRows for Baseline {}
