//! `ferz-web-bundler ENGINE.wasm OUTPUT.html`

#[path = "../../../src/study/page/mod.rs"]
mod page;

use std::error::Error;
use std::path::PathBuf;

use wasm_bindgen_cli_support::Bindgen;

const MAX_BYTES: usize = 3_000_000;

const PLAYGROUND: page::Parts = page::Parts {
    brand: "Ferz playground",
    policy: "script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:",
    styles: concat!(include_str!("../page/setup.css"), include_str!("../page/desk.css")),
    markup: concat!(include_str!("../page/setup.html"), include_str!("../page/desk.html")),
    scripts: &[
        include_str!("../page/engine.js"),
        include_str!("../page/editor.js"),
        include_str!("../page/queens.js"),
        include_str!("../page/memory.js"),
        include_str!("../page/searching.js"),
        include_str!("../page/sheet.js"),
        include_str!("../page/questions.js"),
        include_str!("../page/desk.js"),
        include_str!("../page/playground.js"),
    ],
};

fn main() -> Result<(), Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [engine, output] = &paths[..] else {
        return Err("usage: ferz-web-bundler ENGINE.wasm OUTPUT.html".into());
    };
    let mut bound =
        Bindgen::new().input_path(engine).no_modules(true)?.remove_name_section(true).generate_output()?;
    let worker = page::compressed([bound.js(), include_str!("../page/worker.js")].concat().as_bytes());
    let wasm = page::compressed(&bound.wasm_mut().emit_wasm());
    let html = page::assemble(
        "Constraint satisfaction",
        &PLAYGROUND,
        [("worker", &worker[..]), ("wasm", &wasm[..])],
    );
    if html.len() >= MAX_BYTES {
        return Err(format!("the page has {} bytes, and must stay under {MAX_BYTES}", html.len()).into());
    }
    Ok(std::fs::write(output, html).map_err(|error| format!("cannot write {}: {error}", output.display()))?)
}
