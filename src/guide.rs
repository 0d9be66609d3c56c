//! Makes doctests of the examples in the README and the guide.

#[cfg(feature = "getrandom")]
#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("../docs/guide/backends.md")]
struct Backends;

#[cfg(feature = "ed25519-keys")]
#[doc = include_str!("../docs/guide/dalek.md")]
struct Dalek;

#[cfg(feature = "ff")]
#[doc = include_str!("../docs/guide/fields.md")]
struct Fields;

#[cfg(feature = "key-files")]
#[doc = include_str!("../docs/guide/key-files.md")]
struct KeyFiles;

#[cfg(feature = "getrandom")]
#[doc = include_str!("../docs/guide/kummer.md")]
struct Kummer;

#[cfg(feature = "modular")]
#[doc = include_str!("../docs/guide/modular.md")]
struct Modular;

#[cfg(feature = "polynomial-search")]
#[doc = include_str!("../docs/guide/polynomials.md")]
struct Polynomials;

#[cfg(all(feature = "research-schemes", feature = "getrandom"))]
#[doc = include_str!("../docs/guide/research.md")]
struct Research;

#[cfg(feature = "getrandom")]
#[doc = include_str!("../docs/guide/security.md")]
struct Security;
