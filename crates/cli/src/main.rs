//! The `lanecurve` command.

mod backends;
mod files;
mod integrity;
mod keys;
mod lines;
mod mult;
mod poly;
mod rho;
mod speed;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use lanecurve::kummer;
use lanecurve_rho::store::hide_passwords;

/// X25519 and Kummer-surface Diffie-Hellman
#[derive(Parser)]
#[command(name = "lanecurve", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a secret key
    Genkey {
        scheme: Scheme,
        #[arg(long, value_name = "F", default_value = "pem")]
        format: keys::Format,
        /// Write to this new file, which only you can read, and not to stdout
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Replace the file if it exists
        #[arg(long, requires = "out")]
        force: bool,
    },
    /// Print the public key of a secret key
    Pubkey {
        #[command(flatten)]
        keyfile: keys::SecretFile,
        #[arg(long, value_name = "F", default_value = "pem")]
        format: keys::Format,
    },
    /// Print the secret shared with a peer, in hex
    ///
    /// Hash it, with both public keys, before using it as a key.
    Derive {
        #[command(flatten)]
        keyfile: keys::SecretFile,
        /// The peer's public key in any format, or - for stdin
        peerfile: PathBuf,
    },
    /// List the backends that this CPU can run, the default first
    Backends { scheme: Backends },
    /// Read "scalar point" lines of hex on stdin, and print one product a line
    ///
    /// Further columns, blank lines and # comments are ignored. A line may have 1 MiB. Points are
    /// validated as public keys are, except in X25519, which needs no validation.
    Mult(mult::Options),
    /// Find discrete logarithms on Koblitz curves
    #[command(subcommand)]
    Rho(rho::Command),
    /// Tag the segments of a file, or check it against its tags
    #[command(subcommand)]
    Integrity(integrity::Command),
    /// Find the cheapest reduction polynomial for GF(2^M)
    Poly(poly::Options),
    /// Time every operation on every backend
    Speed {
        /// Print JSON, not a table
        #[arg(long)]
        json: bool,
    },
    /// Print a script that lets a shell complete this command
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
enum Scheme {
    X25519,
    Kummer,
}

/// What has a choice of backends.
#[derive(Clone, Copy, ValueEnum)]
enum Backends {
    X25519,
    Kummer,
    Rho,
}

impl Backends {
    fn backend_names(self) -> Vec<&'static str> {
        match self {
            Self::X25519 => backends::x25519_names(),
            Self::Kummer => kummer::Backend::available().map(kummer::Backend::name).collect(),
            Self::Rho => rho::backend_names(),
        }
    }
}

/// Runs a command, and then zeroes the registers and the stack where it left copies of secrets.
fn with_secrets(command: impl FnOnce() -> Result<()>) -> Result<()> {
    lanecurve::guarded::<{ 128 << 10 }, _>(command)
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Genkey { scheme, format, out, force } => {
            with_secrets(|| keys::generate(scheme, format, out.as_deref(), force))
        }
        Command::Pubkey { keyfile, format } => with_secrets(|| keys::public(&keyfile, format)),
        Command::Derive { keyfile, peerfile } => with_secrets(|| keys::derive(&keyfile, &peerfile)),
        Command::Backends { scheme } => {
            files::print((scheme.backend_names().join("\n") + "\n").as_bytes())
        }
        Command::Mult(options) => with_secrets(|| mult::run(&options)),
        Command::Rho(command) => rho::run(command),
        Command::Integrity(command) => integrity::run(command),
        Command::Poly(options) => poly::run(&options),
        Command::Speed { json } => speed::run(json),
        Command::Completions { shell } => {
            // The generator would panic on a closed pipe.
            let mut script: Vec<u8> = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lanecurve", &mut script);
            files::print(&script)
        }
    }
}

/// Clap's message as one line, without the usage that follows it.
fn usage_error(error: &clap::Error) -> String {
    if std::env::args_os().any(|argument| keys::is_key(argument.as_ref())) {
        return keys::KEY_AS_ARGUMENT.into();
    }
    let message = error.to_string();
    let cause = message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    // Clap repeats a stray argument, which may be a store's URL.
    let words: Vec<String> = cause.split_whitespace().map(hide_passwords).collect();
    format!("{} (see --help)", words.join(" "))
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
