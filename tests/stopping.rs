//! Signals, time limits and checkpoints, in runs that would otherwise go on for very long.
#![cfg(unix)]

mod common;

use std::io::Read;
use std::process::{Child, Command};

use common::{command, ferz, piped, scratch};

fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success()
    );
}

/// Starts a run with `-v`, and waits for its first words.
fn started(mut command: Command) -> Child {
    let mut child = command.arg("-v").spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

#[test]
fn a_run_whose_reader_has_stalled_obeys_signals_and_its_limit() {
    for words in ["queens 16 --all --time-limit 0.3", "trace queens 12 --all --time-limit 0.3"] {
        assert_eq!(command(words).spawn().unwrap().wait().unwrap().code(), Some(3), "{words}");
    }
    let mut child = command("queens 16 --all").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_hangup_stops_a_count_unless_it_is_under_nohup() {
    let child = started(command("queens 24 --count --time-limit 30"));
    signal(&child, "HUP");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(!String::from_utf8(output.stderr).unwrap().contains("time limit"), "are the tests under nohup?");

    let mut nohup = Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_ferz"), "queens", "24", "--count", "--time-limit", "1"]);
    let child = started(piped(nohup));
    signal(&child, "HUP");
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("stopped at the time limit"), "{said}");
}

#[test]
fn slow_propagators_stop_at_the_time_limit() {
    let run = ferz("queens 5000 --propagation domain --time-limit 0.3");
    assert!(run.status == 3 && run.err.contains("time limit"), "{}", run.err);
}

#[test]
fn a_checkpoint_in_use_is_refused() {
    let path = scratch("shared");
    let words = format!("queens 22 --threads 1 --checkpoint {}", path.display());
    let mut first = command(&words).spawn().unwrap();
    while !path.exists() {
        assert!(first.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let second = ferz(&words);
    assert!(second.status == 2 && second.err.contains("in use"), "{}", second.err);
    // A lock ends with its process, however that ends.
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(ferz(&format!("{words} --node-limit 10")).status, 3);
    assert!(!path.with_extension("ferz-lock").exists());
}

#[test]
fn a_checkpoint_that_is_a_link_stays_one() {
    let (link, target) = (scratch("link"), scratch("target"));
    std::os::unix::fs::symlink(target.file_name().unwrap(), &link).unwrap();
    for flags in ["--node-limit 10", ""] {
        ferz(&format!("queens 9 --checkpoint {} {flags}", link.display()));
        assert!(link.is_symlink());
    }
    assert!(std::fs::read_to_string(target).unwrap().contains("\"count\":\"352\""));
}
