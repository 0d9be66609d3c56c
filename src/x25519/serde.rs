//! Serialises keys as x25519-dalek does: 32 bytes as a tuple, inside newtypes of the same names.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use super::PublicKey;

struct NewtypeVisitor<Inner>(&'static str, PhantomData<Inner>);

impl<'de, Inner: Deserialize<'de>> Visitor<'de> for NewtypeVisitor<Inner> {
    type Value = Inner;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} of 32 bytes", self.0)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Inner, D::Error> {
        Inner::deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Inner, A::Error> {
        fields.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))
    }
}

macro_rules! newtype {
    ($type:ty, $name:literal, $inner:ty, |$value:ident| $unwrap:expr, $wrap:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                serializer.serialize_newtype_struct($name, $unwrap)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let visitor: NewtypeVisitor<$inner> = NewtypeVisitor($name, PhantomData);
                deserializer.deserialize_newtype_struct($name, visitor).map($wrap)
            }
        }
    };
}

struct Point([u8; 32]);

newtype!(Point, "MontgomeryPoint", [u8; 32], |point| &point.0, Point);
newtype!(PublicKey, "PublicKey", Point, |key| &Point(key.to_bytes()), |point| point.0.into());
#[cfg(feature = "static_secrets")]
newtype!(super::StaticSecret, "StaticSecret", [u8; 32], |secret| secret.as_bytes(), Self::from);
