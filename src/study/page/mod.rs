//! The explorer's page: a frame, styles and scripts, joined around the recorded data.

const STYLES: [&str; 2] = [include_str!("page.css"), include_str!("puzzle.css")];

/// Each script comes after those that it imports. They share one scope in the page.
const SCRIPTS: [&str; 16] = [
    include_str!("data.js"),
    include_str!("dom.js"),
    include_str!("ranges.js"),
    include_str!("recording.js"),
    include_str!("state.js"),
    include_str!("words.js"),
    include_str!("marks.js"),
    include_str!("grids.js"),
    include_str!("table.js"),
    include_str!("puzzle.js"),
    include_str!("camera.js"),
    include_str!("drawing.js"),
    include_str!("tree.js"),
    include_str!("pane.js"),
    include_str!("player.js"),
    include_str!("main.js"),
];

/// The whole page. `data` is JSON of the type `Data` in `data.js`, with every `<` escaped.
pub(super) fn assemble(data: &str) -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    [
        include_str!("head.html"),
        "<style>\n",
        &STYLES.concat(),
        "</style>\n",
        include_str!("body.html"),
        "<script type=\"application/json\" id=\"data\">",
        data,
        "</script>\n<script type=\"module\">\n",
        &script,
        "</script>\n",
    ]
    .concat()
}
