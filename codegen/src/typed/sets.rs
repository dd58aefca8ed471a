//! Emits a type for each set of targets that a bound names, and says which lie within which.

use std::cmp::{self, Reverse};
use std::ops::Range;

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use wavetrap_spec::targets::{Families, TargetSet, Targets};

use crate::tokens::{camel, target_set};

#[derive(Clone, Copy, PartialEq, Eq)]
enum SetKind {
    Target,
    Family,
}

/// A set that has a public type.
struct Set {
    name: Ident,
    /// Its name as part of a [`List`]. No other type has this name, so rustc prints it with no path.
    word: Ident,
    members: TargetSet,
    kind: SetKind,
}

/// A set that only a bound names. Its type is a tuple such as `(gfx9, Except<cdna>)`, which
/// compile errors show.
struct List {
    members: TargetSet,
    tuple: TokenStream,
}

pub(super) struct Sets<'a> {
    pub(super) targets: &'a Targets,
    sets: Vec<Set>,
    lists: Vec<List>,
}

/// Spells out the signs in the spec's name for a family, so that `gfx9-11` is `gfx9 to 11`.
fn spelled_out(family: &str) -> String {
    family.replace('+', " plus").replace('-', " to ")
}

impl<'a> Sets<'a> {
    pub(super) fn new(targets: &'a Targets) -> Self {
        let mut sets = Vec::new();
        for (index, target) in targets.targets.iter().enumerate() {
            sets.push(Set {
                name: camel(&target.name),
                word: format_ident!("{}", target.name.to_snake_case()),
                members: TargetSet::of(index),
                kind: SetKind::Target,
            });
        }
        let mut add_family = |text: &str, members| {
            let text = spelled_out(text);
            sets.push(Set {
                name: format_ident!("{}", text.to_upper_camel_case()),
                word: format_ident!("{}", text.to_snake_case()),
                members,
                kind: SetKind::Family,
            })
        };
        let Families { steps, any } = &targets.families;
        let run = |range: Range<usize>| {
            let members = steps[range].iter().map(|&(_, members)| members);
            members.fold(TargetSet::EMPTY, |all, members| all | members)
        };
        add_family("any target", run(any.clone()));
        for (start, (first, members)) in steps.iter().enumerate() {
            add_family(first, *members);
            for (end, (last, _)) in steps.iter().enumerate().skip(start + 1) {
                let text = format!("{first}-{}", last.trim_start_matches("gfx"));
                add_family(&text, run(start..end + 1));
            }
            if any.contains(&start) && start > any.start {
                add_family(&format!("{first}+"), run(start..any.end));
            }
        }
        for feature in targets.features.iter().filter(|it| it.family) {
            add_family(&feature.name, feature.on);
        }
        Self {
            targets,
            sets,
            lists: Vec::new(),
        }
    }

    /// The type for `members`. Of two with the same members, the one with the shorter name is chosen.
    pub(super) fn path(&mut self, members: TargetSet) -> TokenStream {
        let same = self.sets.iter().filter(|set| set.members == members);
        if let Some(Set { name, .. }) = same.min_by_key(|set| set.name.to_string().len()) {
            return quote! { sets::#name };
        }
        let known = self.lists.iter().position(|list| list.members == members);
        let index = known.unwrap_or_else(|| {
            let tuple = self.shortest_tuple(members);
            self.lists.push(List { members, tuple });
            self.lists.len() - 1
        });
        let alias = list_alias(index);
        quote! { sets::#alias }
    }

    /// The parts of `members`, or a wider set and the parts that it must lose, whichever is shorter.
    fn shortest_tuple(&self, members: TargetSet) -> TokenStream {
        let wider = self.sets.iter().filter(|set| set.members.covers(members));
        let differences = wider.map(|set| {
            let (word, lost) = (&set.word, self.parts(set.members - members));
            quote! { (#word, #(Except<#lost>),*) }
        });
        let parts = self.parts(members);
        let whole = quote! { (#(#parts),*) };
        let length = |tuple: &TokenStream| tuple.to_string().len();
        differences.fold(whole, |best, other| cmp::min_by_key(best, other, length))
    }

    /// The words for a few sets that together are `members`, oldest first.
    fn parts(&self, members: TargetSet) -> Vec<&Ident> {
        let (mut parts, mut left) = (Vec::new(), members);
        let worth = |set: &Set, left: TargetSet| {
            let gained = (set.members & left).iter().count();
            (gained, Reverse(set.name.to_string().len()))
        };
        while !left.is_empty()
            && let within = self.sets.iter().filter(|set| members.covers(set.members))
            && let Some(best) = within.max_by_key(|set| worth(set, left))
        {
            left = left - best.members;
            parts.push(best);
        }
        parts.sort_by_key(|set| set.members.iter().next());
        parts.iter().map(|set| &set.word).collect()
    }

    fn covering(&self, set: &Set) -> Vec<TokenStream> {
        let named = self.sets.iter().map(|it| (it.name.clone(), it.members));
        let lists = self.lists.iter().enumerate();
        let lists = lists.map(|(index, it)| (list_alias(index), it.members));
        named
            .chain(lists)
            .filter(|(_, members)| members.covers(set.members))
            .map(|(name, _)| quote! { Within<sets::#name> })
            .collect()
    }

    fn declare(&self, set: &Set) -> TokenStream {
        let (name, members) = (&set.name, target_set(set.members));
        let mut doc = format!("Stands for {}.", self.targets.describe(set.members));
        if set.kind == SetKind::Family {
            doc += &format!(
                "\n\nThis is the type, as in `Asm<targets::{name}>`. The bound for generic code is \
                 [`family::{name}`](trait@crate::family::{name})."
            );
        }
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
            SetKind::Family => (quote! {}, quote! { impl Family for #name {} }),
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
        let doc = format!(
            "A target, or a narrower family, within {members}.\n\n\
             This is the bound, as in `T: family::{name}`. The type that stands for the whole \
             family is [`targets::{name}`](enum@crate::targets::{name})."
        );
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
        let families = || self.sets.iter().filter(|set| set.kind == SetKind::Family);
        let named = self.sets.iter().map(|set| self.declare(set));
        let bounds = families().map(|set| self.family(set));
        let widest = families().find(|set| set.members == self.targets.all());
        let widest = widest.map(|set| &set.name);
        let words = self.sets.iter().map(|set| &set.word);
        let aliases = (0..self.lists.len()).map(list_alias);
        let tuples = self.lists.iter().map(|list| &list.tuple);
        quote! {
            pub mod named {
                use super::*;
                #(#named)*
            }

            #[allow(missing_docs, non_camel_case_types)]
            pub mod sets {
                pub use super::named::*;
                pub type EveryTarget = #widest;
                #(#[derive(Clone, Copy, Debug, PartialEq, Eq)] pub enum #words {})*
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub struct Except<Set>(core::marker::PhantomData<Set>);
                #(pub type #aliases = #tuples;)*
            }

            pub mod family {
                use super::*;
                #(#bounds)*
            }
        }
    }
}

fn list_alias(index: usize) -> Ident {
    format_ident!("List{index}")
}
