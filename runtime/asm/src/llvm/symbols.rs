//! Symbols, and the expressions that wait for them.

use std::collections::HashMap;

use wavetrap_object::write::{Binding, RelocationKind, SymbolKind, Visibility};

use crate::operator::{Binary, Unary};
use crate::scope::{Late, Scope, Slot, Step, Value};
use crate::{Diagnostic, Span, expression};

/// How long a chain of operators and symbols may be while it waits for a label.
const LONGEST_CHAIN: usize = 500;

/// A place in the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Location {
    pub(super) section: usize,
    pub(super) offset: usize,
}

/// An index into [`Symbols::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SymbolId(pub(super) usize);

#[derive(Clone, Copy, Default)]
pub(super) enum Definition {
    #[default]
    None,
    Label(Location, Span),
    Value(Value),
}

#[derive(Clone, Default)]
pub(super) struct Symbol {
    pub(super) name: String,
    pub(super) definition: Definition,
    pub(super) binding: Binding,
    pub(super) visibility: Visibility,
    pub(super) kind: SymbolKind,
    pub(super) size: Option<(Value, Span)>,
    /// Whether the linker is not told of it.
    pub(super) is_temporary: bool,
}

#[derive(Clone, Copy)]
enum Node {
    Symbol(SymbolId, Option<RelocationKind>),
    Step(Step),
}

/// A number, or a symbol's address and a number.
#[derive(Clone, Copy, Default)]
pub(super) struct Resolved {
    pub(super) number: i64,
    pub(super) base: Option<SymbolId>,
    /// What a specifier such as `@rel32@lo` asks the linker for.
    pub(super) relocation: Option<RelocationKind>,
}

const SPECIFIERS: [(&str, RelocationKind); 8] = [
    ("rel32@lo", RelocationKind::Rel32Lo),
    ("rel32@hi", RelocationKind::Rel32Hi),
    ("rel64", RelocationKind::Rel64),
    ("abs32@lo", RelocationKind::Abs32Lo),
    ("abs32@hi", RelocationKind::Abs32Hi),
    ("gotpcrel", RelocationKind::GotPcRel),
    ("gotpcrel32@lo", RelocationKind::GotPcRel32Lo),
    ("gotpcrel32@hi", RelocationKind::GotPcRel32Hi),
];

#[derive(Default)]
pub(super) struct Symbols {
    pub(super) all: Vec<Symbol>,
    by_name: HashMap<String, SymbolId>,
    /// Each with its value, once that is found.
    nodes: Vec<(Node, Option<Resolved>)>,
    /// How often each numbered label has been defined.
    numbered: HashMap<String, usize>,
    /// The start of the statement being read.
    pub(super) here: Location,
    /// The late values of the instruction being read.
    pub(super) promised: Vec<(Slot, Late, Span)>,
    /// Whether that instruction names a symbol.
    pub(super) consulted: bool,
}

impl Symbols {
    pub(super) fn id(&mut self, name: &str) -> SymbolId {
        if let Some(&id) = self.by_name.get(name) {
            return id;
        }
        let id = self.add(Symbol {
            name: name.to_owned(),
            is_temporary: name.starts_with(".L"),
            ..Symbol::default()
        });
        self.by_name.insert(name.to_owned(), id);
        id
    }

    fn add(&mut self, symbol: Symbol) -> SymbolId {
        self.all.push(symbol);
        SymbolId(self.all.len() - 1)
    }

    pub(super) fn named(&mut self, name: &str) -> &mut Symbol {
        let id = self.id(name);
        &mut self.all[id.0]
    }

    fn definition(&self, name: &str) -> Definition {
        let id = self.by_name.get(name);
        id.map_or(Definition::None, |id| self.all[id.0].definition)
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        !matches!(self.definition(name), Definition::None)
    }

    pub(super) fn number(&self, name: &str) -> Option<i64> {
        match self.definition(name) {
            Definition::Value(Value::Known(number)) => Some(number),
            _ => None,
        }
    }

    /// The name of a numbered label's definition that is `ahead` of the last one.
    fn numbered_name(&self, number: &str, ahead: usize) -> String {
        let count = self.numbered.get(number).copied().unwrap_or(0);
        format!(".L{number}#{}", count + ahead)
    }

    pub(super) fn define_label(
        &mut self,
        name: &str,
        span: Span,
        origin: Span,
    ) -> Result<(), Diagnostic> {
        if name.bytes().all(|it| it.is_ascii_digit()) {
            *self.numbered.entry(name.to_owned()).or_default() += 1;
            return self.define_label(&self.numbered_name(name, 0), span, origin);
        }
        if self.is_defined(name) {
            return Err(self.redefinition(name, span));
        }
        self.named(name).definition = Definition::Label(self.here, origin);
        Ok(())
    }

    fn redefinition(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::new(span, format!("`{name}` is defined twice"));
        match self.definition(name) {
            Definition::Label(_, first) => error.with_note(first, "first here"),
            _ => error,
        }
    }

    pub(super) fn assign(
        &mut self,
        name: &str,
        value: Value,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let id = self.id(name);
        match self.all[id.0].definition {
            Definition::Label(..) => return Err(self.redefinition(name, span)),
            Definition::None => {}
            // Expressions that waited for the first value keep it.
            Definition::Value(_) => {
                let renewed = self.all[id.0].clone();
                self.all[id.0].is_temporary = true;
                let id = self.add(renewed);
                self.by_name.insert(name.to_owned(), id);
            }
        }
        self.named(name).definition = Definition::Value(value);
        Ok(())
    }

    pub(super) fn predefine(&mut self, name: &str, value: Value) {
        let symbol = self.named(name);
        symbol.definition = Definition::Value(value);
        symbol.is_temporary = true;
    }

    fn node(&mut self, node: Node) -> Value {
        self.nodes.push((node, None));
        Value::Late(Late(self.nodes.len() as u32 - 1))
    }

    /// Where a symbol's address is, if it is in this source.
    pub(super) fn location(&self, id: SymbolId) -> Option<Location> {
        match self.all[id.0].definition {
            Definition::Label(location, _) => Some(location),
            _ => None,
        }
    }

    /// Works a value out as far as the symbols defined so far allow. Errors are put at `span`.
    pub(super) fn resolve(&mut self, value: Value, span: Span) -> Result<Resolved, Diagnostic> {
        self.resolve_within(value, span, LONGEST_CHAIN)
    }

    fn resolve_within(
        &mut self,
        value: Value,
        span: Span,
        room: usize,
    ) -> Result<Resolved, Diagnostic> {
        let index = match value {
            Value::Known(number) => return Ok(Resolved::number(number)),
            Value::Late(Late(index)) => index as usize,
        };
        let (node, known) = self.nodes[index];
        if let Some(known) = known {
            return Ok(known);
        }
        let too_long =
            || Diagnostic::new(span, "this is defined by itself, or by too long a chain");
        let room = room.checked_sub(1).ok_or_else(too_long)?;
        let resolved = match node {
            Node::Symbol(id, relocation) => match self.all[id.0].definition {
                Definition::Value(value) if relocation.is_none() => {
                    self.resolve_within(value, span, room)?
                }
                _ => Resolved {
                    number: 0,
                    base: Some(id),
                    relocation,
                },
            },
            Node::Step(Step::Unary(op, operand)) => {
                let operand = self.resolve_within(operand, span, room)?;
                self.unary(op, operand, span)?
            }
            Node::Step(Step::Binary(op, left, right)) => {
                let left = self.resolve_within(left, span, room)?;
                let right = self.resolve_within(right, span, room)?;
                self.binary(op, left, right, span)?
            }
        };
        if resolved.base.is_none_or(|id| self.location(id).is_some()) {
            self.nodes[index].1 = Some(resolved);
        }
        Ok(resolved)
    }

    fn unary(&self, op: Unary, operand: Resolved, span: Span) -> Result<Resolved, Diagnostic> {
        Ok(Resolved::number(op.apply(self.plain(operand, span)?)))
    }

    fn binary(
        &self,
        op: Binary,
        left: Resolved,
        right: Resolved,
        span: Span,
    ) -> Result<Resolved, Diagnostic> {
        let number = || expression::apply(op, left.number, right.number, span);
        let locations =
            [left, right].map(|it| self.location(it.base?).filter(|_| it.relocation.is_none()));
        match (op, left.base, right.base, locations) {
            (Binary::Add | Binary::Subtract, _, None, _) => Ok(Resolved {
                number: number()?,
                ..left
            }),
            (Binary::Add, None, _, _) => Ok(Resolved {
                number: number()?,
                ..right
            }),
            (Binary::Subtract, _, _, [Some(a), Some(b)]) if a.section == b.section => {
                let distance = a.offset as i64 - b.offset as i64;
                Ok(Resolved::number(number()?.wrapping_add(distance)))
            }
            _ => {
                let mut operands = [left, right];
                operands.sort_by_key(|it| it.base.is_some_and(|id| self.location(id).is_some()));
                operands
                    .iter()
                    .try_for_each(|&it| self.plain(it, span).map(drop))?;
                number().map(Resolved::number)
            }
        }
    }

    /// A value that must be just a number.
    pub(super) fn plain(&self, value: Resolved, span: Span) -> Result<i64, Diagnostic> {
        match value.base {
            None => Ok(value.number),
            Some(id) if self.location(id).is_none() => Err(self.undefined(id, span)),
            Some(_) => {
                let error = Diagnostic::new(span, "this is an address, and a number is needed");
                Err(error.with_help("subtract a label of the same section from it"))
            }
        }
    }

    #[cold]
    pub(super) fn undefined(&self, id: SymbolId, span: Span) -> Diagnostic {
        let name = &self.all[id.0].name;
        let name = name
            .strip_prefix(".L")
            .and_then(|it| it.split_once('#'))
            .map_or(&**name, |it| it.0);
        let defined = self
            .all
            .iter()
            .filter(|it| !matches!(it.definition, Definition::None));
        Diagnostic::new(span, format!("`{name}` is not defined"))
            .suggesting(name, defined.map(|it| &it.name))
    }
}

impl Resolved {
    fn number(number: i64) -> Self {
        Self {
            number,
            ..Self::default()
        }
    }
}

impl Scope for Symbols {
    fn symbol(&mut self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        self.consulted = true;
        let (name, specifier) = name.split_once('@').unwrap_or((name, ""));
        let relocation = SPECIFIERS
            .iter()
            .find(|it| it.0 == specifier)
            .map(|it| it.1);
        if relocation.is_none() && !specifier.is_empty() {
            let error = Diagnostic::new(span, format!("unknown specifier `@{specifier}`"));
            return Err(error.suggesting(specifier, SPECIFIERS.map(|it| it.0)));
        }
        let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
        let id = match (name.strip_suffix(['b', 'f']), self.definition(name)) {
            (_, Definition::Value(value)) if relocation.is_none() => return Ok(value),
            (Some(number), _) if is_numbered => {
                self.id(&self.numbered_name(number, name.ends_with('f').into()))
            }
            _ if name == "." => self.add(Symbol {
                definition: Definition::Label(self.here, span),
                name: format!(".Lhere#{}", self.all.len()),
                is_temporary: true,
                ..Symbol::default()
            }),
            _ => self.id(name),
        };
        Ok(self.node(Node::Symbol(id, relocation)))
    }

    fn call(&mut self, name: &str, arguments: &[Value], span: Span) -> Result<Value, Diagnostic> {
        let mut apply = |op, left, right| match (left, right) {
            (Value::Known(a), Value::Known(b)) => {
                expression::apply(op, a, b, span).map(Value::Known)
            }
            _ => Ok(self.node(Node::Step(Step::Binary(op, left, right)))),
        };
        let mut align = |value, alignment| {
            let sum = apply(Binary::Add, value, alignment)?;
            let sum = apply(Binary::Subtract, sum, Value::Known(1))?;
            let blocks = apply(Binary::Divide, sum, alignment)?;
            apply(Binary::Multiply, blocks, alignment)
        };
        match (name, arguments) {
            ("alignto", &[value, alignment]) => align(value, alignment),
            ("max" | "or", [first, rest @ ..]) => {
                let op = if name == "max" {
                    Binary::Max
                } else {
                    Binary::BitOr
                };
                rest.iter()
                    .try_fold(*first, |all, &next| apply(op, all, next))
            }
            _ => {
                let error =
                    Diagnostic::new(span, format!("`{name}` is no function of that many values"));
                Err(error.with_help("the functions are `max`, `or` and `alignto`"))
            }
        }
    }

    fn defer(&mut self, step: Step, span: Span) -> Result<Value, Diagnostic> {
        let value = self.node(Node::Step(step));
        // The distance between two earlier labels is known already, and may be inline.
        let is_difference = matches!(
            step,
            Step::Binary(Binary::Subtract, Value::Late(_), Value::Late(_))
        );
        match is_difference.then(|| self.resolve_within(value, span, 4)) {
            Some(Ok(Resolved {
                base: None, number, ..
            })) => Ok(Value::Known(number)),
            _ => Ok(value),
        }
    }

    fn force(&mut self, late: Late, span: Span) -> Result<i64, Diagnostic> {
        let resolved = self.resolve(Value::Late(late), span)?;
        self.plain(resolved, span)
    }

    fn fill(&mut self, slot: Slot, late: Late, span: Span) -> Result<(), Diagnostic> {
        self.promised.push((slot, late, span));
        Ok(())
    }
}
