//! The kernels that combine many large integers: a weighted sum, and a product of powers.

use super::entry::{Compiled, compiled};
use super::features::{Baseline, FeatureSet};
use crate::backend::arith::modular::many_powers_vartime::{Factors, Power, product_vartime};
use crate::backend::arith::modular::weighted_sum::{self, Weighted};
use crate::backend::arith::modular::{Block, Odd, Ring};

type Sum = unsafe fn(&mut [Block], &[Weighted]);
type Product = unsafe fn(&Odd, &mut [Power]) -> Factors;

pub struct Combinations {
    pub(crate) sum: Compiled<Sum>,
    pub(crate) product: Compiled<Product>,
}

impl Combinations {
    pub const fn in_words<R: Ring<On: FeatureSet>>() -> Self {
        let sum: Compiled<Sum> = compiled!(Baseline, weighted_sum::add_in_words, sums, terms);
        Self { sum, product: Compiled { needs: R::On::NEEDS, function: powers_vartime::<R> } }
    }

    #[cfg(any(x86_backends, feature = "internals"))]
    #[allow(unused_imports, reason = "the bound makes the macro's import needless")]
    pub const fn in_limbs<L: crate::backend::lanes::IfmaLanes, On: FeatureSet>() -> Self {
        let sum: Compiled<Sum> = compiled!(On, weighted_sum::limbs::add::<L>, sums, terms);
        Self { sum, ..Self::in_words::<crate::backend::arith::modular::abreast::Abreast<L, On>>() }
    }
}

/// # Safety
/// The CPU must have the ring's features.
unsafe fn powers_vartime<R: Ring<On: FeatureSet>>(modulus: &Odd, terms: &mut [Power]) -> Factors {
    // SAFETY: passed on to the caller.
    product_vartime::<R>(unsafe { R::On::assumed() }, modulus, terms)
}
