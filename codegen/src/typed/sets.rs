//! Emits a type for each set of targets that a bound names, and says which lie within which.

use std::cmp::Reverse;
use std::ops::Range;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::targets::{Families, TargetSet, Targets};

use crate::tokens::{camel, target_set};

#[derive(Clone, Copy, PartialEq, Eq)]
enum SetKind {
    Target,
    Family,
    /// Only a bound names it.
    Other,
}

struct Set {
    name: Ident,
    members: TargetSet,
    kind: SetKind,
}

pub(super) struct Sets<'a> {
    pub(super) targets: &'a Targets,
    sets: Vec<Set>,
}

fn type_name(text: &str) -> Ident {
    let words = text.replace('+', " plus ");
    let is_run = |word: &str| word.matches('-').count() == 1 && !word.ends_with("generic");
    let words = words.split(' ').map(|word| {
        if is_run(word) {
            word.replace('-', " to")
        } else {
            word.into()
        }
    });
    format_ident!(
        "{}",
        words.collect::<Vec<_>>().join(" ").to_upper_camel_case()
    )
}

impl<'a> Sets<'a> {
    pub(super) fn new(targets: &'a Targets) -> Self {
        let mut sets = Self {
            targets,
            sets: Vec::new(),
        };
        let mut add = |name, members, kind| {
            sets.sets.push(Set {
                name,
                members,
                kind,
            })
        };
        for (index, target) in targets.targets.iter().enumerate() {
            add(camel(&target.name), TargetSet::of(index), SetKind::Target);
        }
        let Families { steps, any } = &targets.families;
        let run = |range: Range<usize>| {
            let members = steps[range].iter().map(|&(_, members)| members);
            members.fold(TargetSet::EMPTY, |all, members| all | members)
        };
        add(
            format_ident!("AnyTarget"),
            run(any.clone()),
            SetKind::Family,
        );
        for (start, (first, members)) in steps.iter().enumerate() {
            add(type_name(first), *members, SetKind::Family);
            for (end, (last, _)) in steps.iter().enumerate().skip(start + 1) {
                let text = format!("{first}-{}", last.trim_start_matches("gfx"));
                add(type_name(&text), run(start..end + 1), SetKind::Family);
            }
            if any.contains(&start) && start > any.start {
                let name = type_name(&format!("{first}+"));
                add(name, run(start..any.end), SetKind::Family);
            }
        }
        for feature in targets.features.iter().filter(|it| it.family) {
            add(type_name(&feature.name), feature.on, SetKind::Family);
        }
        sets
    }

    /// The path of the type for `members`. Of two with the same members, the one with the shorter name is chosen.
    pub(super) fn path(&mut self, members: TargetSet) -> TokenStream {
        let same = self.sets.iter().filter(|set| set.members == members);
        let names = same.map(|set| set.name.clone());
        let name = names.min_by_key(|name| name.to_string().len());
        let name = name.unwrap_or_else(|| {
            let name = self.shortest_name(members);
            self.sets.push(Set {
                name: name.clone(),
                members,
                kind: SetKind::Other,
            });
            name
        });
        quote! { sets::#name }
    }

    /// The targets and the families.
    fn named(&self) -> impl Iterator<Item = &Set> {
        self.sets.iter().filter(|set| set.kind != SetKind::Other)
    }

    /// A name such as `CdnaAndGfx11` or `Gfx9ExceptCdna`. Compile errors show it.
    fn shortest_name(&self, members: TargetSet) -> Ident {
        let wider = self.named().filter(|set| set.members.covers(members));
        let differences = wider.map(
            |Set {
                 name, members: all, ..
             }| { format!("{name}Except{}", self.parts(*all - members).join("Or")) },
        );
        let names = differences.chain([self.parts(members).join("And")]);
        format_ident!("{}", names.min_by_key(String::len).unwrap_or_default())
    }

    /// The names of a few sets that together are `members`, oldest first.
    fn parts(&self, members: TargetSet) -> Vec<String> {
        let (mut parts, mut left) = (Vec::new(), members);
        let worth = |set: &Set, left: TargetSet| {
            let gained = (set.members & left).iter().count();
            (gained, Reverse(set.name.to_string().len()))
        };
        while !left.is_empty()
            && let within = self.named().filter(|set| members.covers(set.members))
            && let Some(best) = within.max_by_key(|set| worth(set, left))
        {
            left = left - best.members;
            parts.push(best);
        }
        parts.sort_by_key(|set| set.members.iter().next());
        parts.iter().map(|set| set.name.to_string()).collect()
    }

    fn covering(&self, set: &Set) -> Vec<TokenStream> {
        let wider = self
            .sets
            .iter()
            .filter(|other| other.members.covers(set.members));
        wider
            .map(|Set { name, .. }| quote! { Within<sets::#name> })
            .collect()
    }

    fn declare(&self, set: &Set) -> TokenStream {
        let (name, members) = (&set.name, target_set(set.members));
        let doc = format!("Stands for {}.", self.targets.describe(set.members));
        let bounds = self.covering(set);
        let has_wave32 = !(set.members & self.wave32()).is_empty();
        let has_wave64 = self
            .targets
            .set("wave64")
            .is_ok_and(|it| !(set.members & it).is_empty());
        let (one_word, two_words) = (
            has_wave32.then_some(1u8),
            (set.kind == SetKind::Family && has_wave64 || !has_wave32).then_some(2),
        );
        let mask_words = one_word.into_iter().chain(two_words);
        let (admits, marker) = match set.kind {
            SetKind::Target => (
                quote! { fn admits(isa: wavetrap_isa::Isa) -> bool { isa == Self::ISA } },
                quote! { impl OneTarget for #name { const ISA: wavetrap_isa::Isa = wavetrap_isa::Isa::new(Target::#name); } },
            ),
            _ => (quote! {}, quote! { impl Family for #name {} }),
        };
        quote! {
            #[doc = #doc]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum #name {}
            impl Targets for #name {
                const TARGETS: TargetSet = #members;
                #admits
            }
            #marker
            #(#[doc(hidden)] impl #bounds for #name {})*
            #(impl MaskWords<#mask_words> for #name {})*
        }
    }

    fn wave32(&self) -> TargetSet {
        self.targets.set("wave32").unwrap_or(TargetSet::EMPTY)
    }

    fn family(&self, set: &Set) -> TokenStream {
        let name = &set.name;
        let members = self.targets.describe(set.members);
        let doc = format!("A type within {members}.");
        let message = format!("`{{Self}}` is not within the family `{name}`");
        let label = format!("this code is for {members}");
        let mask = (set.members & self.wave32())
            .is_empty()
            .then(|| quote! { MaskWords<2> });
        let bounds: Vec<_> = self.covering(set).into_iter().chain(mask).collect();
        quote! {
            #[doc = #doc]
            #[diagnostic::on_unimplemented(message = #message, label = #label)]
            pub trait #name: Targets #(+ #bounds)* {}
            #[diagnostic::do_not_recommend]
            impl<T: Targets #(+ #bounds)*> #name for T {}
        }
    }

    pub(super) fn emit(&self) -> TokenStream {
        let of = |wanted: &'static [SetKind]| {
            self.sets
                .iter()
                .filter(move |set| wanted.contains(&set.kind))
        };
        let named = of(&[SetKind::Target, SetKind::Family]).map(|set| self.declare(set));
        let families = of(&[SetKind::Family]).map(|set| self.family(set));
        let others = of(&[SetKind::Other]).map(|set| &set.name);
        let widest = of(&[SetKind::Family]).find(|set| set.members == self.targets.all());
        let widest = widest.map(|set| &set.name);
        quote! {
            pub mod named {
                use super::*;
                #(#named)*
            }

            #[allow(missing_docs)]
            pub mod sets {
                pub use super::named::*;
                pub type EveryTarget = #widest;
                #(#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum #others {})*
            }

            /// Bounds that say which targets a type may stand for.
            pub mod family {
                use super::*;
                #(#families)*
            }
        }
    }
}
