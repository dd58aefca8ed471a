//! Symbols, and the expressions that wait for them.

use std::rc::Rc;

use foldhash::HashMap;
use wavetrap_isa::Target;
use wavetrap_object::write::{Binding, Place, RelocationKind, SymbolKind, Visibility};

use super::functions::Function;
use super::resolve::{Node, Operation};
use crate::scope::{Late, Scope, Slot, Step, Value};
use crate::{Diagnostic, Span, limits};

/// A place in the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Location {
    pub(super) section: usize,
    pub(super) offset: usize,
}

/// A position in [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SymbolId(u32);

impl SymbolId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(super) enum Definition {
    #[default]
    None,
    Label(Location, Span),
    Value(Value),
    /// Memory that the linker allocates.
    Allocated(Place),
}

#[derive(Clone, Default)]
pub(super) struct Symbol {
    pub(super) name: Rc<str>,
    pub(super) definition: Definition,
    /// `None` if no directive gave one.
    pub(super) binding: Option<Binding>,
    pub(super) visibility: Visibility,
    pub(super) kind: SymbolKind,
    pub(super) size: Option<(Value, Span)>,
    /// For a name that was assigned an address: the label that it starts from, and its own place.
    pub(super) alias: Option<(SymbolId, Location)>,
    /// Whether the linker is told of it only where a relocation needs that.
    pub(super) is_temporary: bool,
    /// Whether an expression holds it, or a directive has described it.
    pub(super) is_used: bool,
}

impl Symbol {
    pub(super) fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None)
    }

    pub(super) fn is_local(&self) -> bool {
        self.binding.is_none_or(|it| it == Binding::Local)
    }
}

fn is_temporary(name: &str) -> bool {
    name.starts_with(".L")
}

const SPECIFIERS: [(&str, RelocationKind); 9] = [
    ("rel32@lo", RelocationKind::Rel32Lo),
    ("rel32@hi", RelocationKind::Rel32Hi),
    ("rel64", RelocationKind::Rel64),
    ("abs32@lo", RelocationKind::Abs32Lo),
    ("abs32@hi", RelocationKind::Abs32Hi),
    ("abs64", RelocationKind::Abs64),
    ("gotpcrel", RelocationKind::GotPcRel),
    ("gotpcrel32@lo", RelocationKind::GotPcRel32Lo),
    ("gotpcrel32@hi", RelocationKind::GotPcRel32Hi),
];

pub(super) struct Symbols {
    pub(super) target: Target,
    all: Vec<Symbol>,
    by_name: HashMap<Rc<str>, SymbolId>,
    pub(super) nodes: Vec<Node>,
    /// How many symbols and nodes there may be.
    most: usize,
    /// Whether the whole source has been read, so that what is undefined stays so.
    pub(super) is_complete: bool,
    /// How often each numbered label has been defined.
    numbered: HashMap<String, usize>,
    /// The start of the statement being read.
    pub(super) here: Location,
    /// The late values of the instruction being read.
    pub(super) promised: Vec<(Slot, Late, Span)>,
    /// Whether that instruction names a symbol.
    pub(super) consulted: bool,
}

impl std::ops::Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.all[id.index()]
    }
}

impl std::ops::IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.all[id.index()]
    }
}

impl Symbols {
    pub(super) fn new(target: Target, source: &str) -> Self {
        Self {
            target,
            all: Vec::new(),
            by_name: HashMap::default(),
            nodes: Vec::new(),
            most: limits::SYMBOLS + source.len(),
            is_complete: false,
            numbered: HashMap::default(),
            here: Location::default(),
            promised: Vec::new(),
            consulted: false,
        }
    }

    /// Adds the share of an included file to the limit.
    pub(super) fn allow_for(&mut self, text: &str) {
        self.most += text.len();
    }

    pub(super) fn is_full(&self) -> bool {
        self.all.len() + self.nodes.len() >= self.most
    }

    pub(super) fn check_room(&self, span: Span) -> Result<(), Diagnostic> {
        if !self.is_full() {
            return Ok(());
        }
        let most = limits::SYMBOLS;
        let message = format!("this expands past the limit of {most} symbols and uses of labels");
        Err(Diagnostic::new(span, message))
    }

    pub(super) fn complete(&mut self) {
        self.is_complete = true;
    }

    pub(super) fn ids(&self) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        (0..self.all.len() as u32).map(SymbolId)
    }

    pub(super) fn id(&mut self, name: &str) -> SymbolId {
        if let Some(&id) = self.by_name.get(name) {
            return id;
        }
        self.add_named(Symbol {
            name: name.into(),
            is_temporary: is_temporary(name),
            ..Symbol::default()
        })
    }

    fn add(&mut self, symbol: Symbol) -> SymbolId {
        self.all.push(symbol);
        SymbolId(self.all.len() as u32 - 1)
    }

    fn add_named(&mut self, symbol: Symbol) -> SymbolId {
        let name = Rc::clone(&symbol.name);
        let id = self.add(symbol);
        self.by_name.insert(name, id);
        id
    }

    /// The symbol that a directive describes.
    pub(super) fn described(&mut self, name: &str) -> &mut Symbol {
        let id = self.id(name);
        self[id].is_used = true;
        &mut self[id]
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        let id = self.by_name.get(name);
        id.is_some_and(|&id| self[id].is_defined())
    }

    /// The name of a numbered label's definition that is `ahead` of the last one.
    fn numbered_name(&self, number: &str, ahead: usize) -> String {
        let count = self.numbered.get(number).copied().unwrap_or(0);
        format!(".L{number}#{}", count + ahead)
    }

    /// Puts a label at the start of the statement. `origin` is `span` in the files.
    pub(super) fn define_label(
        &mut self,
        name: &str,
        span: Span,
        origin: Span,
    ) -> Result<(), Diagnostic> {
        let label = Definition::Label(self.here, origin);
        if name.bytes().all(|it| it.is_ascii_digit()) {
            *self.numbered.entry(name.to_owned()).or_default() += 1;
            return self.define(&self.numbered_name(name, 0), label, span);
        }
        self.define(name, label, span)
    }

    /// Gives a symbol its definition, or a new one if it had only been assigned a value.
    pub(super) fn define(
        &mut self,
        name: &str,
        definition: Definition,
        span: Span,
    ) -> Result<(), Diagnostic> {
        self.check_room(span)?;
        let mut id = self.id(name);
        let twice = || Diagnostic::new(span, format!("`{name}` is defined twice"));
        match self[id].definition {
            Definition::Label(_, first) => return Err(twice().with_note(first, "first here")),
            Definition::Allocated(_) => return Err(twice()),
            // Expressions that hold the old value keep it.
            Definition::Value(_) if self[id].is_used => {
                let renewed = Symbol {
                    alias: None,
                    is_used: false,
                    ..self[id].clone()
                };
                self[id].is_temporary = true;
                self[id].binding = None;
                id = self.add_named(renewed);
            }
            Definition::None | Definition::Value(_) => {}
        }
        self[id].definition = definition;
        self[id].is_temporary = is_temporary(name);
        Ok(())
    }

    /// Defines a symbol of the assembler's own, which the linker is not told of.
    pub(super) fn predefine(&mut self, name: &str, definition: Definition) {
        let id = self.id(name);
        self[id].definition = definition;
        self[id].is_temporary = true;
    }

    /// Makes a counter at least `least`.
    pub(super) fn raise(&mut self, name: &str, least: i64) {
        let id = self.id(name);
        if let Definition::Value(Value::Known(count)) = &mut self[id].definition {
            *count = least.max(*count);
        }
    }

    /// Where a symbol's address is, if it is in this source.
    pub(super) fn location(&self, id: SymbolId) -> Option<Location> {
        match self[id].definition {
            Definition::Label(location, _) => Some(location),
            _ => self[id].alias.map(|(_, location)| location),
        }
    }

    #[cold]
    pub(super) fn undefined(&self, id: SymbolId, span: Span) -> Diagnostic {
        let name = &*self[id].name;
        let numbered = name.strip_prefix(".L").and_then(|it| it.split_once('#'));
        let name = numbered.map_or(name, |(number, _)| number);
        let defined = self.all.iter().filter(|it| it.is_defined());
        Diagnostic::new(span, format!("`{name}` is not defined"))
            .suggesting(name, defined.map(|it| &it.name))
    }

    /// The symbol that a name in an expression stands for.
    fn meant_by(&mut self, name: &str, span: Span) -> SymbolId {
        self.consulted = true;
        if name == "." {
            return self.add(Symbol {
                name: ".Lhere".into(),
                definition: Definition::Label(self.here, span),
                is_temporary: true,
                ..Symbol::default()
            });
        }
        let number = name.strip_suffix(['b', 'f']);
        match number.filter(|it| it.starts_with(|first: char| first.is_ascii_digit())) {
            Some(number) => self.id(&self.numbered_name(number, name.ends_with('f').into())),
            None => self.id(name),
        }
    }

    /// A late value that is a symbol's.
    pub(super) fn refer_to(
        &mut self,
        id: SymbolId,
        specifier: Option<RelocationKind>,
        span: Span,
    ) -> Result<Late, Diagnostic> {
        self[id].is_used = true;
        self.node(Operation::Symbol(id, specifier), span)
    }
}

impl Scope for Symbols {
    fn symbol(&mut self, name: &str, span: Span) -> Result<Value, Diagnostic> {
        let id = self.meant_by(name, span);
        match self[id].definition {
            Definition::Value(known @ Value::Known(_)) => Ok(known),
            _ => self.refer_to(id, None, span).map(Value::Late),
        }
    }

    fn specified(&mut self, name: &str, specifier: &str, span: Span) -> Result<Value, Diagnostic> {
        let mut known = SPECIFIERS.iter();
        let Some(&(_, kind)) = known.find(|it| it.0.eq_ignore_ascii_case(specifier)) else {
            let error = Diagnostic::new(span, format!("unknown specifier `@{specifier}`"));
            return Err(error.suggesting(specifier, SPECIFIERS.map(|it| it.0)));
        };
        let id = self.meant_by(name, span);
        self.refer_to(id, Some(kind), span).map(Value::Late)
    }

    fn call(&mut self, name: &str, arguments: &[Value], span: Span) -> Result<Value, Diagnostic> {
        let function = Function::named(name, arguments.len(), span)?;
        let known = arguments.iter().map(|argument| match argument {
            Value::Known(number) => Some(*number),
            Value::Late(_) => None,
        });
        match known.collect::<Option<Vec<_>>>() {
            Some(numbers) => function
                .apply(self.target, &numbers, span)
                .map(Value::Known),
            None => self
                .node(Operation::Call(function, arguments.into()), span)
                .map(Value::Late),
        }
    }

    fn defer(&mut self, step: Step, span: Span) -> Result<Value, Diagnostic> {
        self.node(Operation::Step(step), span).map(Value::Late)
    }

    fn force(&mut self, late: Late, span: Span) -> Result<i64, Diagnostic> {
        self.number(Value::Late(late), span)
    }

    fn fill(&mut self, slot: Slot, late: Late, span: Span) -> Result<(), Diagnostic> {
        self.promised.push((slot, late, span));
        Ok(())
    }
}
