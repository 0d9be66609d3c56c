//! The library's tests, in one executable so that the backends are linked once.

mod known_answers;
mod support;
