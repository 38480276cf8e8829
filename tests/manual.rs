//! Runs the `console` blocks of the manual, and compares what they print. `...` stands for any lines.

mod common;

/// A line's words, less the two columns of a comparison that hold times.
fn untimed(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    match words[..] {
        [ref counts @ .., _, nodes, time] if nodes.ends_with('x') && time.ends_with('x') => {
            format!("{} {nodes}", counts.join(" "))
        }
        _ if line.contains("fewer nodes") => words.join(" "),
        _ => line.into(),
    }
}

#[test]
fn console_blocks_show_real_output() {
    // `.ci/promises` names a folder that has the manual of the last release.
    if let Some(checkout) = std::env::var_os("FERZ_CHECKOUT") {
        std::env::set_current_dir(checkout).unwrap();
    }
    let pages =
        std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    let mut checked = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        for block in std::fs::read_to_string(&page).unwrap().split("```console\n$ ferz ").skip(1) {
            let (words, shown) = block[..block.find("```").unwrap()].split_once('\n').unwrap();
            let normal = |text: &str| text.lines().map(|line| untimed(line) + "\n").collect::<String>();
            let (shown, printed) = (normal(shown), normal(&common::ferz(words).out));
            let matches = match (shown.strip_prefix("...\n"), shown.strip_suffix("...\n")) {
                (Some(rest), _) => printed.contains(rest.trim_end_matches("...\n")),
                (None, Some(start)) => printed.starts_with(start),
                (None, None) => printed == shown,
            };
            assert!(matches, "{}: `ferz {words}` prints\n{printed}", page.display());
            checked += 1;
        }
    }
    assert!(checked >= 7);
}
