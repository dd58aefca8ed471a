//! The directives that choose a section.

use foldhash::HashMap;
use wavetrap_object::write::{Section, SectionFlags, SectionType};

use super::directives::symbol_name;
use super::symbols::{Definition, Location, SymbolId};
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::symbolic::check_range;
use crate::{Diagnostic, Span, expression};

/// The most sections, which is about what ELF numbers plainly.
const MOST_SECTIONS: usize = 65_000;

/// Each flag's letter, and its word in the older spelling `#alloc`.
const FLAGS: [(char, &str, SectionFlags); 9] = [
    ('a', "alloc", SectionFlags::ALLOC),
    ('w', "write", SectionFlags::WRITE),
    ('x', "execinstr", SectionFlags::EXECUTE),
    ('e', "exclude", SectionFlags::EXCLUDE),
    ('M', "merge", SectionFlags::MERGE),
    ('S', "strings", SectionFlags::STRINGS),
    ('G', "group", SectionFlags::GROUP),
    ('o', "link_order", SectionFlags::LINK_ORDER),
    ('R', "retain", SectionFlags::RETAIN),
];

const TYPES: [(&str, SectionType); 5] = [
    ("progbits", SectionType::PROGBITS),
    ("nobits", SectionType::NOBITS),
    ("note", SectionType::NOTE),
    ("init_array", SectionType::INIT_ARRAY),
    ("fini_array", SectionType::FINI_ARRAY),
];

#[derive(Default)]
pub(super) struct Sections {
    by_key: HashMap<Key, usize>,
    /// Where `.previous` goes.
    previous: Option<usize>,
    /// What each `.pushsection` left: the current section, and the previous one.
    stack: Vec<(usize, Option<usize>)>,
    pub(super) groups: Vec<Group>,
    group_by_signature: HashMap<SymbolId, usize>,
    /// The sections that follow the order of a symbol's section.
    pub(super) links: Vec<(usize, SymbolId, Span)>,
    /// Where in the files each was first named.
    pub(super) origins: Vec<Span>,
}

/// What tells sections apart. Several may have one name.
#[derive(Default, PartialEq, Eq, Hash)]
struct Key {
    name: String,
    group: Option<SymbolId>,
    linked_to: Option<SymbolId>,
    unique: Option<i64>,
}

pub(super) struct Group {
    pub(super) signature: SymbolId,
    pub(super) is_comdat: bool,
    pub(super) first_section: usize,
}

/// What a `.section` says.
struct Request {
    key: Key,
    section: Section,
    is_comdat: bool,
    has_flags: bool,
}

impl Request {
    fn plain(section: Section) -> Self {
        Self {
            key: Key {
                name: section.name.clone(),
                ..Key::default()
            },
            section,
            is_comdat: false,
            has_flags: false,
        }
    }
}

impl Pass<'_> {
    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn section_directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        let now = (self.section, self.sections.previous);
        let (next, previous) = match name {
            ".text" | ".data" | ".rodata" | ".bss" | ".data.rel" | ".data.rel.ro" => {
                self.refuse_subsection(cursor)?;
                let request = Request::plain(Section::new(name));
                (self.grant(request, span, source)?, Some(self.section))
            }
            ".subsection" => self.refuse_subsection(cursor).map(|()| now)?,
            ".section" | ".pushsection" => {
                let request = self.request(cursor)?;
                let next = self.grant(request, span, source)?;
                if name == ".pushsection" {
                    self.sections.stack.push(now);
                }
                (next, Some(self.section))
            }
            ".popsection" => {
                let fault = || Diagnostic::new(span, "there is no `.pushsection` to undo");
                self.sections.stack.pop().ok_or_else(fault)?
            }
            ".previous" => {
                let fault = || Diagnostic::new(span, "there is no previous section");
                let previous = self.sections.previous.ok_or_else(fault)?;
                (previous, Some(self.section))
            }
            _ => return Ok(false),
        };
        self.sections.previous = previous;
        self.enter(next);
        Ok(true)
    }

    fn refuse_subsection(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let start = cursor.mark();
        if cursor.at_end() || expression::constant(cursor, &mut self.symbols)? == 0 {
            return Ok(());
        }
        let error = Diagnostic::new(cursor.span_from(start), "subsections are not supported");
        Err(error.with_help("put these lines in their order, or in a section of their own"))
    }

    pub(super) fn enter(&mut self, section: usize) {
        let total = self.size_elsewhere + self.here().offset;
        self.section = section;
        self.size_elsewhere = total - self.here().offset;
    }

    /// The position of a section that the assembler itself writes to.
    pub(super) fn own_section(&mut self, section: Section) -> usize {
        self.find_or_add(Request::plain(section), Span::default())
    }

    /// Does `work` in such a section, and comes back.
    pub(super) fn within<T>(&mut self, section: Section, work: impl FnOnce(&mut Self) -> T) -> T {
        let (before, other) = (self.section, self.own_section(section));
        self.enter(other);
        let result = work(self);
        self.enter(before);
        result
    }

    /// Reads `name, "flags", @type, entry size, linked symbol, group, comdat, unique, id`, of which
    /// the flags decide what must be there.
    fn request(&mut self, cursor: &mut Cursor) -> Result<Request, Diagnostic> {
        let mut request = Request::plain(Section::new(section_name(cursor)?));
        if !cursor.eat(b',') {
            return Ok(request);
        }
        let Request { key, section, .. } = &mut request;
        let flags = flags(cursor)?;
        section.flags |= flags;
        if cursor.eat(b',') {
            section.section_type = section_type(cursor)?;
        }
        if flags.contains(SectionFlags::MERGE) {
            cursor.expect(b',')?;
            let span = cursor.next_span();
            let size = expression::constant(cursor, &mut self.symbols)?;
            section.entry_size = check_range("the entry size", size, 1, u32::MAX, span)?.into();
        }
        if flags.contains(SectionFlags::LINK_ORDER) {
            cursor.expect(b',')?;
            if !cursor.eat_word("0") {
                key.linked_to = Some(self.symbols.id(symbol_name(cursor)?));
            }
        }
        if flags.contains(SectionFlags::GROUP) {
            cursor.expect(b',')?;
            key.group = Some(self.symbols.id(symbol_name(cursor)?));
            request.is_comdat = eat_option(cursor, "comdat");
        }
        if eat_option(cursor, "unique") {
            cursor.expect(b',')?;
            request.key.unique = Some(expression::constant(cursor, &mut self.symbols)?);
        }
        request.has_flags = flags != SectionFlags::default();
        Ok(request)
    }

    /// The position of the section that the directive at `span` asks for.
    fn grant(
        &mut self,
        request: Request,
        span: Span,
        source: &Source,
    ) -> Result<usize, Diagnostic> {
        let (flags, has_flags) = (request.section.flags, request.has_flags);
        let position = self.find_or_add(request, source.locate(span));
        if position >= MOST_SECTIONS {
            let message = format!("there are over {MOST_SECTIONS} sections");
            return Err(self.fatal(Diagnostic::new(span, message)));
        }
        let section = &self.object.sections[position];
        if has_flags && section.flags != flags {
            let message = format!("the section `{}` has other flags already", section.name);
            return Err(Diagnostic::new(span, message));
        }
        Ok(position)
    }

    fn find_or_add(&mut self, mut request: Request, origin: Span) -> usize {
        let (sections, position) = (&mut self.sections, self.object.sections.len());
        if let Some(&known) = sections.by_key.get(&request.key) {
            return known;
        }
        if let Some(signature) = request.key.group {
            let group = sections.group_by_signature.entry(signature);
            request.section.group = Some(*group.or_insert_with(|| {
                sections.groups.push(Group {
                    signature,
                    is_comdat: request.is_comdat,
                    first_section: position,
                });
                sections.groups.len() - 1
            }));
        }
        if let Some(symbol) = request.key.linked_to {
            sections.links.push((position, symbol, origin));
        }
        // A section's name is a label for its start, as debugging information expects.
        if !self.symbols.is_defined(&request.key.name) {
            let start = Location {
                section: position,
                offset: 0,
            };
            let label = Definition::Label(start, origin);
            self.symbols.predefine(&request.key.name, label);
        }
        sections.origins.push(origin);
        sections.by_key.insert(request.key, position);
        self.object.sections.push(request.section);
        position
    }
}

/// Takes a name in quotes, or all up to a comma or a blank, as in `.note.GNU-stack`.
fn section_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Diagnostic> {
    if cursor.peek() == b'"' {
        return cursor.quoted();
    }
    let ends = |cursor: &Cursor| cursor.at_end() || cursor.peek() == b',';
    if ends(cursor) {
        return Err(cursor.expected("the section's name"));
    }
    let start = cursor.mark();
    cursor.token();
    while !ends(cursor) && cursor.gap().is_empty() && !cursor.is_at_unclosed_comment() {
        cursor.token();
    }
    Ok(cursor.text(cursor.span_from(start)))
}

/// Takes `, word` if that is next.
fn eat_option(cursor: &mut Cursor, word: &str) -> bool {
    let mut after = *cursor;
    let is_there = after.eat(b',') && after.eat_word(word);
    if is_there {
        *cursor = after;
    }
    is_there
}

/// Takes `"aw"`, a number in quotes, or `#alloc, #write`.
fn flags(cursor: &mut Cursor) -> Result<SectionFlags, Diagnostic> {
    let (start, mut flags) = (cursor.mark(), SectionFlags::default());
    if cursor.peek() == b'#' {
        while cursor.eat(b'#') {
            let flag = FLAGS.iter().find(|it| cursor.eat_word(it.1));
            flags |= flag.ok_or_else(|| cursor.expected("a section's flag"))?.2;
            cursor.eat(b',');
        }
        return Ok(flags);
    }
    let letters = cursor.quoted()?;
    if let Some(number) = crate::literal::integer(letters) {
        return Ok(SectionFlags(number));
    }
    for letter in letters.chars() {
        let Some((_, _, flag)) = FLAGS.iter().find(|it| it.0 == letter) else {
            let message = format!("`{letter}` is no flag of a section");
            let known: String = FLAGS.iter().map(|it| it.0).collect();
            let error = Diagnostic::new(cursor.span_from(start), message);
            return Err(error.with_help(format!("the flags are {known}")));
        };
        flags |= *flag;
    }
    Ok(flags)
}

/// Takes `@progbits`, `%progbits`, `"progbits"`, or a number after `@`.
fn section_type(cursor: &mut Cursor) -> Result<SectionType, Diagnostic> {
    let start = cursor.mark();
    let name = match cursor.eat(b'@') || cursor.eat(b'%') {
        true => cursor.word().unwrap_or_default(),
        false => cursor.quoted()?,
    };
    let named = TYPES.iter().find(|it| it.0 == name).map(|it| it.1);
    let number = crate::literal::integer(name).and_then(|it| it.try_into().ok());
    named.or(number.map(SectionType)).ok_or_else(|| {
        let message = format!("`{name}` is no type of section");
        let known = TYPES.map(|it| it.0).join(", ");
        Diagnostic::new(cursor.span_from(start), message)
            .with_help(format!("the types are {known}, or a number"))
    })
}
