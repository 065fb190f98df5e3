//! Printing modules, global variables and functions.

use super::{Escaped, Identifier, Printer};
use crate::*;

impl Printer<'_> {
    pub(super) fn module(&mut self, module: &Module) {
        // LLVM takes the target and the file name only before everything else.
        for (keyword, text) in [("datalayout", &module.data_layout), ("triple", &module.triple)] {
            text.iter().for_each(|text| emit!(self, "target {keyword} = {}\n", Escaped(text.as_bytes())));
        }
        let (file_names, other): (Vec<_>, Vec<_>) =
            module.other.iter().partition(|line| line.starts_with("source_filename"));
        file_names.iter().chain(&other).for_each(|line| emit!(self, "{line}\n"));
        self.section(&module.structs, |printer, structure| printer.struct_definition(structure));
        self.section(&module.globals, Self::global);
        self.section(&module.aliases, Self::alias);
        for function in &module.functions {
            self.section([function], Self::function);
        }
        let is_latest = self.syntax >= Syntax::LATEST;
        let named = module.named_metadata.iter().filter(|(name, _)| is_latest || &**name != "llvm.dbg.cu");
        self.section(named, |printer, (name, items)| {
            emit!(printer, "!{name} = !{{");
            printer.list(items, Self::metadata);
            printer.push("}");
        });
        self.section(&module.metadata, |printer, (id, node)| {
            emit!(printer, "!{} = ", id.0);
            printer.node(node);
        });
    }

    /// A paragraph with a line for each item.
    fn section<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 && !self.out.is_empty() {
                self.push("\n");
            }
            write(self, item);
            self.push("\n");
        }
    }

    fn struct_definition(&mut self, structure: &StructType) {
        emit!(self, "%{} = type ", Identifier(structure.name.as_deref().unwrap_or_default()));
        if structure.opaque {
            self.push("opaque")
        } else {
            self.braces(structure, &structure.fields, Self::ty)
        }
    }

    fn linkage(&mut self, symbol: &Symbol, spell_external: bool) {
        if spell_external || symbol.linkage != Linkage::External {
            emit!(self, " {}", symbol.linkage);
        }
        symbol.prefixes.iter().for_each(|prefix| emit!(self, " {prefix}"));
    }

    fn unnamed_addr(&mut self, symbol: &Symbol) {
        self.push(match symbol.unnamed_addr {
            None => "",
            Some(UnnamedAddr::Local) => " local_unnamed_addr",
            Some(UnnamedAddr::Global) => " unnamed_addr",
        });
    }

    /// What a variable and an alias begin with.
    fn assignment(&mut self, symbol: &Symbol, is_declaration: bool) {
        emit!(self, "@{} =", Identifier(&symbol.name));
        self.linkage(symbol, is_declaration);
        self.unnamed_addr(symbol);
    }

    /// What a variable and an alias end with.
    fn properties(&mut self, symbol: &Symbol) {
        symbol.suffixes.iter().for_each(|suffix| emit!(self, ", {suffix}"));
        self.align(symbol.align);
        self.attachments(&symbol.metadata, ", ");
    }

    fn global(&mut self, global: &Global) {
        self.assignment(&global.symbol, global.initializer.is_none());
        self.address_space(global.symbol.address_space);
        if global.externally_initialized {
            self.push(" externally_initialized");
        }
        self.push(if global.constant { " constant " } else { " global " });
        match &global.initializer {
            Some(initializer) => self.typed_constant(&global.ty, initializer),
            None => self.ty(&global.ty),
        }
        self.properties(&global.symbol);
    }

    fn alias(&mut self, alias: &Alias) {
        self.assignment(&alias.symbol, false);
        emit!(self, " {} {}, ", if alias.is_ifunc { "ifunc" } else { "alias" }, alias.ty);
        self.typed_constant(&Type::Ptr(alias.symbol.address_space), &alias.target);
        self.properties(&alias.symbol);
    }

    pub(super) fn function(&mut self, function: &Function) {
        let names = function.names();
        let mut printer = Printer { out: std::mem::take(&mut self.out), names: Some(&names), ..*self };
        printer.header(function);
        if !function.is_declaration() {
            printer.attachments(&function.symbol.metadata, " ");
            printer.push(" {\n");
            for (block, id) in function.blocks.iter().zip(0..) {
                if id > 0 || block.name.is_some() {
                    emit!(printer, "{}{}:\n", if id > 0 { "\n" } else { "" }, names.block_label(BlockId(id)));
                }
                for instruction in &block.instructions {
                    printer.push("  ");
                    printer.instruction(instruction);
                    printer.push("\n");
                }
            }
            printer.push("}");
        }
        self.out = printer.out;
    }

    fn header(&mut self, function: &Function) {
        let symbol = &function.symbol;
        if function.is_declaration() {
            self.push("declare");
            self.attachments(&symbol.metadata, " ");
        } else {
            self.push("define");
        }
        self.linkage(symbol, false);
        function.convention.iter().for_each(|convention| emit!(self, " {convention}"));
        self.attributes(&function.result_attributes);
        emit!(self, " {} @{}(", function.result, Identifier(&symbol.name));
        if self.lacks_size(&symbol.name, function.params.len()) {
            self.push("i64, ");
        }
        self.list(
            function.params.iter().zip(&function.locals).zip(0..),
            |printer, ((attributes, local), id)| {
                printer.ty(&local.ty);
                printer.attributes(attributes);
                if !function.is_declaration() {
                    printer.push(" ");
                    printer.local(LocalId(id));
                }
            },
        );
        self.end_parameters(function.params.len(), function.variadic);
        self.unnamed_addr(symbol);
        self.address_space(symbol.address_space);
        self.attributes(&function.attributes);
        // The grammar puts `align` amid the other properties.
        let is_early =
            |suffix: &&Name| ["section", "partition", "comdat"].iter().any(|word| suffix.starts_with(word));
        let (early, late) = symbol.suffixes.split_at(symbol.suffixes.iter().take_while(is_early).count());
        early.iter().for_each(|suffix| emit!(self, " {suffix}"));
        symbol.align.iter().for_each(|bytes| emit!(self, " align {bytes}"));
        late.iter().for_each(|suffix| emit!(self, " {suffix}"));
        if let Some(personality) = &function.personality {
            self.push(" personality ");
            self.typed_constant(&Type::PTR, personality);
        }
    }
}
