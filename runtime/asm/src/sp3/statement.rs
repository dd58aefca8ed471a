//! Statements, functions and the shader.

use std::collections::{HashMap, HashSet};

use super::expression::{Expression, Kind as Term};
use super::token::{NEWLINE, Token, Tokens};
use crate::operator::Binary;
use crate::{Diagnostic, Span};

/// What describes a shader to a launcher, and has no part in its code.
const PROPERTIES: [&str; 10] = [
    "asic",
    "type",
    "wave_size",
    "vgpr_count",
    "sgpr_count",
    "user_sgpr_count",
    "trap_present",
    "tgid_x_en",
    "tgid_y_en",
    "tgid_z_en",
];

#[derive(Debug)]
pub(super) struct Statement<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) span: Span,
}

pub(super) type Block<'a> = Vec<Statement<'a>>;

#[derive(Debug)]
pub(super) enum Kind<'a> {
    Declare(&'a str, Expression<'a>),
    /// `a = b`, or with an operator `a += b` and `a++`.
    Assign(&'a str, Option<Binary>, Expression<'a>),
    Label(&'a str),
    Property(&'a str, Token<'a>),
    Call(Expression<'a>),
    Instruction(Instruction<'a>),
    Return(Expression<'a>),
    If(Expression<'a>, Block<'a>, Block<'a>),
    /// What comes first, the condition, and the body with the step at its end.
    Loop(Block<'a>, Expression<'a>, Block<'a>),
}

#[derive(Debug)]
pub(super) struct Instruction<'a> {
    pub(super) mnemonic: Token<'a>,
    pub(super) operands: Vec<Expression<'a>>,
    pub(super) modifiers: Vec<(Token<'a>, Option<Expression<'a>>)>,
}

#[derive(Debug)]
pub(super) struct Function<'a> {
    pub(super) parameters: Vec<Token<'a>>,
    pub(super) body: Block<'a>,
}

#[derive(Debug)]
pub(super) struct File<'a> {
    pub(super) globals: Block<'a>,
    pub(super) functions: HashMap<&'a str, Function<'a>>,
    pub(super) shader: Block<'a>,
}

pub(super) fn parse<'a>(all: &[Token<'a>]) -> Result<File<'a>, Diagnostic> {
    // A call looks like an instruction with an operand in parentheses, and may come before its function.
    let defined = all
        .windows(2)
        .filter(|pair| pair[0].text == "function")
        .map(|pair| pair[1].text);
    let parser = Parser {
        functions: defined.collect(),
    };
    let mut tokens = Tokens::new(all);
    let (mut globals, mut functions, mut shader) = (Vec::new(), HashMap::new(), None);
    while !tokens.is_empty() {
        let keyword = tokens.peek_at(0);
        let is_new = match keyword.text {
            NEWLINE => tokens.eat(NEWLINE),
            "function" => {
                let (_, name) = (tokens.take(), tokens.name()?);
                let parameters = if tokens.eat("(") {
                    tokens.list(")", Tokens::name)?
                } else {
                    Vec::new()
                };
                functions
                    .insert(
                        name.text,
                        Function {
                            parameters,
                            body: parser.body(&mut tokens, keyword)?,
                        },
                    )
                    .is_none()
            }
            "shader" => {
                let _name = (tokens.take(), tokens.name()?);
                shader.replace(parser.body(&mut tokens, keyword)?).is_none()
            }
            "var" | "if" => {
                globals.push(parser.statement(&mut tokens)?);
                true
            }
            _ => return Err(tokens.expected("`var`, `function` or `shader`")),
        };
        if !is_new {
            return Err(Diagnostic::new(
                keyword.span,
                format!("this {} is defined twice", keyword.text),
            ));
        }
    }
    let missing = || {
        Diagnostic::new(Span::default(), "there is no shader")
            .with_help("put the code between `shader main` and `end`")
    };
    Ok(File {
        globals,
        functions,
        shader: shader.ok_or_else(missing)?,
    })
}

struct Parser<'a> {
    functions: HashSet<&'a str>,
}

impl<'a> Parser<'a> {
    /// Reads statements up to an `end` or an `else`.
    fn block(&self, tokens: &mut Tokens<'_, 'a>, opener: Token) -> Result<Block<'a>, Diagnostic> {
        tokens.nested(|tokens| {
            let mut block = Vec::new();
            loop {
                match tokens.peek() {
                    "end" | "else" => return Ok(block),
                    next if tokens.is_empty() || next == "function" => {
                        return Err(Diagnostic::new(
                            opener.span,
                            format!("this `{}` has no `end`", opener.text),
                        ));
                    }
                    NEWLINE | ";" => drop(tokens.take()),
                    _ => block.push(self.statement(tokens)?),
                }
            }
        })
    }

    fn body(&self, tokens: &mut Tokens<'_, 'a>, opener: Token) -> Result<Block<'a>, Diagnostic> {
        let block = self.block(tokens, opener)?;
        tokens.expect("end").map(|()| block)
    }

    fn statement(&self, tokens: &mut Tokens<'_, 'a>) -> Result<Statement<'a>, Diagnostic> {
        let first = tokens.peek_at(0);
        let kind = match (first.text, tokens.peek_at(1).text) {
            ("var" | "++" | "--", _) | (_, "=" | "++" | "--" | "+=" | "-=") => {
                assignment(tokens)?.kind
            }
            (_, ":") => {
                let (name, _) = (tokens.name()?, tokens.take());
                return Ok(Statement {
                    kind: Kind::Label(name.text),
                    span: name.span,
                });
            }
            ("return" | "if" | "for" | "while", _) => self.control(tokens)?,
            (name, "(") if self.functions.contains(name) => Kind::Call(tokens.expression()?),
            (name, "(") if PROPERTIES.contains(&name) => {
                let [_, _, value] = [(); 3].map(|()| tokens.take());
                tokens.expect(")").map(|()| Kind::Property(name, value))?
            }
            _ => Kind::Instruction(instruction(tokens)?),
        };
        if !matches!(tokens.peek(), NEWLINE | ";") {
            return Err(tokens.expected("the end of the line"));
        }
        Ok(Statement {
            kind,
            span: first.span.to(tokens.last),
        })
    }

    fn control(&self, tokens: &mut Tokens<'_, 'a>) -> Result<Kind<'a>, Diagnostic> {
        let keyword = tokens.take();
        Ok(match keyword.text {
            "return" => Kind::Return(tokens.expression()?),
            "while" => Kind::Loop(
                Vec::new(),
                tokens.expression()?,
                self.body(tokens, keyword)?,
            ),
            "if" => {
                let (condition, first) = (tokens.expression()?, self.block(tokens, keyword)?);
                tokens.eat("else");
                Kind::If(condition, first, self.body(tokens, keyword)?)
            }
            _ => {
                let start = assignment(tokens)?;
                let condition = tokens.expect(";").and_then(|()| tokens.expression())?;
                let step = tokens.expect(";").and_then(|()| assignment(tokens))?;
                let mut body = self.body(tokens, keyword)?;
                body.push(step);
                Kind::Loop(vec![start], condition, body)
            }
        })
    }
}

fn assignment<'a>(tokens: &mut Tokens<'_, 'a>) -> Result<Statement<'a>, Diagnostic> {
    let prefix = matches!(tokens.peek(), "var" | "++" | "--").then(|| tokens.take().text);
    let Token { text: name, span } = tokens.name()?;
    let one = Expression {
        kind: Term::Integer(1),
        span,
    };
    let kind = match prefix {
        Some("var") => Kind::Declare(name, tokens.expect("=").and_then(|()| tokens.expression())?),
        None if !matches!(tokens.peek(), "=" | "++" | "--" | "+=" | "-=") => {
            return Err(tokens.expected("`=` or `++`"));
        }
        _ => match prefix.unwrap_or_else(|| tokens.take().text) {
            "++" => Kind::Assign(name, Some(Binary::Add), one),
            "--" => Kind::Assign(name, Some(Binary::Subtract), one),
            "+=" => Kind::Assign(name, Some(Binary::Add), tokens.expression()?),
            "-=" => Kind::Assign(name, Some(Binary::Subtract), tokens.expression()?),
            _ => Kind::Assign(name, None, tokens.expression()?),
        },
    };
    Ok(Statement { kind, span })
}

fn instruction<'a>(tokens: &mut Tokens<'_, 'a>) -> Result<Instruction<'a>, Diagnostic> {
    let mnemonic = tokens.name().map_err(|_| tokens.expected("a statement"))?;
    let (mut operands, mut modifiers) = (Vec::new(), Vec::new());
    let mut has_more = !matches!(tokens.peek(), NEWLINE | ";");
    while has_more && tokens.peek_at(1).text != ":" {
        operands.push(tokens.expression()?);
        has_more = tokens.eat(",");
    }
    while tokens.peek_at(0).is_name() {
        modifiers.push((
            tokens.take(),
            tokens.eat(":").then(|| tokens.expression()).transpose()?,
        ));
        tokens.eat(",");
    }
    Ok(Instruction {
        mnemonic,
        operands,
        modifiers,
    })
}
