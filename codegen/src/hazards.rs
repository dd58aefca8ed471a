//! Emits the hazards, and the counters that instructions take.

use std::fmt::Debug;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use wavetrap_spec::Problems;
use wavetrap_spec::hazards::{
    Event, Fence, Hazard, Hazards, Mark, Mend, MendOperand, Pattern, Rule, Step, Window,
};

use crate::conditions::{condition, field, file_ranges, quantity, selection};
use crate::tokens::{Pool, by_target, camel, number, option, target_set};

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let spec = Hazards::load()?;
    let passes = spec.passes.iter().map(|(products, place)| {
        let products = condition(products);
        quote! { (#products, #place) }
    });
    let hazards = spec.hazards.iter().map(hazard);
    let mut orders = Pool::new();
    let events = spec.events.iter().map(|it| event(it, &mut orders));
    let fences = spec.fences.iter().map(fence);
    let waits = spec.waits.iter().map(|(_, mends)| by_target(mends, mend));
    let nop_mask = number(spec.nop_bits.mask());
    let count = spec.events.len();
    Ok(quote! {
        const _: () = assert!(#count <= 64, "a set of events has 64 bits");
        pub(crate) static PASSES: &[(Condition, usize)] = &[#(#passes),*];
        pub(crate) static HAZARDS: &[Hazard] = &[#(#hazards),*];
        pub(crate) static EVENTS: &[Event] = &[#(#events),*];
        pub(crate) static FENCES: &[Fence] = &[#(#fences),*];
        pub(crate) static WAITS: [ByTarget<Mend>; Counter::ALL.len()] = [#(#waits),*];
        pub(crate) const NOP_MASK: u8 = #nop_mask;
    })
}

/// The runtime's variant of the same name as one of the spec's.
fn variant(kind: &str, value: impl Debug) -> TokenStream {
    let (kind, value) = (
        format_ident!("{kind}"),
        format_ident!("{}", format!("{value:?}")),
    );
    quote! { #kind::#value }
}

fn rule(spec: &Rule) -> TokenStream {
    let Rule {
        name,
        source,
        caution,
        ..
    } = spec;
    let text = match caution {
        true => format!(
            "{} No manual says so: this rests on the caution of compilers, and shipping code that \
             breaks it may work.",
            spec.doc
        ),
        false => spec.doc.clone(),
    };
    let targets = target_set(spec.targets);
    let needs = option(spec.needs.map(|(assumption, holds)| {
        let assumption = variant("Assumption", assumption);
        quote! { (#assumption, #holds) }
    }));
    quote! {
        Rule {
            name: #name,
            text: #text,
            source: #source,
            is_caution: #caution,
            targets: #targets,
            needs: #needs,
        }
    }
}

fn pattern(spec: &Pattern) -> TokenStream {
    let alternatives = spec.iter().map(|alternative| {
        let condition = condition(&alternative.condition);
        let marks = alternative.marks.iter().map(|mark| match mark {
            Mark::Selection(spec) => {
                let selection = selection(spec);
                quote! { Mark::Selection(#selection) }
            }
            Mark::File(name) => {
                let name = camel(name);
                quote! { Mark::File(RegisterFile::#name) }
            }
            Mark::Hwreg => quote! { Mark::Hwreg },
        });
        quote! { Alternative { condition: #condition, marks: &[#(#marks),*] } }
    });
    quote! { Pattern(&[#(#alternatives),*]) }
}

fn window(spec: &Window) -> TokenStream {
    let states = by_target(&spec.states, |states| quote! { [#(#states),*] });
    let valus = option(spec.valus.map(|valus| quote! { [#(#valus),*] }));
    let trans = option(spec.trans);
    let clause = option(spec.clause.as_ref().map(quantity));
    quote! { Window { states: #states, valus: #valus, trans: #trans, clause: #clause } }
}

fn step(spec: &Step) -> TokenStream {
    let (taken_by, unless) = (pattern(&spec.pattern), pattern(&spec.unless));
    let window = option(spec.window.as_ref().map(window));
    let same_instruction = spec.same_instruction;
    quote! {
        Step {
            pattern: #taken_by,
            window: #window,
            unless: #unless,
            same_instruction: #same_instruction,
        }
    }
}

fn mend(spec: &Mend) -> TokenStream {
    let opcode = camel(&spec.opcode);
    let operands = spec.operands.iter().map(|operand| match operand {
        MendOperand::Number(number) => quote! { MendOperand::Number(#number) },
        MendOperand::Register(file) => {
            let file = camel(file);
            quote! { MendOperand::Register(RegisterFile::#file) }
        }
        MendOperand::Cleared(spec) => {
            let field = field(spec);
            quote! { MendOperand::Cleared(#field) }
        }
    });
    quote! { Mend { opcode: Opcode::#opcode, operands: &[#(#operands),*] } }
}

fn counter(name: &str) -> TokenStream {
    let name = camel(name);
    quote! { Counter::#name }
}

fn hazard(spec: &Hazard) -> TokenStream {
    let Hazard {
        pairs, until_done, ..
    } = spec;
    let rule = rule(&spec.rule);
    let given = option(spec.given.map(|it| variant("GivenKind", it)));
    let marks = file_ranges(&spec.marks);
    let steps = spec.steps.iter().map(step);
    let then = pattern(&spec.then);
    let unless_run = option(spec.unless_run.as_ref().map(|run| {
        let (opcode, wave32, wave64) = (camel(&run.of), run.wave32, run.wave64);
        quote! { Run { opcode: Opcode::#opcode, wave32: #wave32, wave64: #wave64 } }
    }));
    let but_for = option(spec.but_for.as_deref().map(counter));
    let relation = option(spec.relation.map(|it| variant("Relation", it)));
    let shortened_by = option(spec.shortened_by.as_ref().map(quantity));
    let mend = option(spec.mend.as_ref().map(mend));
    quote! {
        Hazard {
            rule: #rule,
            given: #given,
            marks: #marks,
            steps: &[#(#steps),*],
            then: #then,
            pairs: #pairs,
            unless_run: #unless_run,
            until_done: #until_done,
            but_for: #but_for,
            relation: #relation,
            shortened_by: #shortened_by,
            mend: #mend,
        }
    }
}

fn event(spec: &Event, orders: &mut Pool<String>) -> TokenStream {
    let rule = rule(&spec.rule);
    let (issued_by, also_done_by) = (pattern(&spec.pattern), pattern(&spec.also_done_by));
    let holds = spec.holds;
    let counter = by_target(&spec.counter, |name| counter(name));
    let numbered: Vec<_> = (spec.order.iter())
        .map(|(targets, name)| (*targets, number(orders.index(name.clone()))))
        .collect();
    let order = by_target(&numbered, |number| quote! { Order(#number) });
    let overwrites = target_set(spec.overwrites);
    quote! {
        Event {
            rule: #rule,
            pattern: #issued_by,
            holds: #holds,
            counter: #counter,
            order: #order,
            overwrites: #overwrites,
            also_done_by: #also_done_by,
        }
    }
}

fn fence(spec: &Fence) -> TokenStream {
    let condition = condition(&spec.condition);
    let events: u64 = spec.events.iter().map(|place| 1 << place).sum();
    let results = spec.results;
    quote! { Fence { condition: #condition, events: EventSet(#events), results: #results } }
}
