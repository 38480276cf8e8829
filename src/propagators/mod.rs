//! One filtering algorithm per file. Each opens with its rule, its strength and its cost.

pub(crate) mod all_different;
pub(crate) mod arithmetic;
pub(crate) mod cardinality;
pub(crate) mod circuit;
pub(crate) mod clause;
pub(crate) mod compare;
pub(crate) mod components;
pub(crate) mod count;
pub(crate) mod cumulative;
pub(crate) mod disjunctive;
pub(crate) mod element;
pub(crate) mod extremum;
pub(crate) mod increasing;
pub(crate) mod inverse;
pub(crate) mod lex;
pub(crate) mod linear;
pub(crate) mod member;
pub(crate) mod predicate;
pub(crate) mod regular;
pub(crate) mod reified;
pub(crate) mod sorted;
pub(crate) mod sparing;
pub(crate) mod table;
pub(crate) mod value_flags;
mod windows;
