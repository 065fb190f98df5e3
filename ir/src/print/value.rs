//! Printing types, constants, operands and metadata.

use super::names::Label;
use super::{Escaped, Identifier, Printer};
use crate::*;

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Void => self.push("void"),
            Type::Int(width) => emit!(self, "i{width}"),
            Type::Float(kind) => emit!(self, "{kind}"),
            Type::Ptr(space) => {
                self.push("ptr");
                self.address_space(*space);
            }
            Type::Vector(vector) => {
                emit!(self, "<{}{} x ", if vector.scalable { "vscale x " } else { "" }, vector.len);
                self.ty(&vector.element);
                self.push(">");
            }
            Type::Array(array) => {
                emit!(self, "[{} x ", array.len);
                self.ty(&array.element);
                self.push("]");
            }
            Type::Struct(structure) => match &structure.name {
                Some(name) => emit!(self, "%{}", Identifier(name)),
                None => self.braces(structure, &structure.fields, Self::ty),
            },
            Type::Function(function) => self.function_type(function),
            Type::Label => self.push("label"),
            Type::Metadata => self.push("metadata"),
            Type::Token => self.push("token"),
            Type::Other(text) => self.push(text),
        }
    }

    pub(super) fn address_space(&mut self, space: u32) {
        if space != 0 {
            emit!(self, " addrspace({space})");
        }
    }

    pub(super) fn function_type(&mut self, ty: &FunctionType) {
        self.ty(&ty.result);
        self.push(" (");
        self.list(&ty.params, Self::ty);
        self.end_parameters(ty.params.len(), ty.variadic);
    }

    pub(super) fn end_parameters(&mut self, count: usize, variadic: bool) {
        self.push(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    /// One item for each field of a struct, in the braces of its kind.
    pub(super) fn braces<T>(
        &mut self,
        structure: &StructType,
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) {
        let space = if structure.fields.is_empty() { "" } else { " " };
        let (open, close) = if structure.packed { ("<{", "}>") } else { ("{", "}") };
        emit!(self, "{open}{space}");
        self.list(items, write);
        emit!(self, "{space}{close}");
    }

    pub(super) fn operand(&mut self, operand: &Operand) {
        self.ty(&operand.ty);
        self.push(" ");
        self.value(operand);
    }

    /// An operand without its type.
    pub(super) fn value(&mut self, operand: &Operand) {
        match &operand.value {
            Value::Local(id) => self.local(*id),
            Value::Const(constant) => self.constant(&operand.ty, constant),
            Value::Metadata(metadata) => self.metadata(metadata),
            Value::Asm(text) => self.push(text),
        }
    }

    pub(super) fn local(&mut self, id: LocalId) {
        emit!(self, "%{}", self.names.map_or(Label::Undefined, |names| names.local_label(id)));
    }

    pub(super) fn block(&mut self, id: BlockId) {
        emit!(self, "%{}", self.names.map_or(Label::Undefined, |names| names.block_label(id)));
    }

    pub(super) fn typed_constant(&mut self, ty: &Type, constant: &Constant) {
        self.ty(ty);
        self.push(" ");
        self.constant(ty, constant);
    }

    pub(super) fn constant(&mut self, ty: &Type, constant: &Constant) {
        match (constant, ty) {
            (Constant::Int(bits), Type::Int(1)) => emit!(self, "{}", bits.significant_bits() > 0),
            (Constant::Int(bits), Type::Int(width)) => self.signed(*width, bits),
            (Constant::Float(bits), Type::Float(kind)) => self.push(&float::print(*kind, bits)),
            (Constant::Int(bits) | Constant::Float(bits), _) => emit!(self, "u0x{:X}", bits.to_big()),
            (Constant::Null, _) => self.push("null"),
            (Constant::None, _) => self.push("none"),
            (Constant::Undef, _) => self.push("undef"),
            (Constant::Poison, _) => self.push("poison"),
            (Constant::Zero, _) => self.push("zeroinitializer"),
            (Constant::Aggregate(members), Type::Struct(structure)) => {
                let fields = structure.fields.iter().zip(members.iter());
                self.braces(structure, fields, |printer, (ty, field)| printer.typed_constant(ty, field));
            }
            (Constant::Aggregate(members), _) => self.sequence(ty, members.iter()),
            (Constant::Bytes(bytes), _) => emit!(self, "c{}", Escaped(bytes)),
            (Constant::Splat(element), _) => self.splat(ty, element),
            (Constant::Global(name), _) => emit!(self, "@{}", Identifier(name)),
            (Constant::BlockAddress(name, block), _) => {
                let function = self.module.and_then(|module| module.function(name));
                let block = function
                    .map_or_else(|| format!("%{}", block.0), |function| function.names().block(*block));
                emit!(self, "blockaddress(@{}, {block})", Identifier(name));
            }
            (Constant::Expr(op), _) => self.expression(op),
            (Constant::Other(text), _) => self.push(text),
        }
    }

    pub(super) fn signed(&mut self, width: u32, bits: &Bits) {
        match (bits.to_u64(), width) {
            (Some(value), 1..=64) => emit!(self, "{}", (value << (64 - width)) as i64 >> (64 - width)),
            _ => emit!(self, "{}", bits.to_signed(width)),
        }
    }

    fn sequence<'c>(&mut self, ty: &Type, elements: impl Iterator<Item = &'c Constant>) {
        let (open, close) = if ty.as_vector().is_some() { ("<", ">") } else { ("[", "]") };
        self.push(open);
        self.list(elements, |printer, element| printer.typed_constant(ty.member(0).unwrap_or(ty), element));
        self.push(close);
    }

    fn splat(&mut self, ty: &Type, element: &Constant) {
        match ty.as_vector().filter(|_| self.syntax.0 < 18) {
            Some(vector) if vector.scalable => {
                emit!(self, "shufflevector ({ty} insertelement ({ty} poison, ");
                self.typed_constant(ty.scalar(), element);
                emit!(self, ", i64 0), {ty} poison, {} zeroinitializer)", ty.with_scalar(Type::Int(32)));
            }
            Some(vector) => self.sequence(ty, std::iter::repeat_n(element, vector.len as usize)),
            None => {
                self.push("splat (");
                self.typed_constant(ty.scalar(), element);
                self.push(")");
            }
        }
    }

    pub(super) fn metadata(&mut self, metadata: &Metadata) {
        match metadata {
            Metadata::Null => self.push("null"),
            Metadata::Text(text) => emit!(self, "!{}", Escaped(text.as_bytes())),
            Metadata::Value(operand) => self.operand(operand),
            Metadata::Ref(id) => emit!(self, "!{}", id.0),
            Metadata::Node(node) => self.node(node),
            Metadata::Word(word) => self.push(word),
        }
    }

    pub(super) fn node(&mut self, node: &Node) {
        if node.distinct {
            self.push("distinct ");
        }
        let Some(kind) = &node.kind else {
            self.push("!{");
            self.list(&node.items, Self::metadata);
            return self.push("}");
        };
        if self.syntax < Syntax::LATEST {
            return self.push("!{}");
        }
        emit!(self, "!{kind}(");
        self.list(node.items.iter().enumerate(), |printer, (index, item)| {
            if let Some(label) = node.labels.get(index) {
                emit!(printer, "{label}: ");
            }
            match item {
                Metadata::Text(text) => emit!(printer, "{}", Escaped(text.as_bytes())),
                other => printer.metadata(other),
            }
        });
        self.push(")");
    }

    /// Writes each attachment after `separator`.
    pub(super) fn attachments(&mut self, attachments: &Attachments, separator: &str) {
        for (kind, metadata) in attachments {
            if self.syntax >= Syntax::LATEST || !matches!(&**kind, "dbg" | "DIAssignID" | "heapallocsite") {
                emit!(self, "{separator}!{kind} ");
                self.metadata(metadata);
            }
        }
    }
}
