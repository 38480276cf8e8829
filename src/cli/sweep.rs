//! A range among the arguments of `compare`, such as `4..12` or `--tightness=0.1..0.9:0.1`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::failure::Failure;

const MAX_POINTS: u64 = 1000;

/// The arguments for each point of a sweep, with the point's value.
pub(super) type Points = Vec<(Option<f64>, Vec<OsString>)>;

/// The numbers of `FROM..TO[:STEP]`, as text.
fn parts(text: &str) -> Option<(&str, &str, Option<&str>)> {
    let (from, rest) = text.split_once("..")?;
    let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
    let to = to.strip_prefix('=').unwrap_or(to);
    let digits = |text: &str| (1..=6).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |text: &str| text.splitn(2, '.').all(digits);
    [from, to].into_iter().chain(step).all(is_number).then_some((from, to, step))
}

/// One list of arguments for each value of the range among them, or just the arguments if there is none.
/// What the command takes as one of its `paths` is no range, however it is spelled.
pub(super) fn expand(arguments: Vec<OsString>, paths: &[PathBuf]) -> Result<Points, Failure> {
    let mut ranges = arguments.iter().enumerate().filter_map(|(position, argument)| {
        let text = argument.to_str()?;
        let start = if text.starts_with("--") { text.find('=')? + 1 } else { 0 };
        let range =
            parts(&text[start..]).filter(|_| paths.iter().all(|path| path.as_os_str() != &text[start..]))?;
        Some((position, text, &text[..start], range))
    });
    let Some((position, text, prefix, (from, to, step))) = ranges.next() else {
        return Ok(vec![(None, arguments)]);
    };
    if let Some((_, other, ..)) = ranges.next() {
        let reason = format!("only one argument can be swept, but both {text} and {other} are ranges");
        return Err(Failure::input(reason));
    }
    // Whole millionths, so that 0.1 + 0.2 is 0.3.
    let millionths = |text: &str| (text.parse::<f64>().unwrap_or(0.0) * 1e6).round() as u64;
    let step = millionths(step.unwrap_or(if from.contains('.') || to.contains('.') { "0.05" } else { "1" }));
    let (from, to) = (millionths(from), millionths(to));
    if from > to || step == 0 || (to - from) / step >= MAX_POINTS {
        let reason = format!("the sweep {text} must run upwards, in at most {MAX_POINTS} steps");
        return Err(Failure::input(reason));
    }
    let point = |index| {
        let (value, mut arguments) = ((from + index * step) as f64 / 1e6, arguments.clone());
        arguments[position] = format!("{prefix}{value}").into();
        (Some(value), arguments)
    };
    Ok((0..=(to - from) / step).map(point).collect())
}
