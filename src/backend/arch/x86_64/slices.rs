//! Products of slices in a prime field, with IFMA.

use super::avx512::Avx512;
use super::cpu::Avx512Ifma;
use crate::backend::arith::any_prime::{PrimeModulus, Residue, abreast};
use crate::backend::kernel::features::FeatureSet;
use crate::backend::lanes::PerLane;

/// Multiplies eight elements at a time. They must be in Montgomery's form.
#[inline(always)]
pub fn multiply<M: PrimeModulus<N>, const N: usize>(
    features: Avx512Ifma,
    values: &mut [PerLane<M>],
    factors: &[PerLane<M>],
    unwrap: impl Fn(&M) -> &Residue<M, N>,
    wrap: impl Fn(Residue<M, N>) -> M,
) {
    features.outlined(
        #[inline(always)]
        || {
            for (values, factors) in values.iter_mut().zip(factors) {
                let left = array!(lane < 8 => &unwrap(&values[lane]).0);
                let right = array!(lane < 8 => &unwrap(&factors[lane]).0);
                let products = abreast::products::<Avx512, N>(M::PRIME, left, right);
                *values = array!(lane < 8 => wrap(Residue::new(products[lane])));
            }
        },
    );
}
