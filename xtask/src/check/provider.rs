//! The OpenSSL provider in each release of OpenSSL, switched on as its guide says.

mod commands;
mod release;
mod stacks;
mod tls;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::release::{Release, Setup};
use crate::support::cargo::{artifacts, cargo};
use crate::support::conda;
use crate::support::tool::{Run, root};

/// The oldest, the newest that nginx is built for, and the newest.
const RELEASES: [&[&str]; 3] =
    [&["openssl=3.0", "nginx=1.23"], &["openssl=3.6", "nginx=1.31"], &["openssl=4.0"]];

pub fn check() -> Result<()> {
    let built = artifacts(cargo().args(["build", "--quiet", "--release", "-planecurve-openssl"]))?;
    let module = built.iter().find(|path| path.ends_with("liblanecurve_openssl.so"));
    let module = module.context("no provider was built")?;

    for packages in RELEASES {
        let has_nginx = packages.iter().any(|package| package.starts_with("nginx"));
        check_release(conda::environment(packages)?, module, has_nginx).context(packages[0])?;
    }
    Ok(())
}

fn check_release(prefix: PathBuf, module: &Path, has_nginx: bool) -> Result<()> {
    let release = Release::new(prefix, module)?;
    print!("{}", release.openssl(Setup::Stock, "version").read()?);
    programs(&release)?;
    rsa(&release)?;
    stacks::check(&release)?;
    commands::check(&release)?;
    tls::check(&release)?;
    if has_nginx {
        tls::check_nginx(&release)?;
    }
    Ok(())
}

/// With the portable backend, and then with the one that this CPU gets, if any.
fn rsa(release: &Release) -> Result<()> {
    release.compile("rsa", &["-rdynamic"])?;
    let attempt = |backend: &str| {
        let mut command = release.command(Setup::Guide, release.path("rsa"));
        release.with_setting(&mut command, &format!("rsa = {backend}"))?.attempt()
    };
    let portable = attempt("portable")?;
    ensure!(portable.status.success(), "{}", String::from_utf8_lossy(&portable.stderr));
    ensure!(!attempt("off")?.status.success(), "missed the control: RSA is off");
    if release.openssl(Setup::Guide, "list -providers -verbose").read()?.contains("RSA on") {
        release.command(Setup::Guide, release.path("rsa")).run()?;
    }
    println!("  RSA signatures reach it, and the rest of RSA reaches the default provider");
    Ok(())
}

/// Those in `crates/openssl/tests`.
fn programs(release: &Release) -> Result<()> {
    for name in ["transcript", "concurrency", "wiping"] {
        release.compile(name, &[])?;
    }
    let transcript = |setup, provider| {
        let mut command = release.command(setup, release.path("transcript"));
        command.arg(provider).arg(root().join("tests/vectors/x25519.txt"));
        command
    };
    let theirs = transcript(Setup::Stock, "default").read()?;
    let ours = transcript(Setup::Guide, "lanecurve").read()?;
    let mut heading = "";
    for (ours, theirs) in ours.lines().zip(theirs.lines()) {
        heading = if theirs.starts_with("-- ") { theirs } else { heading };
        ensure!(ours == theirs, "after `{heading}`, we give `{ours}` for OpenSSL's `{theirs}`");
    }
    ensure!(ours == theirs, "one transcript is cut short");
    let control = transcript(Setup::Stock, "lanecurve").attempt()?;
    ensure!(!control.status.success(), "missed the control: the provider is off");
    println!("  {} lines of answers and errors are the default provider's", ours.lines().count());

    release.command(Setup::Guide, release.path("concurrency")).run()?;
    println!("  threads and forked children agree with it, on keys that differ");
    release.command(Setup::Guide, release.path("wiping")).run()?;
    println!("  no secret stays in memory");
    Ok(())
}
