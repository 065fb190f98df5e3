//! Reading a module's top level, and checking that every name it uses is defined.

use super::scope::Key;
use super::token::{Token, unquote};
use super::{Parsed, Parser, upgrade};
use crate::print::Identifier;
use crate::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What the parts of a module say of one another.
#[derive(Default)]
pub(super) struct Links<'a> {
    /// The address space of each symbol that is defined or declared.
    symbols: FxHashMap<Name, u32>,
    /// Each use that came before its symbol, with its address space and offset.
    early_uses: Vec<(Name, u32, usize)>,
    /// Each numbered node, with its offset.
    nodes: Vec<(MetadataId, Arc<Node>, usize)>,
    pub metadata_uses: Vec<(MetadataId, u32)>,
    /// The labels of each function's blocks.
    pub labels: FxHashMap<Name, Vec<Key<'a>>>,
    /// Whether a `blockaddress` came before the end of its function.
    lacks_labels: bool,
    is_second_reading: bool,
    groups: FxHashMap<Name, Attributes>,
}

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Parsed<Module> {
        let mut module = Module::default();
        while !self.at(Token::End) {
            self.entity(&mut module)?;
        }
        self.check_uses()?;
        module.metadata = self.numbered_nodes()?;
        if self.links.lacks_labels {
            // Constants are immutable, so the rare module that needs it is read again, with all labels known.
            let labels = std::mem::take(&mut self.links.labels);
            *self = Parser::new(self.text);
            self.links = Links { labels, is_second_reading: true, ..Links::default() };
            return self.module();
        }
        upgrade::module(&mut module, &self.links.groups)?;
        Ok(module)
    }

    fn entity(&mut self, module: &mut Module) -> Parsed<()> {
        let start = self.offset();
        match (self.cursor.token, self.word()) {
            (Token::Bang, _) => self.metadata_definition(module)?,
            (Token::Global, _) => self.variable_or_alias(module)?,
            (Token::Local, _) => module.structs.extend(self.type_definition()?),
            (_, "define" | "declare") => module.functions.push(self.function()?),
            (_, "target") => self.target(module)?,
            (_, "uselistorder" | "uselistorder_bb") => self.use_list_order()?,
            (_, "attributes") => {
                self.advance();
                let number = &self.expect(Token::Hash)?[1..];
                self.expect(Token::Equals)?;
                self.expect(Token::OpenBrace)?;
                let attributes = self.attributes()?;
                self.links.groups.entry(number.into()).or_default().extend(attributes);
                if !self.eat(Token::CloseBrace) {
                    return self.expected("an attribute");
                }
            }
            (_, keyword @ ("source_filename" | "module")) => {
                self.advance();
                if keyword == "module" {
                    self.expect_word("asm")?
                } else {
                    self.expect(Token::Equals).map(drop)?
                }
                self.expect(Token::Text)?;
                module.other.push(self.written_since(start));
            }
            (_, comdat) if comdat.starts_with('$') => {
                self.advance();
                self.eat(Token::Text);
                self.expect(Token::Equals)?;
                self.expect_word("comdat")?;
                self.expect(Token::Word)?;
                module.other.push(self.written_since(start));
            }
            (Token::Summary, _) => {
                self.advance();
                self.expect(Token::Equals)?;
                self.expect(Token::Label)?;
                if !self.eat(Token::Word) {
                    self.skip_parentheses()?;
                }
            }
            _ => return self.expected("a function, a global, a type or metadata"),
        }
        Ok(())
    }

    fn target(&mut self, module: &mut Module) -> Parsed<()> {
        self.advance();
        let is_triple = self.eat_word("triple");
        if !is_triple {
            self.expect_word("datalayout")?;
        }
        self.expect(Token::Equals)?;
        let (start, text) = (self.offset(), self.string()?);
        if is_triple {
            module.triple = Some(text);
        } else {
            self.layout = DataLayout::parse(&text).or_else(|error| self.fail_at(start, error.to_string()))?;
            module.data_layout = Some(text);
        }
        Ok(())
    }

    fn metadata_definition(&mut self, module: &mut Module) -> Parsed<()> {
        let start = self.offset();
        if let Some(id) = self.metadata_id()? {
            self.expect(Token::Equals)?;
            let node = self.node()?;
            self.links.nodes.push((id, node, start));
            return Ok(());
        }
        if self.cursor.slice() == "!" {
            return self.expected("a name such as `!0`");
        }
        let name = self.advance()[1..].into();
        self.expect(Token::Equals)?;
        if self.cursor.slice() != "!" {
            return self.expected("`!{`");
        }
        module.named_metadata.push((name, self.node()?.items.clone()));
        Ok(())
    }

    fn variable_or_alias(&mut self, module: &mut Module) -> Parsed<()> {
        let (start, place, spelling) = (self.offset(), self.place(self.offset()), self.advance());
        self.expect(Token::Equals)?;
        let is_declaration = matches!(self.word(), "external" | "extern_weak");
        let mut symbol = Symbol { place, ..Symbol::default() };
        self.linkage(&mut symbol)?;
        symbol.unnamed_addr = self.unnamed_addr();
        if matches!(self.word(), "alias" | "ifunc") {
            let (is_ifunc, ty) = (self.advance() == "ifunc", self.any_type()?);
            self.comma()?;
            // An expression may stand here without its type.
            let is_bare = matches!(self.word(), "getelementptr" | "bitcast" | "addrspacecast" | "inttoptr");
            let (target_start, pointer) = (self.offset(), if is_bare { Type::PTR } else { self.ty()? });
            let Type::Ptr(space) = pointer else {
                return self.fail_at(target_start, "an alias needs a pointer");
            };
            let target = self.constant(&pointer)?;
            (symbol.name, symbol.address_space) = (self.define_global(spelling, space, start)?, space);
            self.properties(&mut symbol)?;
            module.aliases.push(Alias { symbol, is_ifunc, ty, target });
            return Ok(());
        }
        symbol.address_space = self.address_space()?.unwrap_or(0);
        symbol.name = self.define_global(spelling, symbol.address_space, start)?;
        let (externally_initialized, constant) =
            (self.eat_word("externally_initialized"), self.eat_word("constant"));
        if !constant && !self.eat_word("global") {
            return self.expected("`global` or `constant`");
        }
        let ty = self.ty()?;
        let initializer = (!is_declaration).then(|| self.constant(&ty)).transpose()?;
        self.properties(&mut symbol)?;
        self.function_attributes()?;
        module.globals.push(Global { symbol, ty, constant, externally_initialized, initializer });
        Ok(())
    }

    /// The linkage, and the prefixes that follow it.
    pub(super) fn linkage(&mut self, symbol: &mut Symbol) -> Parsed<()> {
        const PREFIXES: [&str; 8] = [
            "dso_local",
            "dso_preemptable",
            "default",
            "hidden",
            "protected",
            "dllimport",
            "dllexport",
            "thread_local",
        ];
        symbol.linkage = self.eat_keyword().unwrap_or_default();
        while PREFIXES.contains(&self.word()) {
            let start = self.offset();
            self.advance();
            self.skip_parentheses()?;
            symbol.prefixes.push(self.written_since(start));
        }
        Ok(())
    }

    pub(super) fn unnamed_addr(&mut self) -> Option<UnnamedAddr> {
        let local = self.eat_word("local_unnamed_addr").then_some(UnnamedAddr::Local);
        local.or_else(|| self.eat_word("unnamed_addr").then_some(UnnamedAddr::Global))
    }

    /// What a variable or an alias ends with.
    fn properties(&mut self, symbol: &mut Symbol) -> Parsed<()> {
        while self.eat(Token::Comma) {
            if self.at(Token::Bang) {
                symbol.metadata.push(self.attachment()?);
            } else if !self.property(symbol)? {
                return self.expected("a property such as `align`");
            }
        }
        Ok(())
    }

    /// Reads an alignment or a suffix, if one stands here.
    pub(super) fn property(&mut self, symbol: &mut Symbol) -> Parsed<bool> {
        let start = self.offset();
        let argument: fn(&mut Self) -> Parsed<()> = match self.word() {
            "align" => {
                self.advance();
                symbol.align = Some(self.alignment()?);
                return Ok(true);
            }
            "section" | "partition" | "code_model" | "gc" => |p| p.expect(Token::Text).map(drop),
            "prefix" | "prologue" => |p| p.constant_operand().map(drop),
            "comdat"
            | "no_sanitize_address"
            | "no_sanitize_hwaddress"
            | "sanitize_address_dyninit"
            | "sanitize_memtag" => Self::skip_parentheses,
            _ => return Ok(false),
        };
        self.advance();
        argument(self)?;
        symbol.suffixes.push(self.written_since(start));
        Ok(true)
    }

    pub(super) fn define_global(&mut self, spelling: &'a str, space: u32, start: usize) -> Parsed<Name> {
        let name = self.intern(unquote(&spelling[1..]));
        if self.links.symbols.insert(name.clone(), space).is_some() {
            return self.fail_at(start, format!("`{spelling}` is defined twice"));
        }
        Ok(name)
    }

    pub(super) fn use_global(&mut self, space: u32) -> Parsed<Name> {
        let (start, spelling) = (self.offset(), self.expect(Token::Global)?);
        let name = self.intern(unquote(&spelling[1..]));
        if self.links.symbols.get(&name) != Some(&space) {
            self.links.early_uses.push((name.clone(), space, start));
        }
        Ok(name)
    }

    /// The callee of a call to an intrinsic, which needs no declaration.
    pub(super) fn use_intrinsic(&mut self) -> Name {
        let name = &self.advance()[1..];
        self.intern(name)
    }

    /// The inside of `blockaddress(...)`.
    pub(super) fn block_address(&mut self, space: u32) -> Parsed<Constant> {
        let function = self.use_global(space)?;
        self.comma()?;
        let (start, label) = (self.offset(), Key::new(&self.expect(Token::Local)?[1..]));
        let index = match self
            .links
            .labels
            .get(&function)
            .map(|labels| labels.iter().position(|key| *key == label))
        {
            Some(Some(0)) => return self.fail_at(start, "the entry block has no address"),
            Some(Some(index)) => index,
            None if !self.links.is_second_reading => {
                self.links.lacks_labels = true;
                0
            }
            _ => return self.fail_at(start, format!("`@{}` has no block `{label}`", Identifier(&function))),
        };
        Ok(Constant::BlockAddress(function, BlockId(index as u32)))
    }

    fn check_uses(&mut self) -> Parsed<()> {
        for (name, space, offset) in std::mem::take(&mut self.links.early_uses) {
            let problem = match self.links.symbols.get(&name) {
                Some(&actual) if actual == space => continue,
                Some(&actual) => format!("has the type `{}`, not `{}`", Type::Ptr(actual), Type::Ptr(space)),
                None => "is not defined".into(),
            };
            return self.fail_at(offset, format!("`@{}` {problem}", Identifier(&name)));
        }
        Ok(())
    }

    fn numbered_nodes(&mut self) -> Parsed<BTreeMap<MetadataId, Arc<Node>>> {
        let mut nodes = std::mem::take(&mut self.links.nodes);
        nodes.sort_by_key(|node| node.0);
        if let Some([_, (id, _, offset)]) = nodes.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return self.fail_at(*offset, format!("`!{}` is defined twice", id.0));
        }
        // LLVM numbers the nodes from 0 without gaps.
        let is_dense = nodes.last().is_none_or(|last| last.0.0 as usize == nodes.len() - 1);
        let is_defined = |id: &MetadataId| {
            if is_dense {
                (id.0 as usize) < nodes.len()
            } else {
                nodes.binary_search_by_key(id, |node| node.0).is_ok()
            }
        };
        match self.links.metadata_uses.iter().find(|(id, _)| !is_defined(id)) {
            Some(&(id, offset)) => self.fail_at(offset as usize, format!("`!{}` is not defined", id.0)),
            None => Ok(nodes.into_iter().map(|(id, node, _)| (id, node)).collect()),
        }
    }
}
