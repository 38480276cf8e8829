//! Shell completions and the manual page, both made from the parser.

use std::io::{self, Write};

use clap::{Command, Subcommand};
use clap_complete::Shell;
use clap_mangen::Man;

use super::failure::Failure;
use super::flags::Flags;

#[derive(Subcommand)]
pub(super) enum Request {
    /// Print a shell's completion script
    Completions {
        /// The shell that will read the script
        shell: Shell,
    },
    /// Print the manual page, for `man -l -`
    Man,
}

impl Request {
    pub fn print(self, mut root: Command) -> Result<(), Failure> {
        // Into memory first, because `generate` panics on a closed pipe.
        let mut text = Vec::new();
        match self {
            Self::Completions { shell } => {
                let name = root.get_name().to_owned();
                clap_complete::generate(shell, &mut root, name, &mut text);
            }
            Self::Man => write_manual(root, &mut text).map_err(Failure::other)?,
        }
        io::stdout().write_all(&text).map_err(Failure::output)
    }
}

/// One page for the whole program: a section for each subcommand, and the shared flags once.
fn write_manual(root: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let program = Man::new(root.clone());
    program.render_title(page)?;
    program.render_name_section(page)?;
    program.render_synopsis_section(page)?;
    program.render_description_section(page)?;
    program.render_options_section(page)?;

    let shared = <Flags as clap::Args>::augment_args(Command::new("shared").disable_help_flag(true));
    for command in root.get_subcommands() {
        let own = command.clone().mut_args(|argument| {
            let id = argument.get_id();
            let told_elsewhere = id == "help" || shared.get_arguments().any(|flag| flag.get_id() == id);
            if told_elsewhere { argument.hide(true) } else { argument }
        });
        let parts =
            [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section];
        write_section(&command.get_name().to_uppercase(), own, &parts, page)?;
    }
    write_section("FLAGS OF EVERY MODEL", shared, &[Man::render_options_section], page)
}

type Part = fn(&Man, &mut dyn Write) -> io::Result<()>;

/// Parts of the page of `command`, with their headings one level down.
fn write_section(title: &str, command: Command, parts: &[Part], page: &mut Vec<u8>) -> io::Result<()> {
    let (man, mut text) = (Man::new(command), Vec::new());
    parts.iter().try_for_each(|part| part(&man, &mut text))?;
    write!(page, ".SH \"{title}\"\n{}", String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS "))
}
