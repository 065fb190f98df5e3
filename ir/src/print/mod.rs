//! Writing IR as text, in the spelling of any LLVM from 15 to 22.

/// Appends formatted text to a [`Printer`].
macro_rules! emit {
    ($printer:expr, $($format:tt)*) => {{
        std::fmt::Write::write_fmt(&mut $printer.out, format_args!($($format)*)).expect("a string takes any text")
    }};
}

mod attribute;
mod instruction;
mod module;
mod names;
mod value;

use crate::*;
pub use names::Names;
pub(crate) use names::{Escaped, Identifier};
use std::fmt;

/// The release of LLVM that is to read the text.
///
/// A flag or attribute that the release lacks is spelt in its terms, or else left out, which can only
/// make the program more defined. Debug information is written for the latest release alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Syntax(pub u32);

impl Syntax {
    pub const LATEST: Syntax = Syntax(22);

    /// The flags that this release accepts on `op`.
    pub fn allowed_flags(self, op: &Op) -> Flags {
        let since = match op {
            Op::Binary { op: BinaryOp::Or, .. } | Op::Cast { op: CastOp::ZExt, .. } => 18,
            Op::Cast { op: CastOp::Trunc | CastOp::UiToFp, .. } => 19,
            Op::GetElementPtr { .. } if self.0 < 19 => return Flags::INBOUNDS | Flags::NUSW,
            Op::Cast { .. } | Op::ICmp { .. } => 20,
            Op::Call(call) if matches!(call.ty.result, Type::Struct(_)) => 20,
            Op::Phi { ty: Type::Struct(_), .. }
            | Op::Select { then: Operand { ty: Type::Struct(_), .. }, .. } => 20,
            _ => 0,
        };
        if self.0 < since { Flags::empty() } else { op.allowed_flags() }
    }
}

impl Default for Syntax {
    fn default() -> Syntax {
        Syntax::LATEST
    }
}

#[derive(Default)]
struct Printer<'a> {
    out: String,
    syntax: Syntax,
    /// Absent when a part is printed by itself.
    module: Option<&'a Module>,
    /// Those of the function being printed.
    names: Option<&'a Names<'a>>,
}

impl Printer<'_> {
    fn push(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Writes each item, with commas between them.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(", ");
            }
            write(self, item);
        }
    }
}

impl Module {
    /// The module as text that the given release of LLVM reads.
    pub fn print(&self, syntax: Syntax) -> String {
        let mut printer = Printer { syntax, module: Some(self), ..Printer::default() };
        printer.module(self);
        printer.out
    }
}

impl Constant {
    /// The constant as it is written after `ty`.
    pub fn print(&self, ty: &Type) -> String {
        let mut printer = Printer::default();
        printer.constant(ty, self);
        printer.out
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.print(Syntax::LATEST))
    }
}

impl fmt::Display for TypedConstant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.value.print(&self.ty))
    }
}

/// Implements `Display` by a method of the printer.
macro_rules! display_by {
    ($($ty:ty => $method:ident),*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let mut printer = Printer::default();
                printer.$method(self);
                f.pad(printer.out.trim_start())
            }
        }
    )*};
}

display_by!(Type => ty, FunctionType => function_type, Function => function, Attribute => attribute, Flags => flags);
