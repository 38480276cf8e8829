//! Errors as the page takes them.

use std::fmt::Display;

use ferz::ReadError;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

/// The type `Fault` in `page/engine.js`.
#[derive(Clone)]
pub struct Refusal(Value);

impl<E: Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(json!({ "message": error.to_string() }))
    }
}

impl Refusal {
    /// With the line and the column.
    pub fn placed(error: ReadError) -> Self {
        Self(json!({ "message": error.to_string(), "line": error.line(), "column": error.column() }))
    }

    /// With the kinds of puzzle that the text may be.
    pub fn offering(mut self, kinds: Vec<&str>) -> Self {
        self.0["kinds"] = kinds.into();
        self
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        refusal.0.to_string().into()
    }
}

pub fn parsed<T: DeserializeOwned>(json: &str) -> Result<T, Refusal> {
    Ok(serde_json::from_str(json)?)
}
