//! Cutting a module down to some of its symbols and what they need.

use crate::parse::token::unquote;
use crate::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

impl Module {
    /// The function `name` with everything that it needs: callees and their bodies, variables, types and
    /// metadata.
    pub fn extract(&self, name: &str) -> Module {
        self.extract_all([name])
    }

    /// The named symbols with everything that they need.
    pub fn extract_all<'a>(&'a self, names: impl IntoIterator<Item = &'a str>) -> Module {
        let needs = Needs::of(self, names);
        let is_needed = |symbol: &Symbol| needs.symbols.contains(&*symbol.name);
        let comdats: FxHashSet<_> =
            self.symbols().filter(|symbol| is_needed(symbol)).filter_map(comdat).collect();
        let is_needed_line = |line: &Name| match line.rsplit_once(" = comdat ") {
            Some((name, _)) if line.starts_with('$') => comdats.contains(&unquote(&name[1..])),
            _ => true,
        };
        Module {
            data_layout: self.data_layout.clone(),
            triple: self.triple.clone(),
            structs: keep(&self.structs, |ty| {
                ty.name.as_deref().is_some_and(|name| needs.structs.contains(name))
            }),
            globals: keep(&self.globals, |global| is_needed(&global.symbol)),
            aliases: keep(&self.aliases, |alias| is_needed(&alias.symbol)),
            functions: keep(&self.functions, |function| is_needed(&function.symbol)),
            metadata: needs
                .nodes
                .iter()
                .filter_map(|id| Some((*id, self.metadata.get(id)?.clone())))
                .collect(),
            named_metadata: keep(&self.named_metadata, |(name, _)| is_module_wide(name)),
            other: keep(&self.other, is_needed_line),
        }
    }
}

fn keep<T: Clone>(items: &[T], is_needed: impl Fn(&T) -> bool) -> Vec<T> {
    items.iter().filter(|item| is_needed(item)).cloned().collect()
}

/// Whether a named metadata list must stay for the rest of the module to keep its meaning.
fn is_module_wide(name: &str) -> bool {
    matches!(name, "llvm.module.flags" | "llvm.dbg.cu" | "llvm.errno.tbaa")
}

/// The name of the symbol's comdat. One that is not named has the symbol's own name.
fn comdat(symbol: &Symbol) -> Option<Cow<'_, str>> {
    let rest = symbol.suffixes.iter().find_map(|suffix| suffix.strip_prefix("comdat"))?;
    Some(match rest.split_once('$') {
        Some((_, name)) => unquote(name.strip_suffix(')')?.trim_end()),
        None => Cow::Borrowed(&symbol.name),
    })
}

enum Item<'a> {
    Global(&'a Global),
    Alias(&'a Alias),
    Function(&'a Function),
    Node(&'a Node),
}

/// The closure of some symbols under "refers to".
struct Needs<'a> {
    module: &'a Module,
    unvisited: FxHashMap<&'a str, Item<'a>>,
    pending: Vec<Item<'a>>,
    symbols: FxHashSet<&'a str>,
    structs: FxHashSet<&'a str>,
    nodes: FxHashSet<MetadataId>,
}

impl<'a> Needs<'a> {
    fn of(module: &'a Module, roots: impl IntoIterator<Item = &'a str>) -> Needs<'a> {
        let items = (module.globals.iter().map(Item::Global))
            .chain(module.aliases.iter().map(Item::Alias))
            .chain(module.functions.iter().map(Item::Function));
        let mut needs = Needs {
            module,
            unvisited: module.symbols().map(|symbol| &*symbol.name).zip(items).collect(),
            pending: Vec::new(),
            symbols: FxHashSet::default(),
            structs: FxHashSet::default(),
            nodes: FxHashSet::default(),
        };
        roots.into_iter().for_each(|name| needs.symbol(name));
        for (_, list) in module.named_metadata.iter().filter(|(name, _)| is_module_wide(name)) {
            list.iter().for_each(|metadata| needs.metadata(metadata));
        }
        while let Some(item) = needs.pending.pop() {
            needs.item(item);
        }
        needs
    }

    fn symbol(&mut self, name: &'a str) {
        self.symbols.insert(name);
        self.pending.extend(self.unvisited.remove(name));
    }

    fn item(&mut self, item: Item<'a>) {
        let (symbol, ty, constant) = match item {
            Item::Node(node) => return node.items.iter().for_each(|item| self.metadata(item)),
            Item::Global(global) => (&global.symbol, &global.ty, global.initializer.as_ref()),
            Item::Alias(alias) => (&alias.symbol, &alias.ty, Some(&alias.target)),
            Item::Function(function) => {
                function.param_types().for_each(|ty| self.ty(ty));
                function.params.iter().for_each(|attributes| self.attributes(attributes));
                function.instructions().for_each(|instruction| {
                    self.op(&instruction.op);
                    self.attachments(&instruction.metadata);
                });
                (&function.symbol, &function.result, function.personality.as_ref())
            }
        };
        self.attachments(&symbol.metadata);
        self.ty(ty);
        constant.into_iter().for_each(|constant| self.constant(constant));
    }

    fn op(&mut self, op: &'a Op) {
        op.operands().for_each(|operand| self.operand(operand));
        match op {
            Op::Alloca { ty, .. }
            | Op::Load { ty, .. }
            | Op::GetElementPtr { ty, .. }
            | Op::Phi { ty, .. }
            | Op::VaArg { ty, .. }
            | Op::LandingPad { ty, .. } => self.ty(ty),
            Op::Call(call) | Op::Invoke { call, .. } => {
                self.ty(&call.ty.result);
                call.args.iter().for_each(|arg| self.attributes(&arg.attributes));
            }
            _ => {}
        }
    }

    fn operand(&mut self, operand: &'a Operand) {
        self.ty(&operand.ty);
        match &operand.value {
            Value::Const(constant) => self.constant(constant),
            Value::Metadata(metadata) => self.metadata(metadata),
            Value::Local(_) | Value::Asm(_) => {}
        }
    }

    fn constant(&mut self, constant: &'a Constant) {
        match constant {
            Constant::Global(name) | Constant::BlockAddress(name, _) => self.symbol(name),
            Constant::Aggregate(members) => members.iter().for_each(|member| self.constant(member)),
            Constant::Splat(element) => self.constant(element),
            Constant::Expr(op) => self.op(op),
            Constant::Other(text) => self.mentions(text),
            _ => {}
        }
    }

    /// Takes in the symbols and types that are named in text kept as it was written.
    fn mentions(&mut self, text: &'a str) {
        for (at, sigil) in text.match_indices(['@', '%']) {
            let rest = &text[at + 1..];
            let name = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split([' ', ',', ')', ']', '}', '>']).next(),
            };
            let mut structs = self.module.structs.iter();
            match name {
                Some(name) if sigil == "@" => self.symbol(name),
                _ => structs
                    .find(|ty| ty.name.as_deref() == name)
                    .into_iter()
                    .for_each(|ty| self.structure(ty)),
            }
        }
    }

    fn attributes(&mut self, attributes: &'a [Attribute]) {
        for attribute in attributes {
            match attribute {
                Attribute::ByVal(ty) | Attribute::ByRef(ty) | Attribute::SRet(ty) => self.ty(ty),
                Attribute::Other(_, text) => self.mentions(text),
                _ => {}
            }
        }
    }

    fn ty(&mut self, ty: &'a Type) {
        match ty {
            Type::Array(array) => self.ty(&array.element),
            Type::Struct(structure) => self.structure(structure),
            Type::Function(ty) => ty.params.iter().chain([&ty.result]).for_each(|ty| self.ty(ty)),
            _ => {}
        }
    }

    fn structure(&mut self, structure: &'a StructType) {
        if structure.name.as_deref().is_none_or(|name| self.structs.insert(name)) {
            structure.fields.iter().for_each(|field| self.ty(field));
        }
    }

    fn attachments(&mut self, attachments: &'a Attachments) {
        attachments.iter().for_each(|(_, metadata)| self.metadata(metadata));
    }

    fn metadata(&mut self, metadata: &'a Metadata) {
        match metadata {
            Metadata::Value(operand) => self.operand(operand),
            Metadata::Ref(id) if !self.nodes.insert(*id) => {}
            _ => self.pending.extend(self.module.node(metadata).map(Item::Node)),
        }
    }
}
