//! Turns each `asm/spu/NAME.s` into a flat image, and a Rust module `NAME` that embeds it.

use std::error::Error;
use std::fmt::Write;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, io};

use crate::setting;

const SOURCES: &str = "asm/spu";
const TOOLS_VARIABLE: &str = "LANECURVE_SPU_TOOLS";
/// Where `cargo xtask cell assembler` puts the tools.
const BUILT_TOOLS: &str = "target/xtask/spu/bin";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn assemble() {
    println!("cargo::rerun-if-changed={SOURCES}");
    println!("cargo::rerun-if-env-changed={TOOLS_VARIABLE}");
    if let Err(error) = write_modules() {
        eprintln!("error: {error}");
        process::exit(1);
    }
}

fn write_modules() -> Result<()> {
    let (tools, out) = (find_tools()?, PathBuf::from(setting("OUT_DIR")));
    let mut files: Vec<PathBuf> =
        fs::read_dir(SOURCES)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    files.sort();

    let (mut modules, mut all) = (String::new(), String::new());
    for file in &files {
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".s"));
        let Some(name) = name else { continue };
        let is_wanted = match name {
            "modular" => cfg!(feature = "modular"),
            _ => cfg!(feature = "ecc2k130") || !name.starts_with("rho"),
        };
        if is_wanted {
            modules += &module(name, &link(&tools, file, &out.join(name))?)?;
            write!(all, "&{name}::IMAGE, ")?;
        }
    }
    writeln!(modules, "pub static ALL: &[&super::Image] = &[{all}];")?;
    writeln!(modules, r#"#[cfg(feature = "internals")]"#)?;
    writeln!(modules, "pub const TOOLS: &str = {:?};", path::absolute(tools)?)?;
    Ok(fs::write(out.join("spu_images.rs"), modules)?)
}

fn find_tools() -> Result<PathBuf> {
    let (folders, place): (Vec<PathBuf>, String) = match env::var_os(TOOLS_VARIABLE) {
        Some(folder) => (vec![PathBuf::from(&folder)], format!("in {}", folder.display())),
        None => {
            let path = env::var_os("PATH").unwrap_or_default();
            (env::split_paths(&path).chain([BUILT_TOOLS.into()]).collect(), "on the PATH".into())
        }
    };
    let assembler = format!("spu-elf-as{}", env::consts::EXE_SUFFIX);
    folders.into_iter().find(|folder| folder.join(&assembler).is_file()).ok_or_else(|| {
        let advice = format!(
            "the feature `cell` needs GNU binutils for spu-elf, and there is no {assembler} \
             {place}.\nIn lanecurve's repository, `cargo xtask cell assembler` builds them from \
             Debian's binutils-source; see docs/guide/cell.md.\nPut their folder on the PATH, or name \
             it in {TOOLS_VARIABLE}."
        );
        advice.into()
    })
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !output.status.success() {
        let messages = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed:\n{messages}").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Writes `stem.bin`, and returns the list of its global symbols.
fn link(tools: &Path, source: &Path, stem: &Path) -> Result<String> {
    let tool = |name: &str| -> Command { Command::new(tools.join(format!("spu-elf-{name}"))) };
    let [object, linked, flat] = ["o", "elf", "bin"].map(|ending| stem.with_extension(ending));
    run(tool("as").args(["--fatal-warnings", "-I", SOURCES, "-o"]).arg(&object).arg(source))?;
    run(tool("ld").args(["--entry=0", "-o"]).arg(&linked).arg(&object))?;
    run(tool("objcopy").args(["-O", "binary"]).arg(&linked).arg(&flat))?;
    run(tool("nm").args(["--extern-only", "--defined-only"]).arg(&linked))
}

fn module(name: &str, symbol_list: &str) -> Result<String> {
    let (mut constants, mut symbols) = (String::new(), String::new());
    for line in symbol_list.lines() {
        let [value, kind, symbol] = line.split_whitespace().collect::<Vec<&str>>()[..] else {
            return Err(format!("cannot read the symbol {line:?} of {name}").into());
        };
        let (value, is_code) = (u64::from_str_radix(value, 16)? as u32, kind == "T");
        write!(symbols, "Symbol {{ name: {symbol:?}, value: {value}, is_code: {is_code} }}, ")?;
        if !symbol.starts_with('_') {
            writeln!(constants, "pub const {}: u32 = {value:#x};", symbol.to_uppercase())?;
        }
    }
    Ok(format!(
        r#"pub mod {name} {{
use crate::backend::arch::cell::{{Image, Symbol}};
pub static IMAGE: Image = Image {{
    name: "{name}",
    bytes: include_bytes!(concat!(env!("OUT_DIR"), "/{name}.bin")),
    symbols: &[{symbols}],
}};
{constants}}}
"#
    ))
}
