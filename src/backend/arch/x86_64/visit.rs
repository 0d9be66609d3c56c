//! Reveals the x86-64 lane types to a visitor, each only if the CPU has its features.

use super::kummer::Avx2Field127;
use super::x25519::Avx2Field25519;
use super::{avx, avx512, cpu};
use crate::backend::formulas::kummer::doubles::Doubles;
use crate::backend::formulas::kummer::layouts::Across;
use crate::backend::kernel::features::{FeatureSet, Features};
use crate::backend::kernel::visit::{self, Visitor, With};

/// # Safety
/// The CPU must have these features.
pub unsafe fn backends(visitor: &mut impl Visitor, features: Features) {
    if features.contains(cpu::Avx512Ifma::NEEDS) {
        visit::ifma::<avx512::Avx512, With<cpu::Avx512Ifma>>(visitor, "avx512ifma");
    }
    if features.contains(cpu::Avx2::NEEDS) {
        visit::fields::<Avx2Field25519, Avx2Field127, With<cpu::Avx2>>(visitor, "avx2");
        visitor.kummer_layout::<Across<Avx2Field127>, With<cpu::Avx2>>("avx2-single");
        visitor.four_lanes::<Avx2Field25519, With<cpu::Avx2>>("avx2-single");
    }
    if features.contains(cpu::Avx::NEEDS) {
        visitor.kummer_layout::<Doubles<avx::Avx>, With<cpu::Avx>>("avx");
    }
    #[cfg(feature = "asm")]
    if features.contains(cpu::Adx::NEEDS) {
        visit::fields::<
            crate::backend::arch::x86_64::adx::Adx25519,
            crate::backend::arch::x86_64::adx::Adx127,
            With<cpu::Adx>,
        >(visitor, "adx");
    }
}
