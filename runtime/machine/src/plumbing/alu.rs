//! Works out once how an arithmetic instruction gets its arguments and where its results go.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{
    Access, Element, Feature, Modifier, Operand, RegisterFile, Role, Type, WaveSize,
};

use super::dpp::Dpp;
use super::lane::{ARGS, Alu, Function, Signed};
use super::op::{Execute, Op, Plan};
use super::pass::Pass;
use super::source::{Merge, Select, Source};
use super::sweep::{Input, Lanes};
use super::{scalar, vector};
use crate::FaultKind;
use crate::context::{Context, Step};
use crate::fpu::{Bf16, Denormals, F16, Float, Fpu};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;
use crate::wave::vectors::row;

#[derive(Clone)]
pub(crate) struct AluPlan {
    pub(crate) function: Function,
    /// Whether it computes one value for the whole wave.
    pub(crate) is_scalar: bool,
    /// Whether the float mode has a say.
    pub(super) uses_mode: bool,
    pub(crate) writes_scc: bool,
    pub(crate) writes_exec: bool,
    /// Where the value goes.
    pub(crate) dst: Storage,
    /// How many registers it fills.
    pub(crate) dst_words: u8,
    /// Where the lanes' flags go.
    pub(crate) flags: Storage,
    pub(crate) merge: Merge,
    pub(crate) pass: Pass,
    /// How it runs, if it is a vector instruction.
    pub(super) path: Execute,
    pub(super) wave_size: WaveSize,
    pub(crate) extras: Option<Box<Extras>>,
}

/// What most instructions do without.
#[derive(Clone)]
pub(crate) struct Extras {
    /// The pass for a packed instruction's upper halves.
    pub(super) upper: Option<Pass>,
    pub(super) dpp: Option<Dpp>,
    /// The type of a float result.
    pub(super) float: Option<Element>,
    /// Whether one call of the behaviour gives two such results, side by side.
    pub(super) is_packed: bool,
    pub(super) omod: u32,
}

pub(crate) fn plan_alu(op: &mut Op, mut function: Function) {
    let instruction = op.instruction;
    let format = instruction.format();
    let dst = instruction.operand(Role::Dst);
    let value = dst.filter(|dst| dst.ty != Type::Mask);
    let flags = instruction
        .operand(Role::CarryOut)
        .or(dst.filter(|_| value.is_none()));
    let is_scalar = !op.is_vector() || value.is_some_and(|it| op.place_of(&it).row().is_none());
    let lanes = lanes(op);
    let pass = Pass::new(&sources(op, false), lanes);
    let is_pairwise = op.has(Trait::Pairwise);
    let extras = Extras {
        upper: is_pairwise.then(|| Pass::new(&sources(op, true), lanes)),
        dpp: Dpp::of(op),
        float: value.map(|dst| dst.ty.element()).filter(|it| it.is_float()),
        is_packed: !is_pairwise
            && value.is_some_and(|it| [Type::F16x2, Type::Bf16x2].contains(&it.ty)),
        omod: match op.has(Trait::IgnoresOmod) {
            true => 0,
            false => op.modifier(Modifier::Omod),
        },
    };
    // Lane loops neither scale nor saturate, and they flush and clamp only single precision.
    let is_single = extras.float == Some(Element::F32);
    if extras.omod != 0 || (lanes.alu.flushes || lanes.alu.clamp) && !is_single {
        function.all = None;
    }
    let is_simple =
        extras.upper.is_none() && extras.dpp.is_none() && extras.omod == 0 && !lanes.alu.clamp;
    let mut plan = AluPlan {
        function,
        is_scalar,
        uses_mode: instruction.operands().any(|it| it.ty.element().is_float()),
        writes_scc: format.writes(RegisterFile::Scc),
        writes_exec: format.writes(RegisterFile::Exec),
        dst: value.map_or(Storage::None, |it| op.place_of(&it)),
        dst_words: value.and_then(|it| it.register()).map_or(0, |it| it.words),
        flags: flags.map_or(Storage::None, |it| op.place_of(&it)),
        merge: match value {
            Some(dst) if !is_scalar => Merge::new(op, &dst, op.facts().keeps_other_half),
            _ => Merge::WHOLE,
        },
        pass,
        path: vector::general::<2>,
        wave_size: instruction.isa().wave_size(),
        extras: (!is_simple).then(|| Box::new(extras)),
    };
    if !is_scalar {
        plan.connect();
    }
    let is_bare = plan.is_bare();
    op.execute = match (is_scalar, is_bare) {
        (true, _) if op.has(Trait::SavesExec) => scalar::change_exec,
        (true, true) => scalar::integer,
        (true, _) => scalar::general,
        (false, _) => plan.path,
    };
    op.plan = Plan::Alu(plan);
}

/// How `op` calls its behaviour, before the rows are known.
fn lanes(op: &Op) -> Lanes {
    let negations = op.modifier(Modifier::NegLo);
    let target = op.instruction.isa().target();
    let alu = Alu {
        clamp: op.modifier(Modifier::Clamp) != 0 && !op.has(Trait::IgnoresClamp),
        table: op.modifier(Modifier::Bitop3) as u8,
        signed: Signed([negations & 1 != 0, negations & 2 != 0]),
        unsigned_zero: target.has(Feature::UnsignedZeroFp8),
        flushes: op.has(Trait::Flushes),
        ..Alu::PLAIN
    };
    Lanes {
        inputs: [Input::of_wave(0); ARGS],
        output: [0; 2],
        alu,
    }
}

/// The named sources, then a destination that is also read, then the unnamed ones.
fn sources(op: &Op, upper: bool) -> Vec<Source> {
    let (instruction, format) = (op.instruction, op.instruction.format());
    let with = |access| move |operand: &Operand| operand.access == access;
    let named = instruction.operands().filter(with(Access::Read));
    let named = named.chain(instruction.operands().filter(with(Access::ReadWrite)));
    let mut list: Vec<_> = named
        .map(|operand| Source::new(op, &operand, upper))
        .collect();
    if format.reads(RegisterFile::Scc) {
        list.push(Source::plain(Storage::Computed(RegisterFile::Scc, 1)));
    }
    if format.reads(RegisterFile::Vcc) {
        list.push(Source {
            is_mask: true,
            ..Source::plain(Storage::Pair(Scalar::VCC))
        });
    }
    if op.has(Trait::SavesExec) {
        list.push(Source::plain(Storage::Pair(Scalar::EXEC)));
    }
    if op.has(Trait::Reversed) {
        list.swap(0, 1);
    }
    list
}

/// One argument of a [`Formula`].
#[derive(Clone, Copy)]
pub(crate) enum Argument {
    Word(Storage),
    Pair(Storage),
    /// The lane's bit of a mask.
    Mask(Storage),
}

/// An instruction that only calls a behaviour which takes terms, with no modifier on its operands.
pub(crate) struct Formula {
    pub(crate) call: super::terms::TermCall,
    /// Two formulas with one identity compute the same.
    pub(crate) identity: u64,
    pub(crate) alu: Alu,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) dst: Storage,
    pub(crate) dst_words: usize,
    pub(crate) flags: Storage,
    pub(crate) writes_scc: bool,
    pub(crate) writes_exec: bool,
}

impl Op {
    pub(crate) fn formula(&self) -> Option<Formula> {
        let Plan::Alu(plan) = &self.plan else {
            return None;
        };
        let sources = sources(self, false);
        let has_halves = self.instruction.operands().any(|it| it.ty.is_half());
        let is_modified =
            plan.extras.is_some() || self.instruction.modifier(Modifier::DstSel).is_some();
        let is_special = self.second.is_some() || self.has(Trait::SavesExec) || has_halves;
        let is_plain = |it: &Source| it.select == Select::Whole && it.cleared | it.flipped == 0;
        if is_modified || is_special || !sources.iter().all(is_plain) {
            return None;
        }
        let argument = |source: &Source| match source {
            _ if source.is_mask => Argument::Mask(source.place),
            _ if source.wide || !self.is_vector() => Argument::Pair(source.place),
            _ => Argument::Word(source.place),
        };
        Some(Formula {
            call: plan.function.symbolic?,
            identity: (self.instruction.isa().target() as u64) << 32
                | self.instruction.opcode() as u64,
            alu: plan.pass.lanes.alu,
            arguments: sources.iter().map(argument).collect(),
            dst: plan.dst,
            dst_words: plan.dst_words.into(),
            flags: plan.flags,
            writes_scc: plan.writes_scc,
            writes_exec: plan.writes_exec,
        })
    }

    /// The plan of an instruction that [`plan_alu`] has chosen the plumbing for.
    #[inline]
    pub(crate) fn alu_plan(&self) -> &AluPlan {
        match &self.plan {
            Plan::Alu(plan) => plan,
            _ => unreachable!("arithmetic has a plan"),
        }
    }
}

impl AluPlan {
    /// Whether it only calls its behaviour, on integers as they are.
    pub(crate) fn is_bare(&self) -> bool {
        self.extras.is_none() && !self.uses_mode && self.pass.sources.iter().all(Source::is_plain)
    }

    /// The pass for a packed instruction's upper halves.
    #[inline]
    pub(crate) fn upper(&self) -> Option<&Pass> {
        self.extras.as_ref()?.upper.as_ref()
    }

    #[inline]
    pub(crate) fn dpp(&self) -> Option<&Dpp> {
        self.extras.as_ref()?.dpp.as_ref()
    }

    /// Works out the rows and the path from the places.
    pub(super) fn connect(&mut self) {
        let (moved, output) = (
            self.dpp().map(|it| it.argument),
            self.dst.row().unwrap_or(row::RESULT),
        );
        for pass in self.passes() {
            pass.connect(moved, output);
        }
        self.path = self.quickest_path();
    }

    fn passes(&mut self) -> impl Iterator<Item = &mut Pass> {
        let upper = self.extras.as_mut().and_then(|it| it.upper.as_mut());
        std::iter::once(&mut self.pass).chain(upper)
    }

    /// The quickest path that a vector instruction may take.
    fn quickest_path(&self) -> Execute {
        let has_flags = self.flags != Storage::None || self.writes_exec;
        let fills = &self.pass.fills;
        let is_direct = self.merge == Merge::WHOLE && fills.is_empty() && !has_flags;
        match (&self.extras, self.wave_size) {
            (Some(_), WaveSize::Wave32) => vector::general::<1>,
            (Some(_), WaveSize::Wave64) => vector::general::<2>,
            (None, WaveSize::Wave32) if is_direct => vector::direct::<1>,
            (None, WaveSize::Wave64) if is_direct => vector::direct::<2>,
            (None, WaveSize::Wave32) => vector::prepared::<1>,
            (None, WaveSize::Wave64) => vector::prepared::<2>,
        }
    }

    /// Whether it has a loop, and the host's arithmetic will do for it in this float mode.
    #[inline]
    pub(crate) fn has_loop_for(&self, fpu: &Fpu) -> bool {
        self.function.all.is_some() && (!self.uses_mode || fpu.is_usual())
    }

    /// Moves the operand with `role` to the vector registers that lie `distance` rows away.
    pub(super) fn move_operand(&mut self, role: Role, distance: i16) {
        if role == Role::Dst {
            self.dst = self.dst.moved(distance);
        }
        for source in self.passes().flat_map(|pass| &mut pass.sources) {
            if source.role == Some(role) {
                source.place = source.place.moved(distance);
            }
        }
        self.connect();
    }

    /// The unit as this instruction sees it in a wave whose own is `fpu`.
    #[inline]
    pub(super) fn unit(&self, fpu: Fpu) -> Alu {
        let alu = self.pass.lanes.alu;
        let fpu = match alu.flushes {
            true => fpu.with_mode(fpu.mode().denormals(Denormals::FLUSH)),
            false => fpu,
        };
        Alu { fpu, ..alu }
    }

    /// Scales and clamps a float result.
    pub(super) fn finish(&self, alu: &mut Alu, value: u64) -> u64 {
        fn finish<F: Float>(alu: &mut Alu, extras: &Extras, value: u64) -> u64 {
            let mut element = |bits: u64| {
                let scaled = alu.fpu.omod(F::from_raw(bits), extras.omod);
                let result = if alu.clamp {
                    alu.fpu.clamp(scaled)
                } else {
                    scaled
                };
                result.raw()
            };
            match extras.is_packed {
                true => element(value >> 16) << 16 | element(value),
                false => element(value),
            }
        }
        let Some(extras) = &self.extras else {
            return value;
        };
        match extras.float {
            Some(Element::F16) => finish::<F16>(alu, extras, value),
            Some(Element::Bf16) => finish::<Bf16>(alu, extras, value),
            Some(Element::F32) => finish::<f32>(alu, extras, value),
            Some(Element::F64) => finish::<f64>(alu, extras, value),
            _ => value,
        }
    }
}

impl Context<'_> {
    /// Sets the flags of what `alu` has raised, and traps on those that are enabled.
    pub(super) fn raise(&mut self, alu: &Alu) -> Step {
        let (raised, facts) = (alu.fpu.raised().bits(), self.wave.facts);
        if raised == 0 {
            return Ok(());
        }
        self.wave
            .put(facts.exceptions, self.wave.get(facts.exceptions) | raised);
        match raised & self.wave.get(facts.exception_enables) {
            enabled if enabled == 0 || self.wave.is_privileged() => Ok(()),
            enabled => self.fail(FaultKind::Exception(enabled)),
        }
    }
}
