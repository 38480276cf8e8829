//! Puts the explorer's page together.

/// The page around `data`, which is JSON with no `<` in it.
pub(super) fn assemble(data: &str) -> String {
    ["<!doctype html><script id=\"data\" type=\"application/json\">", data, "</script>"].concat()
}
