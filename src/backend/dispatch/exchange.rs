//! The backends of X25519 and of the Kummer surface, in the order in which a CPU gets them.

#[cfg(any(aarch64_backends, all(x86_backends, feature = "asm", optimized)))]
use super::ByFamily;
use super::guard::guarded;
use super::{Listed, Supported};
#[cfg(aarch64_backends)]
use crate::backend::arch::aarch64;
#[cfg(feature = "cell")]
use crate::backend::arch::cell;
use crate::backend::arch::portable;
#[cfg(x86_backends)]
use crate::backend::arch::x86_64;
#[cfg(all(x86_backends, feature = "asm", optimized))]
use crate::backend::arch::x86_64::family;
use crate::backend::formulas::bits::Bits;
use crate::backend::formulas::{kummer, montgomery};
use crate::backend::kernel::entry::Entry;
use crate::backend::kernel::exchange::{Encoders, KummerKernels, Multiplication, X25519Kernels};

/// Lists backends best first. Without an optimiser every intrinsic is a call, which makes such
/// code the slowest by far. Apple's cores multiply 64-bit words faster than NEON can keep up with.
macro_rules! best_first {
    (intrinsics: [$($intrinsics:tt)*], others: [$($others:tt)*] $(,)?) => {
        if cfg!(optimized) {
            &[$($intrinsics)* $($others)*]
        } else {
            &[$($others)* $($intrinsics)*]
        }
    };
}

/// 32-bit targets get `portable64` only in tests, since some branch on its 128-bit carries. On
/// AArch64, 64-bit products come first only where the CPU cannot be a Cortex-A53 or A55.
impl Listed for X25519Kernels {
    const ENTRIES: &'static [&'static Entry<Self>] = best_first!(
        intrinsics: [
            #[cfg(x86_backends)]
            &x86_64::ifma::X25519,
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::ifma::X25519_52,
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::ifma::X25519_256,
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::x25519::AVX2_ADX,
            #[cfg(x86_backends)]
            &x86_64::x25519::AVX2,
        ],
        others: [
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::x25519::ADX,
            #[cfg(armv7_assembly)]
            &crate::backend::arch::armv7::X25519_NEON,
            #[cfg(all(aarch64_assembly, not(target_vendor = "apple")))]
            &aarch64::x25519::NEON,
            #[cfg(wide_multiplier)]
            &portable::X25519_64,
            #[cfg(all(aarch64_assembly, target_vendor = "apple"))]
            &aarch64::x25519::NEON,
            &portable::X25519_32,
            #[cfg(all(not(wide_multiplier), any(wide_words, feature = "internals")))]
            &portable::X25519_64,
            // Never the default: any process of the user can read an SPU's memory.
            #[cfg(feature = "cell")]
            &cell::X25519,
        ],
    );

    #[cfg(all(x86_backends, feature = "asm", optimized))]
    const BY_FAMILY: ByFamily<Self> = &[
        (family::ZEN_3_AND_4, &x86_64::ifma::X25519_256),
        (family::XEON, &x86_64::ifma::X25519_52),
    ];
    #[cfg(all(aarch64_backends, not(aarch64_assembly)))]
    const BY_FAMILY: ByFamily<Self> = &[(aarch64::cpu::DIT, &portable::X25519_64)];
}

impl Listed for KummerKernels {
    const ENTRIES: &'static [&'static Entry<Self>] = best_first!(
        intrinsics: [
            #[cfg(x86_backends)]
            &x86_64::ifma::KUMMER,
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::ifma::KUMMER_256,
            #[cfg(x86_backends)]
            &x86_64::kummer::AVX2,
            #[cfg(x86_backends)]
            &x86_64::kummer::AVX,
        ],
        others: [
            #[cfg(all(x86_backends, feature = "asm"))]
            &x86_64::kummer::ADX,
            #[cfg(armv7_assembly)]
            &crate::backend::arch::armv7::KUMMER_NEON,
            #[cfg(all(wide_multiplier, target_vendor = "apple"))]
            &portable::KUMMER_64,
            #[cfg(aarch64_assembly)]
            &aarch64::kummer::NEON,
            #[cfg(aarch64_assembly)]
            &aarch64::kummer::NEON_64,
            #[cfg(all(wide_multiplier, not(target_vendor = "apple")))]
            &portable::KUMMER_64,
            &portable::KUMMER_32,
            #[cfg(all(not(wide_multiplier), any(wide_words, feature = "internals")))]
            &portable::KUMMER_64,
        ],
    );

    #[cfg(all(x86_backends, feature = "asm", optimized))]
    const BY_FAMILY: ByFamily<Self> = &[(family::ZEN_3_AND_4, &x86_64::ifma::KUMMER_256)];
    #[cfg(all(aarch64_backends, not(target_vendor = "apple")))]
    const BY_FAMILY: ByFamily<Self> = &[
        #[cfg(aarch64_assembly)]
        (aarch64::cpu::DIT, &aarch64::kummer::NEON_64),
        (aarch64::cpu::DIT, &portable::KUMMER_64),
    ];
}

/// The vector kernels' frames are larger at every level but the highest.
const HAS_SMALL_FRAMES: bool = cfg!(any(fully_optimized, all(small_frames, not(x86_backends))));
/// The stack that one multiplication, or a batch, may dirty. Tests hold each kind of build to these.
const SINGLE_STACK: usize = if HAS_SMALL_FRAMES { 6 << 10 } else { BATCH_STACK };
const BATCH_STACK: usize = match (HAS_SMALL_FRAMES, cfg!(optimized)) {
    (true, _) => 22 << 10,
    (_, true) => 28 << 10,
    _ => 64 << 10,
};

/// Fills `out`, and leaves nothing else behind. Each list has one entry, or as many as `out`.
///
/// # Safety
/// The CPU must have what the kernels need.
unsafe fn encoded<Point, Projective: Copy + Default, Bytes>(
    (kernels, encode): (&Multiplication<Point, Projective>, &Encoders<Projective, Bytes>),
    scalars: &[[u8; 32]],
    points: &[Point],
    bits: Bits,
    out: &mut [Bytes],
) {
    // SAFETY: passed on to the caller.
    unsafe {
        match out.len() {
            0 => {}
            1 => guarded::<SINGLE_STACK, ()>(|| kernels.one(scalars, points, bits, encode, out)),
            _ => guarded::<BATCH_STACK, ()>(|| kernels.many(scalars, points, bits, encode, out)),
        }
    }
}

impl Supported<X25519Kernels> {
    /// Each list has one entry, or as many as `out`.
    #[inline]
    pub fn multiply(self, scalars: &[[u8; 32]], points: &[[u8; 32]], out: &mut [[u8; 32]]) {
        match self.0.kernels.coprocessor {
            Some(coprocessor) => {
                coprocessor.multiply(scalars, points, out, &|k, u, out| self.on_cpu(k, u, out));
            }
            None => self.on_cpu(scalars, points, out),
        }
    }

    #[inline]
    fn on_cpu(self, scalars: &[[u8; 32]], points: &[[u8; 32]], out: &mut [[u8; 32]]) {
        let kernels = &self.0.kernels;
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { encoded((&kernels.ladder, &kernels.encode), scalars, points, Bits::CLAMPED, out) }
    }

    #[cfg(feature = "precomputed-tables")]
    #[inline]
    pub fn multiply_base(self, scalars: &[[u8; 32]], out: &mut [[u8; 32]]) {
        if self.0.kernels.coprocessor.is_some() {
            return self.multiply(scalars, &[montgomery::BASE_POINT], out);
        }
        let kernels = &self.0.kernels;
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { encoded((&kernels.comb, &kernels.encode), scalars, &[()], Bits::CLAMPED, out) }
    }

    #[cfg(not(feature = "precomputed-tables"))]
    #[inline]
    pub fn multiply_base(self, scalars: &[[u8; 32]], out: &mut [[u8; 32]]) {
        self.multiply(scalars, &[montgomery::BASE_POINT], out);
    }

    /// Uses all 256 bits of the scalar.
    pub fn multiply_unclamped(self, scalar: &[u8; 32], u: [u8; 32]) -> montgomery::Projective {
        // SAFETY: `self` proves that the CPU has the features.
        guarded::<SINGLE_STACK, _>(|| unsafe {
            self.0.kernels.ladder.projective(scalar, u, Bits::ALL)
        })
    }
}

impl Supported<KummerKernels> {
    /// Each list has one entry, or as many as `out`.
    #[inline]
    pub fn multiply(self, scalars: &[[u8; 32]], points: &[[u8; 48]], out: &mut [[u8; 48]]) {
        let kernels = &self.0.kernels;
        // SAFETY: `self` proves that the CPU has the features.
        unsafe { encoded((&kernels.ladder, &kernels.encode), scalars, points, Bits::KUMMER, out) }
    }

    #[inline]
    pub fn multiply_base(self, scalars: &[[u8; 32]], out: &mut [[u8; 48]]) {
        #[cfg(feature = "precomputed-tables")]
        if let KummerKernels { comb: Some(comb), encode, .. } = &self.0.kernels {
            // SAFETY: `self` proves that the CPU has the features.
            return unsafe { encoded((comb, encode), scalars, &[()], Bits::KUMMER, out) };
        }
        self.multiply(scalars, &[kummer::BASE_POINT], out);
    }

    /// Uses all 256 bits of the scalar.
    pub fn multiply_unclamped(self, scalar: &[u8; 32], point: [u8; 48]) -> kummer::Projective {
        // SAFETY: `self` proves that the CPU has the features.
        guarded::<SINGLE_STACK, _>(|| unsafe {
            self.0.kernels.ladder.projective(scalar, point, Bits::ALL)
        })
    }
}
