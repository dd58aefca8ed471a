//! Checks that a row's operands are what its behaviour takes and gives.
//!
//! The interpreter passes a lane's values as bits, so the compiler cannot see a mismatch: a missing
//! source would be zero, and a wide one would be cut short.

use wavetrap_spec::instructions::{Argument, InstructionSet, Row};

use crate::behaviours::{LaneFunction, LaneType};

/// One lane's share of an operand.
#[derive(Clone)]
struct Operand {
    /// The operand as the row has it, for messages.
    text: String,
    bits: u32,
    /// Its `element`, if it is one float.
    float: Option<String>,
}

impl Operand {
    fn unnamed(text: &str, bits: u32) -> Self {
        let (text, float) = (text.to_owned(), None);
        Self { text, bits, float }
    }

    fn is_flag(&self) -> bool {
        self.bits == LaneType::FLAG.bits
    }

    /// A float must have the behaviour's format. Integers need only fill as many registers, as
    /// hardware often reads or writes a part of one.
    fn suits(&self, ty: LaneType) -> bool {
        match (&self.float, ty.float) {
            (Some(own), Some(wanted)) => own == wanted,
            _ if self.is_flag() || ty == LaneType::FLAG => self.bits == ty.bits,
            _ => self.bits.div_ceil(32) == ty.bits.div_ceil(32),
        }
    }
}

/// A row, and the function that it names.
struct Call<'a> {
    set: &'a InstructionSet<'a>,
    row: &'a Row<'a>,
    function: &'a LaneFunction<'a>,
}

pub(crate) fn check(
    set: &InstructionSet,
    row: &Row,
    function: &LaneFunction,
) -> Result<(), String> {
    let call = Call { set, row, function };
    match set.unit_of(row) {
        Some("salu" | "valu") => call
            .check_sources(&call.sources())
            .and_then(|()| call.check_results()),
        _ => call.check_atomic(),
    }
}

impl Call<'_> {
    fn has(&self, wanted: &str) -> bool {
        self.row.signature.traits.iter().any(|it| it == wanted)
    }

    fn argument(&self, role: &str) -> Option<Operand> {
        let argument = self.row.signature.args.iter().find(|it| it.role == role)?;
        Some(self.operand(argument))
    }

    fn is_written(&self, argument: &Argument) -> bool {
        let mut roles = self.set.vocabulary.roles.iter();
        roles.any(|role| role.name == argument.role && role.written)
    }

    fn operand(&self, argument: &Argument) -> Operand {
        let text = format!("`{}:{}`", argument.role, argument.ty);
        let Ok(Some(ty)) = self.set.vocabulary.value_type(&argument.ty) else {
            return Operand::unnamed(&text, u32::BITS);
        };
        if ty.name == "mask" {
            return Operand::unnamed(&text, LaneType::FLAG.bits);
        }
        if self.has("mixed") && !self.is_written(argument) {
            let (bits, float) = (u32::BITS, Some("f32".to_owned()));
            return Operand { text, bits, float };
        }
        let bits = match ty.half || self.has("pairwise") {
            true => u16::BITS * u32::from(ty.words),
            false => u32::BITS * u32::from(ty.words),
        };
        let float = ty.is_float().then(|| ty.element.clone());
        Operand { text, bits, float }
    }

    /// The arguments of arithmetic in the interpreter's order: the named sources, then a
    /// destination that is also read, then the unnamed ones.
    fn sources(&self) -> Vec<Operand> {
        let signature = &self.row.signature;
        let args = signature.args.iter();
        let read = args
            .clone()
            .filter(|it| !self.is_written(it) && !it.read_and_written);
        let named = read.chain(args.filter(|it| it.read_and_written));
        let mut sources = Vec::from_iter(named.map(|it| self.operand(it)));
        for file in ["scc", "vcc"] {
            if self
                .set
                .selectors
                .class(file)
                .is_ok_and(|it| it.meets(signature.reads))
            {
                sources.push(Operand::unnamed(
                    &format!("`reads: {file}`"),
                    LaneType::FLAG.bits,
                ));
            }
        }
        if let Some(dst) = self.argument("dst").filter(|_| self.has("saves_exec")) {
            sources.push(Operand::unnamed("EXEC", dst.bits));
        }
        if self.has("reversed") && sources.len() > 1 {
            sources.swap(0, 1);
        }
        sources
    }

    fn check_sources(&self, sources: &[Operand]) -> Result<(), String> {
        let LaneFunction {
            name, parameters, ..
        } = self.function;
        // A comparison that is always true or false has operands that it does not look at.
        if sources.len() != parameters.len() && !parameters.is_empty() {
            let wanted = Vec::from_iter(parameters.iter().map(|it| it.name)).join(", ");
            let given = Vec::from_iter(sources.iter().map(|it| it.text.as_str())).join(", ");
            return Err(mismatch(format!(
                "`{name}` takes ({wanted}), but the row gives ({given})"
            )));
        }
        match sources
            .iter()
            .zip(parameters)
            .find(|(source, ty)| !source.suits(**ty))
        {
            Some((source, ty)) => Err(mismatch(format!(
                "`{name}` takes {} as a `{}`",
                source.text, ty.name
            ))),
            None => Ok(()),
        }
    }

    fn check_value(&self, dst: &Operand) -> Result<(), String> {
        let LaneFunction { name, results, .. } = self.function;
        match results.first() {
            Some(&ty) if dst.suits(ty) => Ok(()),
            Some(ty) => Err(mismatch(format!(
                "`{name}` gives a `{}` for {}",
                ty.name, dst.text
            ))),
            None => Err(mismatch(format!("`{name}` gives nothing for {}", dst.text))),
        }
    }

    fn check_results(&self) -> Result<(), String> {
        let LaneFunction { name, results, .. } = self.function;
        let gives_flag = results.contains(&LaneType::FLAG);
        let dst = self.argument("dst");
        match &dst {
            Some(dst) => self.check_value(dst)?,
            None if results[..] == [LaneType::FLAG] => {}
            None => {
                return Err(mismatch(format!(
                    "`{name}` gives a value, but the row has no `dst`"
                )));
            }
        }
        let carry_out = self.argument("carry_out");
        if carry_out.is_some() && !gives_flag {
            return Err(mismatch(format!("`{name}` gives no flag for `carry_out`")));
        }
        let writes = self.row.signature.writes;
        let writes_flag = self
            .set
            .selectors
            .class("scc exec")
            .is_ok_and(|it| it.meets(writes));
        let takes_flag = writes_flag || carry_out.is_some() || dst.is_some_and(|it| it.is_flag());
        if gives_flag && !takes_flag {
            let cause = format!(
                "`{name}` gives a flag, but the row has no mask for it and no `writes: scc`"
            );
            return Err(mismatch(cause));
        }
        Ok(())
    }

    /// An atomic's function takes the value in memory and then the data, and gives the new value.
    fn check_atomic(&self) -> Result<(), String> {
        let LaneFunction { name, results, .. } = self.function;
        let ([value], true) = (&results[..], self.has("atomic")) else {
            let cause =
                format!("`{name}` computes a value, which memory does only for an `atomic`");
            return Err(mismatch(cause));
        };
        let in_memory = Operand::unnamed("the value in memory", value.bits);
        let mut sources = vec![in_memory.clone()];
        sources.extend(self.argument("data0"));
        sources.extend(self.argument("data1"));
        if let ([_, data], true) = (&mut sources[..], self.has("compares")) {
            data.bits /= 2;
            sources.extend_from_within(1..);
        }
        if self.has("source_in_lds") {
            sources.push(in_memory);
        }
        self.check_sources(&sources)?;
        self.argument("dst")
            .map_or(Ok(()), |dst| self.check_value(&dst))
    }
}

fn mismatch(cause: String) -> String {
    format!("{cause}; change its `args`, or name another behaviour with `run`")
}
