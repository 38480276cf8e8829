//! `models/` builds here, outside the crate, so it uses nothing that a user cannot.

#[allow(dead_code, unused_imports)]
#[path = "../models/mod.rs"]
mod models;

#[test]
fn the_bundled_models_need_only_the_public_api() {
    assert_eq!(models::queens::solve_n_queens(6).len(), 4);
}
