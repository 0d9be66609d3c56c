//! surf127eps: a genus-2 Kummer surface modulo 2^127 - 735. **A research scheme.**
//!
//! Its group has 16 l points for a prime l of 251 bits, which gives about 125 bits of security
//! against generic attacks. A point (x : y : z : t) is sent as y/x, z/x and t/x, little-endian.
//!
//! The scheme is **not twist-secure**, and the twist's points satisfy the same equation. So a
//! [`PublicKey`] must be canonical, have no zero coordinate, lie on the surface, and have order l or
//! 2 l. The last test costs as much as an exchange.
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::research::surf127eps::{PublicKey, SecretKey};
//!
//! let (alice, bob) = (SecretKey::random(), SecretKey::random());
//! let received = PublicKey::try_from(PublicKey::from(&bob).to_bytes())?;
//! let shared = alice.diffie_hellman(&received)?;
//! assert_eq!(shared.as_bytes(), bob.diffie_hellman(&PublicKey::from(&alice))?.as_bytes());
//! # Ok::<(), lanecurve::research::Error>(())
//! ```

mod point;

use subtle::Choice;

use super::Error;
use super::keys::{encoded_product, key_exchange};
use crate::backend::arith::any_prime::integer::to_bytes;
use point::Point;

key_exchange! {
    secret_bytes: 32,
    point_bytes: 48,
    cleared_bits: 1,
    base_point: BASE_POINT,
    multiply: multiply,
    validate: validate_vartime,
    has_small_order: has_small_order,
}

/// (1 : 1 : 49 : 53867932920444881924681329411677323765), of order 2 l.
const BASE_POINT: [u8; 48] = to_bytes(&[1, 0, 49, 0, 0xa2c0_b8e4_c39d_81f5, 0x2886_9625_3753_009f]);

const TWICE_L: [u8; 32] = to_bytes(&[
    0x2f27_9dfc_2ef9_de4a,
    0x5ffb_df9f_c602_989a,
    0x0394_11f0_3dd1_82cd,
    0x0800_0000_0000_0000,
]);

fn multiply(scalar: &[u8; 32], point: &[u8; 48], out: &mut [u8; 48]) -> Result<(), Error> {
    let point = decode_vartime(point)?;
    encoded_product(point.multiple(scalar).encode(out))
}

fn decode_vartime(bytes: &[u8; 48]) -> Result<Point, Error> {
    let (point, canonical) = Point::decode(bytes);
    if !bool::from(canonical) {
        Err(Error::NonCanonical)
    } else if point.has_zero().into() {
        Err(Error::ZeroCoordinate)
    } else {
        Ok(point)
    }
}

fn validate_vartime(bytes: &[u8; 48]) -> Result<(), Error> {
    let point = decode_vartime(bytes)?;
    if !bool::from(point.is_on_surface()) {
        Err(Error::OffSurface)
    } else if point.has_small_order().into() {
        Err(Error::SmallOrder)
    } else if !bool::from(point.multiple(&TWICE_L).is_identity()) {
        Err(Error::OnTwist)
    } else {
        Ok(())
    }
}

fn has_small_order(result: &[u8; 48]) -> Choice {
    Point::decode(result).0.has_small_order()
}
