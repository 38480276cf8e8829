//! The front end of the explorer and of the playground: a frame, styles and scripts, joined around compressed data.
//!
//! The playground's builder compiles this file too, so it uses nothing of the crate.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;

const STYLES: [&str; 3] = [include_str!("page.css"), include_str!("pane.css"), include_str!("board.css")];

/// Each script comes after those that it imports. They share one scope in the page.
const SCRIPTS: [&str; 22] = [
    include_str!("data.js"),
    include_str!("dom.js"),
    include_str!("ranges.js"),
    include_str!("storage.js"),
    include_str!("zoom.js"),
    include_str!("areas.js"),
    include_str!("recording.js"),
    include_str!("state.js"),
    include_str!("names.js"),
    include_str!("verdict.js"),
    include_str!("table.js"),
    include_str!("marks.js"),
    include_str!("board.js"),
    include_str!("details.js"),
    include_str!("camera.js"),
    include_str!("drawing.js"),
    include_str!("tree.js"),
    include_str!("playhead.js"),
    include_str!("pane.js"),
    include_str!("address.js"),
    include_str!("player.js"),
    include_str!("controls.js"),
];

/// What one kind of page adds to the shared parts.
pub(super) struct Parts<'a> {
    pub brand: &'a str,
    /// What it needs the content security policy to allow, beyond inline styles.
    pub policy: &'a str,
    pub styles: &'a str,
    /// The markup between the header and the panes.
    pub markup: &'a str,
    pub scripts: &'a [&'a str],
}

pub(super) fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::best());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("memory takes any bytes")
}

/// The whole page. `title` is HTML, and each blob is compressed bytes with the class that scripts find it by.
pub(super) fn assemble<'a>(
    title: &str,
    parts: &Parts,
    blobs: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> String {
    let Parts { brand, policy, styles, markup, scripts } = parts;
    let lines = SCRIPTS.iter().chain(*scripts).flat_map(|script| script.split_inclusive('\n'));
    let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
    let blob = |(class, bytes)| {
        format!(
            "<script type=\"text/plain\" class=\"{class}\">{}</script>\n",
            BASE64_STANDARD.encode::<&[u8]>(bytes)
        )
    };
    let head =
        include_str!("head.html").replace("POLICY", policy).replace("BRAND", brand).replace("TITLE", title);
    let body = include_str!("body.html").replace("BRAND", brand).replace("<!-- MARKUP -->\n", markup);
    let (shared, blobs) = (STYLES.concat(), String::from_iter(blobs.into_iter().map(blob)));
    format!(
        "{head}<style>\n{shared}{styles}</style>\n{body}{blobs}<script type=\"module\">\n{script}</script>\n"
    )
}
