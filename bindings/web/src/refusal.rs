//! Errors as the page takes them.

use std::fmt::Display;

use ferz::ReadError;
use serde_json::json;

pub fn plain(message: impl Display) -> String {
    json!({ "message": message.to_string() }).to_string()
}

/// With the line and the column.
pub fn placed(refusal: ReadError) -> String {
    json!({ "message": refusal.to_string(), "line": refusal.line(), "column": refusal.column() }).to_string()
}
