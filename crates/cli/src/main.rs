//! The `lanecurve` command.

mod fields;
mod mult;
mod speed;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};
use lanecurve::{kummer, x25519};

/// X25519 and Kummer-surface Diffie-Hellman
#[derive(Parser)]
#[command(name = "lanecurve", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the backends that this CPU can run, the default first
    Backends { scheme: Scheme },
    /// Read "scalar point" lines of hex on stdin, and print one raw result a line
    ///
    /// Further columns, blank lines and # comments are ignored. Points are not validated, so a
    /// hostile Kummer point can learn bits of the scalar.
    Mult {
        scheme: Scheme,
        /// One of the names that `backends` lists
        #[arg(long, value_name = "NAME")]
        backend: Option<String>,
        /// Multiply many lines at once, which is faster
        #[arg(long)]
        batch: bool,
    },
    /// Time every operation on every backend
    Speed,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scheme {
    X25519,
    Kummer,
}

impl Scheme {
    fn backend_names(self) -> Vec<&'static str> {
        match self {
            Self::X25519 => x25519::Backend::available().map(x25519::Backend::name).collect(),
            Self::Kummer => kummer::Backend::available().map(kummer::Backend::name).collect(),
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Backends { scheme } => {
            Ok(writeln!(io::stdout(), "{}", scheme.backend_names().join("\n"))?)
        }
        Command::Mult { scheme, backend, batch } => mult::run(scheme, backend.as_deref(), batch),
        Command::Speed => speed::run(),
    }
}

/// Clap's message as one line, without the usage that follows it.
fn usage_error(error: &clap::Error) -> String {
    let message = error.to_string();
    let cause = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    format!("{} (see --help)", cause.split_whitespace().collect::<Vec<&str>>().join(" "))
}

fn main() -> ExitCode {
    use clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand as NoArguments;

    let (cause, status) = match Arguments::try_parse() {
        Err(error) if !error.use_stderr() || error.kind() == NoArguments => error.exit(),
        Err(error) => (usage_error(&error), 2),
        Ok(arguments) => match run(arguments.command) {
            Ok(()) => return ExitCode::SUCCESS,
            Err(error) => match error.downcast_ref::<io::Error>().map(io::Error::kind) {
                // The reader has all that it wants, as with `| head`.
                Some(io::ErrorKind::BrokenPipe) => return ExitCode::SUCCESS,
                _ => (format!("{error:#}"), 1),
            },
        },
    };
    // With stderr closed, the status is all that can be reported.
    _ = writeln!(io::stderr(), "lanecurve: {cause}");
    ExitCode::from(status)
}
