//! What the CPU has and the operating system saves.

use core::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};

use crate::backend::engine::Features;

pub const BMI2_ADX: Features = Features(1);
pub const AVX: Features = Features(2);
pub const AVX2: Features = Features(4);
pub const AVX512_IFMA: Features = Features(8);

const OSXSAVE: u32 = 1 << 27;

/// The registers that decide, apart from the machine, so that tests can describe any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub highest_leaf: u32,
    pub leaf_1_ecx: u32,
    pub leaf_7_ebx: u32,
    pub xcr0: u64,
}

impl Cpu {
    #[cold]
    #[allow(unused_unsafe, reason = "CPUID is a safe function only in newer Rust")]
    pub fn read() -> Self {
        // SAFETY: every x86-64 CPU has CPUID, which accepts any leaf; SGX builds leave this out.
        let (highest_leaf, leaf_1_ecx, leaf_7_ebx) =
            unsafe { (__cpuid(0).eax, __cpuid(1).ecx, __cpuid_count(7, 0).ebx) };
        // SAFETY: OSXSAVE says that XGETBV is enabled.
        let xcr0 = if leaf_1_ecx & OSXSAVE != 0 { unsafe { _xgetbv(0) } } else { 0 };
        Self { highest_leaf, leaf_1_ecx, leaf_7_ebx, xcr0 }
    }

    /// Each level includes all that the compiler takes its `target_feature` to imply.
    pub fn features(self) -> Features {
        // SSE3, SSSE3, SSE4.1, SSE4.2 and AVX.
        const UP_TO_AVX: u32 = 1 | 1 << 9 | 1 << 19 | 1 << 20 | 1 << 28;
        const FMA_F16C: u32 = 1 << 12 | 1 << 29;
        const YMM_STATE: u64 = 0b110;
        const ZMM_STATE: u64 = 0b1110_0110;

        let basic = |bits: u32| -> bool { self.leaf_1_ecx & bits == bits };
        // Beyond the highest leaf, CPUID returns another leaf's data.
        let extended =
            |bit: u32| -> bool { self.highest_leaf >= 7 && self.leaf_7_ebx >> bit & 1 == 1 };
        let saved = |state: u64| -> bool { basic(OSXSAVE) && self.xcr0 & state == state };

        let avx = basic(UP_TO_AVX) && saved(YMM_STATE);
        let avx2 = avx && extended(5);
        let ifma = avx2 && basic(FMA_F16C) && extended(16) && extended(21) && saved(ZMM_STATE);
        [(extended(8) && extended(19), BMI2_ADX), (avx, AVX), (avx2, AVX2), (ifma, AVX512_IFMA)]
            .into_iter()
            .filter(|(present, _)| *present)
            .fold(Features::NONE, |all, (_, feature)| all.with(feature))
    }
}
