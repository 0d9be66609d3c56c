//! The probes behind the `lanecurve-checks` program.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod answers;
mod backends;
mod case;
mod cases;
mod controls;
mod registers;
mod rounding;
mod taint;
mod timing;
mod trace;

use std::time::Duration;

use anyhow::{Result, bail};

use backends::Chosen;

const USAGE: &str = "usage: lanecurve-checks compiled | available | answers | stepper
       lanecurve-checks force BACKEND
       lanecurve-checks (taint | trace | registers | rounding | timing SECONDS) FILTER BACKEND...";

pub fn run(args: &[&str]) -> Result<()> {
    let select = |names, filter| cases::select(&Chosen::detected(names)?, filter);
    match args {
        ["compiled"] => println!("{}", backends::compiled().join("\n")),
        ["available"] => println!("{}", backends::available().join("\n")),
        ["answers"] => answers::check(&Chosen::detected(&backends::available())?)?,
        ["stepper"] => trace::check_stepper(&select(&["portable64"], "MontgomeryPoint")?[0])?,
        // SAFETY: this is the control that is meant to die of SIGILL.
        ["force", name] => answers::check(&unsafe { Chosen::forced(&[name]) }?)?,
        ["taint", filter, names @ ..] => {
            // SAFETY: Valgrind runs ADX although it hides it from detection, and it ends the
            // process at any instruction that it cannot run.
            taint::check(&cases::select(&unsafe { Chosen::forced(names) }?, filter)?)?
        }
        ["trace", filter, names @ ..] => trace::check(&select(names, filter)?)?,
        ["registers", filter, names @ ..] => registers::check(&select(names, filter)?)?,
        ["rounding", filter, names @ ..] => rounding::check(&select(names, filter)?)?,
        ["timing", seconds, filter, names @ ..] => {
            timing::check(&select(names, filter)?, Duration::try_from_secs_f64(seconds.parse()?)?)?
        }
        _ => bail!(USAGE),
    }
    Ok(())
}
