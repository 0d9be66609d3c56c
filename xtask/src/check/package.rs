//! Each way of getting lanecurve works from a new project outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::support::cargo::cargo;
use crate::support::tool::{Run, require, root, work_dir};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn check() -> Result<()> {
    let (dir, outside) = (work_dir("package")?, TempDir::new()?);
    let repository = snapshot(&dir)?;
    let url = format!("file://{}", repository.display());
    // One target directory serves every build, so that each dependency is compiled once.
    let cargo_in = |folder: &Path| -> Command {
        let mut command = cargo();
        command.current_dir(folder).env("CARGO_TARGET_DIR", dir.join("target"));
        command.env("CARGO_TERM_QUIET", "true");
        command
    };

    cargo_in(&repository).args(["package", "--package=lanecurve", "--no-verify"]).run()?;
    let unpacked = outside.path().join("unpacked");
    unpack(&dir.join("target"), &unpacked)?;
    ensure!(unpacked.join("asm/routine.h").exists(), "the package leaves out asm/");
    ensure!(
        !unpacked.join("rustfmt.toml").exists(),
        "missed the control: a file that is not listed"
    );
    cargo_in(&unpacked).args(["test", "--profile=dev"]).run()?;
    cargo_in(&unpacked).args(["check", "--all-targets"]).run()?;
    println!("all that the package ships builds, and its tests pass");

    let project = new_project(outside.path(), "packaged", include_str!("package/beside_dalek.rs"))?;
    let features = "--features=getrandom,serde,static_secrets";
    cargo_in(&project).args(["add", features, "lanecurve", "--path"]).arg(&unpacked).run()?;
    cargo_in(&project).args(["add", features, "x25519-dalek@3"]).run()?;
    cargo_in(&project).args(["add", "serde@1", "serde_json@1", "bincode@1"]).run()?;
    cargo_in(&project).arg("run").run()?;

    let project = new_project(outside.path(), "from_git", &readme_example()?)?;
    cargo_in(&project).args(["add", "lanecurve", "--features=getrandom", "--git", &url]).run()?;
    cargo_in(&project).arg("run").run()?;
    println!("the README's example runs with a Git dependency");

    // An optimised build would take minutes longer, and show nothing more.
    cargo_in(outside.path())
        .args(["install", "lanecurve-cli", "--locked", "--debug", "--root=.", "--git", &url])
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .run()?;
    let keys = root().join("tests/vectors/keys");
    let mut installed = Command::new(outside.path().join("bin/lanecurve"));
    let public = installed.arg("pubkey").arg(keys.join("secret.pem")).read()?;
    ensure!(public == fs::read_to_string(keys.join("public.pem"))?, "the command gave {public}");
    println!("`cargo install` gives the command");
    Ok(())
}

/// Unpacks the library that `cargo package` left in a target directory.
pub fn unpack(target: &Path, destination: &Path) -> Result<()> {
    _ = fs::remove_dir_all(destination);
    fs::create_dir(destination)?;
    // A package's files have a fixed date, which would hide changes from Cargo.
    require("tar", "tar")?
        .args(["--extract", "--touch", "--strip-components=1", "--file"])
        .arg(target.join(format!("package/lanecurve-{VERSION}.crate")))
        .current_dir(destination)
        .run()
}

/// A repository of the files as they are now, committed or not.
fn snapshot(dir: &Path) -> Result<PathBuf> {
    let repository = dir.join("repository");
    let git = |folder: &Path, arguments: &str| -> Result<String> {
        let mut git = require("git", "git")?;
        git.args(["-c", "user.name=xtask", "-c", "user.email=xtask@localhost"]);
        git.args(arguments.split(' ')).current_dir(folder).read()
    };
    let add = |name: &str, contents: &[u8]| -> Result<()> {
        let path = repository.join(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, contents)?)
    };
    _ = fs::remove_dir_all(&repository);
    let names = git(root(), "ls-files -z --cached --others --exclude-standard")?;
    for name in names.split('\0').filter(|name| root().join(name).is_file()) {
        add(name, &fs::read(root().join(name))?)?;
    }
    for step in ["init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=Snapshot"] {
        git(&repository, step)?;
    }
    Ok(repository)
}

fn new_project(parent: &Path, name: &str, program: &str) -> Result<PathBuf> {
    cargo().args(["new", "--quiet", "--vcs=none", name]).current_dir(parent).run()?;
    fs::write(parent.join(name).join("src/main.rs"), program)?;
    Ok(parent.join(name))
}

fn readme_example() -> Result<String> {
    let readme = fs::read_to_string(root().join("README.md"))?;
    let code = readme.split_once("```rust\n").and_then(|(_, rest)| rest.split_once("```"));
    Ok(format!("fn main() {{\n{}}}\n", code.context("the README has no example")?.0))
}
