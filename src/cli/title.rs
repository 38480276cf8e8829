//! What a page or a plot calls the problem. It is shared, so it names no folder.

use std::path::Path;

use clap::{Arg, ArgMatches};

/// A longer argument is a puzzle itself, and no name for one.
const MAX_WORD: usize = 40;

/// The command that a model's arguments belong to, and those arguments.
fn innermost<'a>(command: &'a clap::Command, matches: &'a ArgMatches) -> (&'a clap::Command, &'a ArgMatches) {
    let inner = matches.subcommand().and_then(|(name, inner)| Some((command.find_subcommand(name)?, inner)));
    inner.map_or((command, matches), |(command, matches)| innermost(command, matches))
}

/// An argument's values as they were read.
fn values(argument: &Arg, matches: &ArgMatches) -> Vec<String> {
    let raw = matches.try_get_raw(argument.get_id().as_str()).ok().flatten();
    raw.into_iter().flatten().map(|value| value.to_string_lossy().into_owned()).collect()
}

/// The title of the first point of a sweep, and the name of the argument in which the last point differs.
pub(super) fn title(
    program: Option<&str>,
    parser: &clap::Command,
    first: &ArgMatches,
    last: &ArgMatches,
) -> (String, Option<String>) {
    let ((command, first), (_, last)) = (innermost(parser, first), innermost(parser, last));
    let swept = command.get_arguments().find(|argument| values(argument, first) != values(argument, last));
    let mut words = vec![program.unwrap_or(command.get_name()).replace(['-', '_'], " ")];
    for argument in command.get_positionals().filter(|&argument| swept.is_none_or(|swept| swept != argument))
    {
        for value in values(argument, first) {
            let path = Path::new(&value);
            let word = match path.file_stem() {
                Some(stem) if path.is_file() => stem.to_string_lossy().into_owned(),
                _ if value.contains(['/', '\\']) || value == "-" => continue,
                _ => value,
            };
            words.extend((word.chars().count() <= MAX_WORD).then_some(word));
        }
    }
    let mut letters = words.join(" ").chars().collect::<Vec<_>>().into_iter();
    let title = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    (title, swept.map(axis_name))
}

/// A flag's own name, or what the help says of a plain argument.
fn axis_name(argument: &Arg) -> String {
    let help = || argument.get_help().map(|help| help.to_string().trim_start_matches("The ").to_owned());
    let long = argument.get_long().map(|long| long.replace('-', " "));
    long.or_else(help).unwrap_or_else(|| argument.get_id().to_string())
}
