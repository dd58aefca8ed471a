//! Checks each line with the text assembler, and writes the calls that add it to the program.

use std::fmt::Debug;
use std::ops::Range;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Error, Result};
use wavetrap_asm::template::{self, OpenModifier, OpenOperand, OpenStatement, PLACEHOLDER};
use wavetrap_isa::{Arg, ArgValue, Isa, Mnemonic, Register};

use crate::kind::Kinds;
use crate::lines::Line;
use crate::target::NamedTarget;

pub(crate) fn block(
    library: &TokenStream,
    asm: &TokenStream,
    target: &NamedTarget,
    lines: &[Line],
) -> Result<TokenStream> {
    let path = target.path(library);
    let mut block = Block {
        library,
        isa: target.isa,
        asm: Ident::new("asm", Span::mixed_site()),
        labels: label_names(lines)?,
        kinds: Kinds::new(library, &path, target.isa.wave_size()),
    };
    let (mut calls, mut errors) = (TokenStream::new(), Vec::new());
    for line in lines {
        match block.line(line) {
            Ok(call) => calls.extend(call),
            Err(error) => errors.push(error),
        }
    }
    if let Some(mut first) = errors.first().cloned() {
        first.extend(errors.into_iter().skip(1));
        return Err(first);
    }
    let (own, kinds) = (&block.asm, block.kinds.declarations());
    let labels = (0..block.labels.len()).map(label_variable);
    let last = asm.clone().into_iter().last();
    let span = last.map_or_else(Span::call_site, |token| token.span());
    let borrowed = quote_spanned! { span=> #asm.by_ref() };
    Ok(quote! {
        #kinds
        let #own: &mut #library::typed::Asm<#path> = #borrowed;
        #(let #labels = #own.label();)*
        #calls
    })
}

fn label_names(lines: &[Line]) -> Result<Vec<&str>> {
    let mut names = Vec::new();
    for line in lines {
        for range in line.labels().0 {
            let name = &line.text[range.clone()];
            if name.starts_with(|first: char| first.is_ascii_digit()) {
                return Err(line.error(range, "a label here cannot be a number; give it a name"));
            }
            if names.contains(&name) {
                let message = format!("the label `{name}` is defined twice; rename one");
                return Err(line.error(range, &message));
            }
            if !name.starts_with(PLACEHOLDER) {
                names.push(name);
            }
        }
    }
    Ok(names)
}

fn label_variable(index: usize) -> Ident {
    format_ident!("label_{index}", span = Span::mixed_site())
}

/// The variant of one of the library's enums.
fn variant(value: impl Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

struct Block<'a> {
    library: &'a TokenStream,
    isa: Isa,
    /// The variable that holds the assembler.
    asm: Ident,
    labels: Vec<&'a str>,
    kinds: Kinds<'a>,
}

impl Block<'_> {
    fn line(&mut self, line: &Line) -> Result<TokenStream> {
        let (labels, start) = line.labels();
        let mut calls = TokenStream::from_iter(labels.into_iter().map(|it| self.bind(line, it)));
        if start == line.text.len() {
            return Ok(calls);
        }
        if line.text[start..].starts_with('.') {
            let message =
                "inline assembly has no directives; call `align` or `data` between blocks";
            return Err(line.error(start..line.text.len(), message));
        }
        // With blanks for the labels, offsets stay those of the line.
        let text = " ".repeat(start) + &line.text[start..];
        let instruction = template::read(self.isa, &text, &self.labels).map_err(|error| {
            let message = match error.help() {
                Some(help) => format!("{}; {help}", error.message()),
                None => error.message().to_owned(),
            };
            line.error(error.span().range(), &message)
        })?;
        match instruction {
            template::Line::Encoded(instruction) => {
                let (asm, words) = (&self.asm, instruction.words());
                calls.extend(
                    quote_spanned! { line.span_at(start)=> #asm.push_words(&[#(#words),*]); },
                );
            }
            template::Line::Open(statements) => {
                calls.extend(statements.iter().map(|it| self.statement(line, it)));
            }
        }
        Ok(calls)
    }

    fn bind(&self, line: &Line, range: Range<usize>) -> TokenStream {
        let index = self
            .labels
            .iter()
            .position(|name| **name == line.text[range.clone()]);
        let (asm, own) = (&self.asm, index.map(label_variable));
        let expression = line.expression_at(range.start);
        quote_spanned! { line.span_at(range.start)=> #asm.bind(#own #expression); }
    }

    fn statement(&mut self, line: &Line, statement: &OpenStatement) -> TokenStream {
        let library = self.library;
        let operands = Vec::from_iter(statement.operands.iter().map(|it| self.operand(line, it)));
        let modifiers = statement.modifiers.iter().map(|modifier| match *modifier {
            OpenModifier::Known(modifier, value) => {
                let modifier = variant(modifier);
                quote! { .with(#library::isa::Modifier::#modifier, #value) }
            }
            OpenModifier::Placeholder(at, method) => {
                let (span, expression) = (line.span_at(at), line.expression_at(at));
                let method = Ident::new(method, span);
                quote_spanned! { span=> .#method(#expression) }
            }
        });
        let index = Mnemonic::all()
            .take_while(|it| *it != statement.mnemonic)
            .count() as u16;
        let (asm, suffix) = (&self.asm, variant(statement.suffix));
        // With the mnemonic's span, an error of `finish` names this line.
        quote_spanned! {line.span_at(statement.span.range().start)=>
            #asm.emit(#library::isa::Mnemonic::at(#index), [#(#operands),*])
                .suffix(#library::isa::Suffix::#suffix)
                #(#modifiers)*;
        }
    }

    fn operand(&mut self, line: &Line, operand: &OpenOperand) -> TokenStream {
        let library = self.library;
        match operand {
            OpenOperand::Known(arg) => {
                let arg = self.arg(arg);
                quote! { #library::typed::Input::from(#arg) }
            }
            OpenOperand::Label(index) => {
                let label = label_variable(*index);
                quote! { #library::typed::Input::from(#label) }
            }
            OpenOperand::Placeholder(at, fields) => {
                let expression = line.expression_at(*at).cloned().unwrap_or_default();
                self.kinds.check(&expression, line.span_at(*at), fields)
            }
        }
    }

    /// An expression whose value is `arg`.
    fn arg(&self, arg: &Arg) -> TokenStream {
        let library = self.library;
        let isa = quote! { #library::isa };
        let value = match arg.value {
            ArgValue::Register(Register { file, index, words }) => {
                let file = variant(file);
                quote! { Register(#isa::Register::new(#isa::RegisterFile::#file, #index, #words)) }
            }
            ArgValue::Integer(number) => quote! { Integer(#number) },
            ArgValue::Float(number) => {
                let bits = number.to_bits();
                quote! { Float(::core::primitive::f64::from_bits(#bits)) }
            }
            ArgValue::Off => quote! { Off },
            other => {
                let message = format!("inline assembly cannot hold the operand {other:?}");
                return Error::new(Span::call_site(), message).into_compile_error();
            }
        };
        let flags = [
            (arg.abs, quote! { .abs() }),
            (arg.sext, quote! { .sext() }),
            (arg.literal, quote! { .literal() }),
            (arg.literal64, quote! { .literal64() }),
        ];
        let flags = flags
            .into_iter()
            .filter_map(|(is_set, call)| is_set.then_some(call));
        let half = arg
            .half
            .map(variant)
            .map(|half| quote! { .half(#isa::Half::#half) });
        let sign = arg.neg.then(|| quote! { - });
        quote! { #sign #isa::Arg::new(#isa::ArgValue::#value) #(#flags)* #half }
    }
}
