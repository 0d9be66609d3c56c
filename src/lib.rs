//! X25519 and Kummer-surface Diffie-Hellman.
