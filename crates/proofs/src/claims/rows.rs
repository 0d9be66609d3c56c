//! Rows of words, from which each multiplier builds the products of any prime field.

use anyhow::Result;

use super::number::{Bounds, constants, join};
use super::{Claims, instances};
use crate::logic::power;
use crate::machine::{Address, Machine, Program, Value};

/// Where a `Row` has its lowest word, and the rest.
pub fn places(m: &mut Machine, row: Address, count: usize) -> Result<[Address; 2]> {
    let function = format!("proof_subjects::place_of_lowest::<{count}>");
    let lowest = usize::try_from(&constants(m, &function, 1, m.program.pointer_bits)?[0])?;
    Ok([row + lowest, row + if lowest == 0 { 8 } else { 0 }])
}

/// Puts in place of each long row and square what is proved of it here, which leaves far fewer unknowns.
pub fn stub_long_ones(m: &mut Machine) {
    for count in 3..=9 {
        m.stub(&format!("<Plain as Rows>::row::<{count}>"), move |m, _, arguments| {
            let sum = join(&m.read_unsigned(arguments[1].address()?, count, 64)?, 64);
            let words = join(&m.read_unsigned(arguments[2].address()?, count, 64)?, 64);
            let factor = m.logic.unsigned(&arguments[3].poly(64)?, 64);
            let row = m.logic.words(&(sum + words * factor), count as u32 + 1);
            let [lowest, rest] = places(m, arguments[0].address()?, count)?;
            m.write(lowest, &row[..1], 64);
            m.write(rest, &row[1..], 64);
            Ok(Value::Undefined)
        });
        m.stub(&square_name(count), move |m, _, arguments| {
            let value = join(&m.read_unsigned(arguments[1].address()?, count, 64)?, 64);
            let square = m.logic.words(&(&value * &value), 2 * count as u32);
            m.write(arguments[0].address()?, &square, 64);
            Ok(Value::Undefined)
        });
    }
}

fn square_name(count: usize) -> String {
    format!("words::square::<{count}, Plain>")
}

fn square(m: &mut Machine, function: &str, count: usize) -> Result<()> {
    stub_long_ones(m);
    let input = Bounds::words(count, power(64 * count as u32) - 1).any(m);
    let at = m.call(function, &[input.at])?;
    let found = join(&m.read_unsigned(at, 2 * count, 64)?, 64);
    m.logic.prove_equal([&found, &(&input.value * &input.value)], "the square")
}

fn row(m: &mut Machine, function: &str, count: usize, adds: bool) -> Result<()> {
    let [sum, words, factor] =
        [count, count, 1].map(|n| Bounds::words(n, power(64 * n as u32) - 1).any(m));
    let at = m.call(function, &[sum.at, words.at, factor.at][usize::from(!adds)..])?;
    let [lowest, rest] = places(m, at, count)?;
    let found = [m.read_unsigned(lowest, 1, 64)?, m.read_unsigned(rest, count, 64)?].concat();
    let expected = sum.value * i32::from(adds) + words.value * factor.value;
    m.logic.prove_equal([&join(&found, 64), &expected], "the row")
}

pub fn add(claims: &mut Claims, program: &Program) -> Result<()> {
    for count in 3..=9 {
        claims.about(square_name(count), move |m, function| square(m, function, count));
    }
    for multiplier in instances(program, "<", " as Rows>::row::<9>")? {
        for (method, adds) in [("row", true), ("first_row", false), ("stored_row", true)] {
            for count in 1..=9 {
                let function = format!("<{multiplier} as Rows>::{method}::<{count}>");
                claims.about(function, move |m, function| row(m, function, count, adds));
            }
        }
    }
    Ok(())
}
