//! Ferz is a generic constraint satisfaction engine.
