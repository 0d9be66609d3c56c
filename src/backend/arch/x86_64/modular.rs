//! The x86-64 backends for moduli that are known only at run time.

use super::avx512::Avx512;
use super::cpu;
use crate::backend::arith::modular::abreast::Abreast;
use crate::backend::arith::modular::sliced::Sliced;
#[cfg(feature = "asm")]
use crate::backend::arith::modular::sweeps::Sweeps;
use crate::backend::kernel::combinations::Combinations;
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::modular::{Kernel, ModularKernels};

pub static IFMA: Entry<ModularKernels> = ModularKernels::new(
    &[
        Kernel::of::<Abreast<Avx512, cpu::Avx512Ifma>>(),
        Kernel::of::<Sliced<Avx512, cpu::Avx512Ifma>>(),
    ],
    Combinations::in_limbs::<Avx512, cpu::Avx512Ifma>(),
)
.named("avx512ifma");

#[cfg(feature = "asm")]
pub static ADX: Entry<ModularKernels> = ModularKernels::new(
    &[Kernel::of::<Sweeps<cpu::Adx>>()],
    Combinations::in_words::<Sweeps<cpu::Adx>>(),
)
.named("adx");
