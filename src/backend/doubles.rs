//! A Kummer point in double precision, as in sections 3 and 4 of "Kummer strikes back".
//!
//! Each lane holds one coordinate as six signed limbs in radix 2^(127/6), and each limb includes
//! its weight. Every operation is exact, so the rounding mode does not matter, no exception flag
//! is raised, and all values are zero or between 2^-127 and 2^270.
//!
//! A point is stored as (x, y, -z, t). The first Hadamard transform leaves (x, t, -z, y), and the
//! second restores the order. Products lose the sign, which the constants put back.

use super::formulas::kummer::{C, Coordinates, K, Projective};
use super::lanes::{FloatLanes, PerLane, Select};
use super::p127::{P, Stage, negate};
use super::portable::Mask;

pub const POSITIONS: [i32; 7] = [0, 22, 43, 64, 85, 106, 127];

pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[derive(Clone, Copy)]
pub struct Doubles<L>(pub [L; 6]);

/// Limbs, and the same divided by 2^127, for the products that wrap round.
pub struct Wrapping<L> {
    pub plain: [L; 6],
    pub wrapped: [L; 6],
}

const EVEN_LIMBS: u8 = 0b01_0101;
const ODD_LIMBS: u8 = 0b10_1010;
const ALL_LIMBS: u8 = EVEN_LIMBS | ODD_LIMBS;

impl<L: FloatLanes> Doubles<L> {
    #[inline(always)]
    pub fn prepared(&self) -> Wrapping<L> {
        let wrapped = array!(i < 6 => self.0[i].mul(L::splat(const { power_of_two(-127) })));
        Wrapping { plain: self.0, wrapped }
    }

    /// Carries out of the given limbs, all at once.
    #[cfg_attr(optimized, inline(always))]
    pub fn carried(mut self, limbs: u8) -> Self {
        let mut carries = self.0;
        unroll!(i < 6 => {
            if limbs >> i & 1 == 1 {
                (self.0[i], carries[i]) = self.0[i].carry(POSITIONS[i + 1]);
            }
        });
        unroll!(i < 6 => {
            if limbs >> i & 1 == 1 {
                let weight = L::splat(power_of_two(POSITIONS[(i + 1) % 6]));
                self.0[(i + 1) % 6] = carries[i].mul_add(weight, self.0[(i + 1) % 6]);
            }
        });
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn product(&self, other: &Wrapping<L>) -> Self {
        Self(array!(k < 6 => {
            let terms = array!(i < 6 => {
                let right = if i <= k { &other.plain } else { &other.wrapped };
                self.0[i].mul(right[(k + 6 - i) % 6])
            });
            // Summed as a tree, since the ladder is bound by latency.
            terms[0].add(terms[1]).add(terms[2].add(terms[3])).add(terms[4].add(terms[5]))
        }))
    }

    /// Leaves the even limbs uncarried: the transform that follows joins each to the next.
    #[inline(always)]
    fn scale(&self, [a, b, c, d]: [i32; 4]) -> Self {
        let constants = L::constants([a, b, -c, d]);
        Self(array!(i < 6 => self.0[i].mul(constants))).carried(ODD_LIMBS)
    }
}

impl<L: FloatLanes> Coordinates for Doubles<L> {
    const POINTS: usize = 1;
    type Word = u64;
    type Ratios = Wrapping<L>;

    #[cfg_attr(optimized, inline(always))]
    fn load(points: &PerLane<Projective>) -> Self {
        let [x, y, z, t] = points[0];
        let values = [x, y, negate(z), t];
        let limbs = array!(i < 6 => {
            let mask = (1 << (POSITIONS[i + 1] - POSITIONS[i])) - 1;
            let limb = L::load(array!(lane < 4 => (values[lane] >> POSITIONS[i]) as i32 & mask));
            limb.mul(L::splat(power_of_two(POSITIONS[i])))
        });
        Self(limbs).carried(ALL_LIMBS)
    }

    #[inline(always)]
    fn load_ratios(ratios: &PerLane<Projective>) -> Wrapping<L> {
        Self::load(ratios).prepared()
    }

    #[cfg_attr(optimized, inline(always))]
    fn store(&self) -> PerLane<Projective> {
        let limbs = self.carried(ALL_LIMBS).0;
        // Limbs are signed, but their total is smaller than p.
        let mut values = [P; 4];
        unroll!(i < 6 => {
            let limb = limbs[i].mul(L::splat(power_of_two(-POSITIONS[i]))).store();
            unroll!(lane < 4 => {
                values[lane] = values[lane].wrapping_add((limb[lane] as u128) << POSITIONS[i]);
            });
        });
        let [x, y, z, t] = values;
        [[x, y, negate(z), t]; _]
    }

    /// Runs on three limbs of twice the width, and splits them again.
    #[cfg_attr(optimized, inline(always))]
    fn hadamard(&self, _: Stage) -> Self {
        let mut limbs = self.0;
        unroll!(pair < 3 => {
            let wide = self.0[2 * pair].add(self.0[2 * pair + 1]);
            let half = wide.sub_add(wide.swap_neighbours());
            let whole = half.swap_neighbours().sub_add(half.swap_halves());
            let position = POSITIONS[2 * pair + 1];
            let (low, carry) = whole.carry(position);
            limbs[2 * pair] = low;
            limbs[2 * pair + 1] = carry.mul(L::splat(power_of_two(position)));
        });
        Self(limbs)
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        self.product(&other.prepared()).carried(ALL_LIMBS)
    }

    #[cfg_attr(optimized, inline(always))]
    fn square(&self) -> Self {
        let (limbs, wrapped) = (self.0, self.prepared().wrapped);
        let mut columns = limbs;
        unroll!(i < 6 => {
            unroll!(j < 6 => {
                if i <= j {
                    let left = if i < j { limbs[i].add(limbs[i]) } else { limbs[i] };
                    let right = if i + j < 6 { limbs[j] } else { wrapped[j] };
                    let column = &mut columns[(i + j) % 6];
                    *column = if i == 0 { left.mul(right) } else { left.mul_add(right, *column) };
                }
            });
        });
        Self(columns).carried(ALL_LIMBS)
    }

    #[inline(always)]
    fn scale_by_k(&self) -> Self {
        self.scale([K[0], K[3], K[2], K[1]])
    }

    #[inline(always)]
    fn scale_by_c(&self) -> Self {
        self.scale(C)
    }

    #[inline(always)]
    fn mul_ratios(&self, ratios: &Wrapping<L>) -> Self {
        self.product(ratios).carried(EVEN_LIMBS).carried(ODD_LIMBS)
    }
}

impl<L: FloatLanes> Select<Mask> for Doubles<L> {
    #[inline(always)]
    fn select(mask: Mask, if_clear: &Self, if_set: &Self) -> Self {
        Self(Select::select(mask, &if_clear.0, &if_set.0))
    }
}
