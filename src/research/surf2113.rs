//! surf2113: a genus-2 Kummer surface over GF(2^113). **A research scheme.**
//!
//! Its group and its twist each have 4 l points for a prime l near 2^224, which gives about 112 bits
//! of security against generic attacks. A point (x : y : z : t) is sent as y/x, z/x and t/x,
//! little-endian.
//!
//! A [`PublicKey`] must be canonical, have no zero coordinate, and lie on the surface. That leaves
//! points of order l and 2 l in either group, which reveal nothing of an even [`SecretKey`].
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::research::surf2113::{PublicKey, SecretKey};
//!
//! let (alice, bob) = (SecretKey::random(), SecretKey::random());
//! let received = PublicKey::try_from(PublicKey::from(&bob).to_bytes())?;
//! let shared = alice.diffie_hellman(&received)?;
//! assert_eq!(shared.as_bytes(), bob.diffie_hellman(&PublicKey::from(&alice))?.as_bytes());
//! # Ok::<(), lanecurve::research::Error>(())
//! ```

use subtle::Choice;

use super::Error;
use super::keys::{encoded_product, key_exchange};
use crate::backend::arith::any_prime::integer::to_bytes;
use crate::backend::dispatch::carryless::Multiplier;
use crate::backend::dispatch::research::surf2113;
use crate::backend::word::secret::all_zero;

key_exchange! {
    secret_bytes: 28,
    point_bytes: 48,
    cleared_bits: 1,
    base_point: BASE_POINT,
    multiply: multiply,
    validate: validate_vartime,
    has_small_order: has_small_order,
}

/// Of order 2 l.
const BASE_POINT: [u8; 48] = to_bytes(&[1, 0, 4, 0, 0x4cf7_b19e_e066_578d, 0x2ccd_2cdc_1281]);

fn multiply(scalar: &[u8; 28], point: &[u8; 48], out: &mut [u8; 48]) -> Result<(), Error> {
    check_encoding_vartime(point)?;
    encoded_product(surf2113::multiply(scalar, point, out, Multiplier::best()))
}

fn check_encoding_vartime(point: &[u8; 48]) -> Result<(), Error> {
    let ratios = || point.as_chunks().0.iter().map(|ratio| u128::from_le_bytes(*ratio));
    if ratios().any(|ratio| ratio >> 113 != 0) {
        Err(Error::NonCanonical)
    } else if ratios().any(|ratio| ratio == 0) {
        Err(Error::ZeroCoordinate)
    } else {
        Ok(())
    }
}

fn validate_vartime(point: &[u8; 48]) -> Result<(), Error> {
    check_encoding_vartime(point)?;
    match surf2113::is_on_surface(point, Multiplier::best()).into() {
        true => Ok(()),
        false => Err(Error::OffSurface),
    }
}

/// The points of order 1 and 2 have three zero coordinates. Only (1 : 0 : 0 : 0) has an encoding.
fn has_small_order(point: &[u8; 48]) -> Choice {
    all_zero(point)
}
