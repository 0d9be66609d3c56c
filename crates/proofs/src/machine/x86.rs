//! Inline assembly: the x86-64 instructions that the library uses, and on any target a comment.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigInt;

use super::tokens::Type;
use super::{Machine, Value};
use crate::logic::{Bitwise, Poly};

/// An instruction forgets each flag that it may change and that is not modelled for it.
#[derive(Default)]
struct Flags {
    carry: Option<Poly>,
    overflow: Option<Poly>,
    /// What `test` saw.
    tested: Option<Poly>,
    /// The two operands of an addition, its carry and its width.
    sum: Option<([Poly; 2], Poly, u32)>,
}

#[derive(Default)]
struct Cpu {
    /// By the name of a register such as `dx`, or else by the number of an operand.
    registers: HashMap<String, Poly>,
    /// The register of each operand.
    operands: Vec<String>,
    outputs: usize,
    flags: Flags,
}

impl Cpu {
    fn register(&self, operand: &str) -> Option<(String, u32)> {
        if let Some(operand) = operand.strip_prefix("${") {
            let (number, size) = operand.split_once(':')?;
            let bits = [("q}", 64), ("k}", 32)].iter().find(|known| known.0 == size)?.1;
            return Some((self.operands.get(number.parse::<usize>().ok()?)?.clone(), bits));
        }
        let bits = [("r", 64), ("e", 32)].iter().find(|known| operand.starts_with(known.0))?.1;
        Some((operand[1..].into(), bits))
    }
}

impl Machine<'_> {
    pub(super) fn assembly(
        &mut self,
        text: &str,
        constraints: &str,
        inputs: &[Value],
        widths: &[u32],
        returned: &Type,
    ) -> Result<Value> {
        let (mut cpu, mut inputs) = (Cpu::default(), inputs.iter().zip(widths));
        for constraint in constraints.split(',').filter(|c| !c.is_empty() && !c.starts_with('~')) {
            // An output that is not marked as written early might share a register with an input.
            let output = constraint.strip_prefix("=&");
            ensure!(output.is_some() || !constraint.starts_with('='), "a late output");
            let class = output.unwrap_or(constraint);
            let register = match class.parse::<usize>() {
                Ok(tied) => cpu.operands[tied].clone(),
                Err(_) if class == "r" => cpu.operands.len().to_string(),
                Err(_) => class.trim_matches(['{', '}']).into(),
            };
            if output.is_some() {
                cpu.outputs += 1;
            } else {
                let (value, bits) = inputs.next().context("too few inputs")?;
                ensure!(
                    *bits == self.program.pointer_bits,
                    "an input fills only part of a register"
                );
                cpu.registers.insert(register.clone(), value.poly(*bits)?);
            }
            cpu.operands.push(register);
        }
        let lines = text.lines().map(str::trim);
        for line in
            lines.filter(|line| !line.starts_with("/*") && !["", ".rept 1", ".endr"].contains(line))
        {
            self.x86(&mut cpu, line).with_context(|| line.to_owned())?;
        }
        let output = |index: usize, stated: &Type| -> Result<Value> {
            let value = cpu.registers.get(&cpu.operands[index]).cloned();
            value.map_or(Ok(Value::Undefined), |value| Ok(Value::new(value, stated.bits()?)))
        };
        match returned {
            Type::Struct(types) => {
                let fields = types.iter().enumerate().map(|(index, stated)| output(index, stated));
                Ok(Value::Fields(fields.collect::<Result<_>>()?))
            }
            single => output(0, single),
        }
    }

    fn x86(&mut self, cpu: &mut Cpu, line: &str) -> Result<()> {
        let (opcode, operands) = line.split_once(' ').unwrap_or((line, "rdx"));
        let operands: Vec<&str> = operands.split(',').map(str::trim).collect();
        if opcode == "mov" && operands[0].starts_with('[') {
            ensure!(matches!(cpu.register(operands[1]), Some((_, 64))), "not a whole register");
            let address = Value::new(self.effective_address(cpu, operands[0])?, 64).address()?;
            let word = self.source(cpu, operands[1])?;
            self.write(address, &[word], 64);
            return Ok(());
        }
        let bits = cpu.register(operands[0]).context("the first operand is no register")?.1;
        let mut source = |index: usize| -> Result<Poly> { self.source(cpu, operands[index]) };
        let flag =
            |flag: &Option<Poly>| -> Result<Poly> { flag.clone().context("an unknown flag") };
        let result = match opcode {
            "mov" => source(1)?,
            "lea" => self.effective_address(cpu, operands[1])?,
            "mulx" => {
                let factors = [&source(2)?, &self.source(cpu, "rdx")?];
                let (low, high) = self.logic.mul_words(factors, bits);
                self.assign(cpu, operands[1], low)?;
                high
            }
            "add" | "adc" | "sub" | "sbb" => {
                let terms = [source(0)?, source(1)?];
                let carry = if matches!(opcode, "adc" | "sbb") {
                    flag(&cpu.flags.carry)?
                } else {
                    0.into()
                };
                let adds = opcode.starts_with('a');
                let (result, out) = match adds {
                    true => self.logic.add_words(terms.each_ref(), &carry, bits),
                    false => self.logic.sub_words(terms.each_ref(), &carry, bits),
                };
                let sum = adds.then_some((terms, carry, bits));
                cpu.flags = Flags { carry: Some(out), sum, ..Flags::default() };
                result
            }
            "adcx" | "adox" => {
                let terms = [&source(0)?, &source(1)?];
                cpu.flags.sum = None;
                let chain =
                    if opcode == "adcx" { &mut cpu.flags.carry } else { &mut cpu.flags.overflow };
                let (result, out) = self.logic.add_words(terms, &flag(chain)?, bits);
                *chain = Some(out);
                result
            }
            "btr" | "sar" => {
                let value = source(0)?;
                let (result, carry) = match (opcode, operands[1], bits) {
                    ("btr", "63", 64) => {
                        let word = self.logic.unsigned(&value, bits);
                        self.logic.split(&word, 63)
                    }
                    ("sar", "1", _) => {
                        let word = self.logic.signed(&value, bits);
                        let (bit, half) = self.logic.split(&word, 1);
                        (half, bit)
                    }
                    _ => bail!("not modelled"),
                };
                cpu.flags = Flags { carry: Some(carry), ..Flags::default() };
                result
            }
            "imul" | "neg" | "inc" => {
                let result = match (opcode, operands.len()) {
                    ("imul", 3) => source(1)? * source(2)?,
                    ("neg", _) => -source(0)?,
                    ("inc", _) => source(0)? + 1,
                    _ => bail!("not modelled"),
                };
                cpu.flags = Flags::default();
                result
            }
            "xor" => {
                let result = if operands[0] == operands[1] {
                    0.into()
                } else {
                    let operands = [&source(0)?, &source(1)?];
                    self.logic.bitwise(Bitwise::Xor, operands, bits)
                };
                cpu.flags =
                    Flags { carry: Some(0.into()), overflow: Some(0.into()), ..Flags::default() };
                result
            }
            "cqo" => {
                let value = self.source(cpu, "rax")?;
                self.logic.shift_signed(&value, 64, 63)
            }
            "test" if operands[0] == operands[1] => {
                let value = source(0)?;
                cpu.flags =
                    Flags { tested: Some(self.logic.unsigned(&value, bits)), ..Flags::default() };
                return Ok(());
            }
            _ => {
                let (old, new) = (source(0)?, source(1)?);
                let condition = match (opcode, &cpu.flags.sum) {
                    ("cmovc", _) => flag(&cpu.flags.carry)?,
                    ("cmovnc", _) => -flag(&cpu.flags.carry)? + 1,
                    ("cmovnz", _) => self.logic.is_negative(&-flag(&cpu.flags.tested)?),
                    ("cmovg", Some(([a, b], carry, bits))) => {
                        let sum = self.logic.signed(a, *bits) + self.logic.signed(b, *bits) + carry;
                        self.logic.is_negative(&-sum)
                    }
                    _ => bail!("not modelled"),
                };
                self.logic.choose(&condition, old, new)
            }
        };
        self.assign(cpu, operands[0], result)
    }

    fn assign(&mut self, cpu: &mut Cpu, operand: &str, value: Poly) -> Result<()> {
        let (register, bits) = cpu.register(operand).context("not a register")?;
        ensure!(cpu.operands[..cpu.outputs].contains(&register), "the register is not an output");
        let value = if bits == 32 { self.logic.unsigned(&value, 32) } else { value };
        cpu.registers.insert(register, value);
        Ok(())
    }

    fn source(&mut self, cpu: &Cpu, operand: &str) -> Result<Poly> {
        if operand.starts_with('[') {
            let address = Value::new(self.effective_address(cpu, operand)?, 64).address()?;
            return self.load(address, 64).poly(64);
        }
        match cpu.register(operand) {
            Some((register, _)) => {
                cpu.registers.get(&register).cloned().context("an unset register")
            }
            None => Ok(BigInt::from(operand.parse::<i32>()?).into()),
        }
    }

    fn effective_address(&mut self, cpu: &Cpu, operand: &str) -> Result<Poly> {
        let mut product = |term: &str| -> Result<Poly> {
            term.split('*')
                .try_fold(Poly::from(1), |p, factor| Ok(p * self.source(cpu, factor.trim())?))
        };
        operand.trim_matches(['[', ']']).split('+').map(&mut product).sum()
    }
}
