//! One installation of OpenSSL, with a scratch directory and configurations of our own.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::support::guide;
use crate::support::tool::{Run, require, root};

const GUIDE_MODULE: &str = "/usr/local/lib/liblanecurve_openssl.so";

/// Which configuration a program gets.
#[derive(Clone, Copy, Debug)]
pub enum Setup {
    /// The file that the release ships.
    Stock,
    /// That file, with the guide's lines at its end.
    Guide,
    /// The same with `spy.c` in between, for [`Release::calls`].
    Spied,
}

pub struct Release {
    pub prefix: PathBuf,
    dir: TempDir,
}

impl Release {
    pub fn new(prefix: PathBuf, module: &Path) -> Result<Self> {
        let release = Self { prefix, dir: TempDir::new()? };
        let log = release.path("calls");
        fs::write(&log, "")?;
        release.compile(
            "spy",
            &["-shared", &format!("-DMODULE={module:?}"), &format!("-DLOG={log:?}")],
        )?;

        let stock = fs::read_to_string(release.prefix.join("ssl/openssl.cnf"))?;
        let lines = guide::block("openssl.md", "ini")?;
        ensure!(lines.contains(GUIDE_MODULE), "the guide names another path");
        let loading = |module: &Path| lines.replace(GUIDE_MODULE, &module.to_string_lossy());
        let additions = [
            (Setup::Stock, String::new()),
            (Setup::Guide, loading(module)),
            (Setup::Spied, loading(&release.path("spy"))),
        ];
        for (setup, addition) in additions {
            fs::write(release.configuration(setup), format!("{stock}\n{addition}"))?;
        }
        Ok(release)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn configuration(&self, setup: Setup) -> PathBuf {
        self.path(&format!("{setup:?}.cnf"))
    }

    /// Builds a file of `crates/openssl/tests`, under its name without `.c`.
    pub fn compile(&self, name: &str, flags: &[&str]) -> Result<()> {
        let prefix = self.prefix.display();
        require("cc", "gcc")?
            .args(["-O1", "-fPIC", "-pthread", "-Wall", "-Wextra", "-Werror"])
            .args(flags)
            .arg(root().join(format!("crates/openssl/tests/{name}.c")))
            .args([format!("-I{prefix}/include"), format!("-L{prefix}/lib")])
            .args([&format!("-Wl,-rpath,{prefix}/lib"), "-lcrypto", "-ldl", "-o"])
            .arg(self.path(name))
            .run()
    }

    pub fn command(&self, setup: Setup, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("OPENSSL_CONF", self.configuration(setup)).env_remove("LD_LIBRARY_PATH");
        command.current_dir(&self.dir);
        command
    }

    /// Gives a command the guide's configuration, with more lines in the provider's section.
    pub fn with_setting<'a>(
        &self,
        command: &'a mut Command,
        lines: &str,
    ) -> Result<&'a mut Command> {
        let guide = fs::read_to_string(self.configuration(Setup::Guide))?;
        let file = self.path("setting.cnf");
        fs::write(&file, format!("{guide}\n[lanecurve_sect]\n{lines}\n"))?;
        Ok(command.env("OPENSSL_CONF", file))
    }

    /// With arguments that contain no spaces.
    pub fn openssl(&self, setup: Setup, arguments: &str) -> Command {
        let mut command = self.command(setup, self.prefix.join("bin/openssl"));
        command.args(arguments.split_whitespace());
        command
    }

    /// What has reached the provider since last asked: `g` for each generation, `d` for each
    /// derivation.
    pub fn calls(&self) -> Result<String> {
        let calls = fs::read_to_string(self.path("calls"))?;
        fs::write(self.path("calls"), "")?;
        Ok(calls)
    }
}
