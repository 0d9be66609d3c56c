//! Every public function is called by a constant-time case, or is listed here as needing none.

mod public;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use self::public::Function;
use crate::support::cargo::cargo;
use crate::support::tool::{Run, work_dir};

/// Patterns of names, in which `*` stands for anything.
const EXEMPT: &[&str] = &[
    // These see no secret.
    "ecc2k130::*",
    "polynomial::*",
    "*_vartime",
    "*Error::*",
    "*::Backend::by_name",
    "*::Backend::name",
    "*::Backend::eq",
    "*::Unchecked::new",
    "*::PublicKey::eq",
    "*::PublicKey::hash",
    "*::PublicKey::*_bytes",
    "*::PublicKey::*_key_file",
    "*::PublicKey::*from([*",
    "*::PublicKey::*serialize",
    "x25519::PublicKey::from_ed25519",
    "modular::Modulus::backend",
    "modular::Modulus::byte_len",
    "modular::Residue::modulus",
    // It is `Backend::modulus` on the active backend.
    "modular::Modulus::from_be_bytes",
    // Constants and text are for public elements.
    "field::*::constant*",
    "field::*::fmt",
    "field::*::from_str",
    // `field_encodings.rs` calls these through a type parameter, which MIR does not resolve.
    "field::*::hash",
    "field::*::product",
    "field::*::sum",
    "field::*serialize",
    // Its time is that of the user's format.
    "*::StaticSecret::*serialize",
];

pub fn check() -> Result<()> {
    let (functions, calls) = (public::functions(&mut unstable("rustdoc")?)?, calls_of_the_cases()?);
    for pattern in EXEMPT {
        let is_used = functions.iter().any(|function| matches(pattern, &function.name));
        ensure!(is_used, "no public function matches the exemption {pattern}");
    }
    let absent = missing(&functions, &calls);
    ensure!(
        absent.is_empty(),
        "no case in crates/checks/src/cases calls these. Add one, or if they never see a secret, \
         list them in {}:\n{}",
        file!(),
        absent.join("\n")
    );

    let mut fewer = calls.clone();
    fewer.retain(|call| !call.contains("x25519::x25519_many"));
    ensure!(missing(&functions, &fewer) == ["x25519::x25519_many"], "missed the control");
    println!("control caught: a function without a case");
    println!("each of {} public functions has a case or needs none", functions.len());
    Ok(())
}

/// Neither rustdoc's JSON nor whole paths in MIR are stable yet.
fn unstable(subcommand: &str) -> Result<Command> {
    let mut command = cargo();
    command.args([subcommand, "--quiet", "--lib"]);
    command.env("RUSTC_BOOTSTRAP", "1").env("CARGO_TARGET_DIR", work_dir("cases")?);
    // Dependencies that are only checked would otherwise have no MIR.
    command.env("RUSTFLAGS", "-Zalways-encode-mir");
    Ok(command)
}

/// The lines that name the library in the cases' MIR, where the compiler has resolved each call.
fn calls_of_the_cases() -> Result<Vec<String>> {
    let file = work_dir("cases")?.join("cases.mir");
    unstable("rustc")?
        .args(["-p=lanecurve-checks", "--profile=check", "--", "-Ztrim-diagnostic-paths=no"])
        .arg(format!("--emit=mir={}", file.display()))
        .run()?;
    let mir = fs::read_to_string(file)?;
    let bodies = mir.split("\nfn ").filter(|body| body.starts_with("cases::"));
    Ok(bodies
        .flat_map(str::lines)
        .filter(|line| line.contains("lanecurve::"))
        // The compiler prefers the shortest path, which for this type is a re-export.
        .map(|line| line.replace("lanecurve_rsa::Backend", "lanecurve::modular::Backend"))
        .map(|line| without_impl(&line.replace("::<'_>", "").replace("<'_>", "")))
        .collect())
}

/// A method that another module defines is written `module::<impl Type>::name`.
fn without_impl(line: &str) -> String {
    let Some((before, rest)) = line.split_once("<impl lanecurve::") else { return line.into() };
    format!("{before}lanecurve::{}", rest.replacen(">::", "::", 1))
}

fn missing<'a>(functions: &'a [Function], calls: &[String]) -> Vec<&'a str> {
    let is_exempt =
        |function: &Function| EXEMPT.iter().any(|pattern| matches(pattern, &function.name));
    let is_called = |function: &Function| {
        // A name ends at its arguments, or where it is passed as a value.
        let patterns = ["(", "::<", ")", ","].map(|end| format!("*{}{end}*", function.call));
        calls.iter().any(|call| patterns.iter().any(|pattern| matches(pattern, call)))
    };
    let absent = functions.iter().filter(|function| !is_exempt(function) && !is_called(function));
    absent.map(|function| function.name.as_str()).collect()
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inside
        .and_then(|text| {
            middle.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}
