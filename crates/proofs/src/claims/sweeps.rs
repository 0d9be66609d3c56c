//! Large moduli on words: the row of a sweep, and the products and squares that are made of it.

use anyhow::Result;

use super::number::{Bounds, Number, join};
use super::{Claims, instances, rows, words};
use crate::logic::{Poly, Range, power};
use crate::machine::{Machine, Program, Value};

fn any(m: &mut Machine, words: usize) -> Number {
    Bounds::words(words, power(64 * words as u32) - 1).any(m)
}

fn row(m: &mut Machine, function: &str) -> Result<()> {
    let [sum, block, factor, addend] = [8, 8, 1, 1].map(|words| any(m, words));
    let at = m.call(function, &[sum.at, block.at, factor.at, addend.at])?;
    let [lowest, rest] = rows::places(m, at, 8)?;
    let found = [m.read_unsigned(lowest, 1, 64)?, m.read_unsigned(rest, 8, 64)?].concat();
    let expected = sum.value + block.value * factor.value + addend.value;
    m.logic.prove_equal([&join(&found, 64), &expected], "the row")
}

fn diagonal(m: &mut Machine, function: &str) -> Result<()> {
    let (block, words, addend) = (any(m, 8), any(m, 4), Bounds::words(1, 4.into()).any(m));
    // A square is 0, 1, 4 or 9 modulo 16.
    let low = m.logic.mul_words([&words.limbs[0]; 2], 64).0;
    m.logic.assume(&low, Range::new(0, power(64) - 7));

    let at = m.call(function, &[block.at, words.at, addend.at])?;
    let found = [m.read_unsigned(block.at, 8, 64)?, m.read_unsigned(at, 1, 64)?].concat();
    m.logic.prove_within(&found[8], &Range::new(0, 2), "the carry's bound")?;
    let squares: Vec<Poly> = words.limbs.iter().map(|word| word * word).collect();
    let expected = block.value * 2 + join(&squares, 128) + addend.value;
    m.logic.prove_equal([&join(&found, 64), &expected], "the diagonal")
}

/// Puts in place of the row what is proved of it.
fn stub_row(m: &mut Machine) {
    m.stub("<Baseline as BlockRows>::row_plus", |m, _, arguments| {
        let sum = join(&m.read_unsigned(arguments[1].address()?, 8, 64)?, 64);
        let block = join(&m.read_unsigned(arguments[2].address()?, 8, 64)?, 64);
        let factor = m.logic.unsigned(&arguments[3].poly(64)?, 64);
        let addend = m.logic.unsigned(&arguments[4].poly(64)?, 64);
        let row = m.logic.words(&(sum + block * factor + addend), 9);
        let [lowest, rest] = rows::places(m, arguments[0].address()?, 8)?;
        m.write(lowest, &row[..1], 64);
        m.write(rest, &row[1..], 64);
        Ok(Value::Undefined)
    });
}

/// Of `N` factors, where a lone one is squared.
fn product<const N: usize>(m: &mut Machine, function: &str, blocks: usize) -> Result<()> {
    words::stub(m);
    rows::stub_long_ones(m);
    stub_row(m);
    let (factors, columns) = ([(); N].map(|()| any(m, 8 * blocks)), any(m, 16 * blocks));
    let [length, twice] = [blocks, 2 * blocks].map(|n| m.place(&[Poly::from(n as i32)], 64));
    let mut arguments: Vec<_> = factors.iter().flat_map(|factor| [factor.at, length]).collect();
    arguments.extend([columns.at, twice]);
    m.call(function, &arguments)?;

    let [left, right] = [&factors[0].value, &factors[N - 1].value];
    m.logic.note_product(left, right);
    let found = join(&m.read_unsigned(columns.at, 16 * blocks, 64)?, 64);
    m.logic.prove_equal([&found, &(left * right)], "the product")
}

pub fn add(claims: &mut Claims, program: &Program) -> Result<()> {
    for multiplier in instances(program, "<", " as BlockRows>::row_plus")? {
        claims.about(format!("<{multiplier} as BlockRows>::row_plus"), row);
        claims.about(format!("<{multiplier} as BlockRows>::add_diagonal"), diagonal);
    }
    for blocks in 1..=4 {
        claims.add(format!("sweeps::product, of {blocks} blocks"), move |m| {
            product::<2>(m, "sweeps::product::<Baseline>", blocks)
        });
        claims.add(format!("sweeps::square, of {blocks} blocks"), move |m| {
            product::<1>(m, "sweeps::square::<Baseline>", blocks)
        });
    }
    Ok(())
}
