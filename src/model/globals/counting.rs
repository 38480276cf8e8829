//! How often values occur.
