//! Tasks that share a resource.
