//! Shell completions and the manual page.

mod common;

use common::{command, ferz};

#[test]
fn completions_hold_models_and_shared_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let run = ferz(&format!("completions {shell}"));
        assert_eq!((run.status, run.err.as_str()), (0, ""));
        for word in ["queens", "compare", "place", "up-to-symmetry"] {
            assert!(run.out.contains(word), "{shell} lacks {word}");
        }
    }
    assert_eq!(ferz("completions cmd").status, 2);
}

#[test]
fn the_manual_has_each_model_and_the_shared_flags_once() {
    let page = ferz("man").out;
    assert!(page.contains(".TH ferz 1") && page.contains(".SH \"SUDOKU\""));
    assert!(page.contains(r"\-\-place"));
    assert_eq!(page.matches(r"\fB\-\-node\-limit\fR").count(), 1);
}

#[test]
fn a_closed_pipe_is_quiet() {
    for words in ["man", "completions bash"] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = command(words).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
    }
}
