//! curve2251: an elliptic curve over GF(2^251). **A research scheme.**
//!
//! The curve has 4 l points and its twist 2 l', for primes near 2^249 and 2^250, which
//! gives about 124 bits of security against generic attacks. The base point is on the twist.
//!
//! Both groups are strong, and a [`SecretKey`] is a multiple of 8. So a [`PublicKey`] need only be
//! canonical, and neither 0 nor 1, which have orders 2 and 4.
//!
//! It interoperates with Gaudry and Thomé's program, and not with RELIC's scheme of the same name.
//!
#![cfg_attr(feature = "getrandom", doc = "```")]
#![cfg_attr(not(feature = "getrandom"), doc = "```ignore")]
//! use lanecurve::research::curve2251::{PublicKey, SecretKey};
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
use crate::backend::dispatch::carryless::Multiplier;
use crate::backend::dispatch::research::curve2251;
use crate::backend::word::secret::all_zero;

key_exchange! {
    secret_bytes: 32,
    point_bytes: 32,
    cleared_bits: 3,
    base_point: BASE_POINT,
    multiply: multiply,
    validate: validate_vartime,
    has_small_order: has_small_order,
}

/// w = 9, of order l'.
const BASE_POINT: [u8; 32] = {
    let mut bytes = [0; 32];
    bytes[0] = 9;
    bytes
};

fn multiply(scalar: &[u8; 32], point: &[u8; 32], out: &mut [u8; 32]) -> Result<(), Error> {
    check_encoding_vartime(point)?;
    encoded_product(curve2251::multiply(scalar, point, out, Multiplier::best()))
}

fn check_encoding_vartime(point: &[u8; 32]) -> Result<(), Error> {
    if point[31] >> (251 % 8) != 0 {
        Err(Error::NonCanonical)
    } else if *point == [0; 32] {
        Err(Error::ZeroCoordinate)
    } else {
        Ok(())
    }
}

fn validate_vartime(point: &[u8; 32]) -> Result<(), Error> {
    if has_small_order(point).into() {
        Err(Error::SmallOrder)
    } else {
        check_encoding_vartime(point)
    }
}

fn has_small_order(point: &[u8; 32]) -> Choice {
    all_zero(&[point[0] >> 1]) & all_zero(&point[1..])
}
