//! AVX-512 IFMA code on a machine without it: a small Linux guest in the Bochs emulator.

mod debian;
mod image;
mod initramfs;
mod machine;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::cargo;
pub use machine::run;

/// A statically linked executable for the guest to run.
#[derive(Clone, Default)]
pub struct Job {
    pub executable: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(&'static str, String)>,
    /// Hides the output, for controls, whose failure would look alarming.
    pub quiet: bool,
}

pub struct Outcome {
    /// As a shell reports it: 128 and the signal's number if one ended the job.
    pub status: u8,
    /// Standard output and standard error together.
    pub output: String,
}

#[derive(clap::Args)]
pub struct Options {
    /// Seconds after which to give up
    #[arg(long, default_value_t = 1800)]
    timeout: u64,
    /// Cases for each property test
    #[arg(long, default_value_t = 2)]
    cases: u32,
    /// Run this static executable instead of the library's tests, and exit with its status
    #[arg(long, value_name = "EXE [ARGS]", num_args = 1.., allow_hyphen_values = true)]
    run: Vec<String>,
}

pub fn main(options: Options) -> Result<()> {
    let limit = Duration::from_secs(options.timeout);
    let Some((executable, args)) = options.run.split_first() else {
        return check(options.cases, limit);
    };
    let env = test_environment(options.cases);
    let job = Job { executable: executable.into(), args: args.to_vec(), env, quiet: false };
    std::process::exit(run(&[job], limit)?[0].status.into())
}

fn test_environment(cases: u32) -> Vec<(&'static str, String)> {
    vec![("PROPTEST_CASES", cases.to_string()), ("LANECURVE_REQUIRE_BACKEND", "avx512ifma".into())]
}

/// Runs the library's tests in the guest.
pub fn check(cases: u32, limit: Duration) -> Result<()> {
    let jobs: Vec<_> = cargo::library_tests()?
        .into_iter()
        .map(|executable| Job {
            executable,
            args: vec!["--nocapture".into()],
            env: test_environment(cases),
            quiet: false,
        })
        .collect();
    let outcomes = run(&jobs, limit)?;
    for (job, Outcome { status, .. }) in jobs.iter().zip(&outcomes) {
        ensure!(*status == 0, "{} exited with {status}", job.executable.display());
    }
    ensure!(
        outcomes.iter().any(|outcome| outcome.output.contains("avx512ifma")),
        "no test reported running avx512ifma"
    );
    Ok(())
}
