//! Constraints given by a list of tuples or by an automaton.
