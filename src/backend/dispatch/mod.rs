//! Which backends this CPU can run, and the values that prove it.

#[cfg(avr_assembly)]
mod avr;
#[cfg(feature = "fields")]
pub mod binary;
#[cfg(feature = "fields")]
pub mod carryless;
pub mod detection;
#[cfg(not(avr_assembly))]
mod exchange;
pub mod guard;
#[cfg(feature = "modular")]
pub mod modular;
#[cfg(feature = "fields")]
mod prime;
#[cfg(feature = "research-schemes")]
pub mod research;
#[cfg(feature = "internals")]
pub mod visit;
#[cfg(feature = "ecc2k130")]
mod walk;

use super::kernel::entry::Entry;
use super::kernel::features::Features;

pub type ByFamily<K> = &'static [(Features, &'static Entry<K>)];

/// A kind of kernels, of which each backend has its own.
pub trait Listed: Sized + 'static {
    /// Every backend in this build, best first. The portable ones need nothing.
    const ENTRIES: &'static [&'static Entry<Self>];
    /// Families of CPU, each with the backend that it gets before the others, if it can run that.
    const BY_FAMILY: ByFamily<Self> = &[];
}

/// A backend, and the proof that this CPU can run it. No kernel is called but through one.
pub struct Supported<K: 'static>(&'static Entry<K>);

impl<K> Clone for Supported<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Supported<K> {}

fn usable_with<K: Listed>(features: Features) -> impl Iterator<Item = &'static Entry<K>> + Clone {
    let suits = |(family, entry): &&(Features, &Entry<K>)| {
        features.contains(*family) && entry.runs_with(features)
    };
    let first: Option<&Entry<K>> = K::BY_FAMILY.iter().find(suits).map(|(_, entry)| *entry);
    first.into_iter().chain(K::ENTRIES.iter().copied().filter(move |entry| {
        entry.runs_with(features) && first.is_none_or(|first| !core::ptr::eq(first, *entry))
    }))
}

impl<K: Listed> Supported<K> {
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        usable_with(Features::detected()).map(Self)
    }

    #[inline]
    pub fn best() -> Self {
        Self::available().next().expect("portable code needs no features")
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether the build has a backend of this name, usable or not.
    pub fn is_built(name: &str) -> bool {
        K::ENTRIES.iter().any(|entry| entry.name == name)
    }
}

#[cfg(feature = "internals")]
impl<K: Listed> Supported<K> {
    /// For an entry that is in no list. None if the CPU cannot run it.
    pub fn new(entry: &'static Entry<K>) -> Option<Self> {
        entry.runs_with(Features::detected()).then_some(Self(entry))
    }

    /// Every backend in this build, usable or not.
    pub fn built() -> impl Iterator<Item = &'static str> {
        K::ENTRIES.iter().map(|entry| entry.name)
    }

    /// The backends that a CPU with these features would get, best first.
    pub fn names_with(features: Features) -> impl Iterator<Item = &'static str> {
        usable_with::<K>(features).map(|entry| entry.name)
    }

    /// Skips detection.
    ///
    /// # Safety
    /// The CPU must really have the backend's features.
    pub unsafe fn forced(name: &str) -> Option<Self> {
        K::ENTRIES.iter().copied().find(|entry| entry.name == name).map(Self)
    }
}
