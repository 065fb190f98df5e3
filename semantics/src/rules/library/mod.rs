//! The functions of the C, C++ and Rust libraries that LLVM rewrites or removes.

mod format;
mod heap;
mod names;
mod output;
mod string;

pub use format::{Printable, printf};
pub(crate) use names::is_library_function;

use super::access::Reach;
use crate::End;
use crate::machine::{Invocation, Machine, Sight, Step, Verb};
use crate::value::{Kind, Scalar, Value};
use heap::Allocator;
use irref_ir::{Function, ModRef, Type};
use irref_terms::Term;
use string::StringOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Library {
    Allocate(Allocator),
    /// Frees the argument at this position.
    Free(u8),
    String(StringOp),
    Plain(Plain),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Plain {
    Memcpy,
    Mempcpy,
    Memmove,
    Memset,
    Printf,
    Fwrite,
    Puts,
    Putchar,
    #[strum(serialize = "exit", serialize = "_exit", serialize = "_Exit")]
    Exit,
    Abort,
    #[strum(serialize = "abs", serialize = "labs", serialize = "llabs")]
    Abs,
    #[strum(serialize = "ffs", serialize = "ffsl", serialize = "ffsll")]
    Ffs,
    Isdigit,
    Isascii,
    Toascii,
}

/// Whether a function's type is as sketched: the result, a colon, and the parameters. `p` is a pointer, `i`
/// an integer of a byte or more, and `v` void.
fn has_signature(function: &Function, sketch: &str) -> bool {
    let letter = |ty: &Type| match ty {
        Type::Ptr(0) => 'p',
        Type::Int(8..) => 'i',
        Type::Void => 'v',
        _ => '?',
    };
    [letter(&function.result), ':'].into_iter().chain(function.param_types().map(letter)).eq(sketch.chars())
}

impl Library {
    pub fn of(function: &Function) -> Option<Library> {
        let name = function.name();
        let (library, sketch) = match (name.parse::<Plain>(), name.parse::<StringOp>()) {
            (Ok(plain), _) => (Library::Plain(plain), plain.signature()),
            (_, Ok(string)) => (Library::String(string), string.signature()),
            _ => return heap::of(function),
        };
        (has_signature(function, sketch) && function.variadic == (&**name == "printf")).then_some(library)
    }
}

impl Plain {
    fn signature(self) -> &'static str {
        use Plain::*;
        match self {
            Memcpy | Mempcpy | Memmove => "p:ppi",
            Memset => "p:pii",
            Printf | Puts => "i:p",
            Fwrite => "i:piip",
            Exit => "v:i",
            Abort => "v:",
            Putchar | Abs | Ffs | Isdigit | Isascii | Toascii => "i:i",
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn library(
        &mut self,
        library: Library,
        function: &'a Function,
        call: Invocation<'a>,
    ) -> Step<Value> {
        let width = if *call.result() == Type::Void { 1 } else { self.kind(call.result())?.width() };
        // What LLVM adds to these declarations is true, but a claim that there is no side effect may not be.
        self.limits.claims.hidden &= crate::program::Claims::NONE.and(&function.attributes).hidden;
        let result = match library {
            Library::Plain(Plain::Fwrite) => {
                // It does nothing if there is nothing to write. The stream is the world's.
                let (size, count) = (self.length(call.arg(1))?, self.length(call.arg(2))?);
                let writes = size.is_nonzero() & count.is_nonzero();
                let written = self.only_if(writes, |machine| machine.call_as_unknown(function, call))?;
                return Ok(crate::value::select_value(
                    writes,
                    &written.unwrap_or_default(),
                    &[Term::zero(width).into()],
                ));
            }
            Library::Allocate(allocator) => self.allocate(allocator, &call)?,
            Library::Free(index) => return self.free(call.arg(index.into())).map(|()| Value::new()),
            Library::String(op) => self.string(op, &call, width)?,
            Library::Plain(Plain::Printf) => match self.known_string(call.arg(0)) {
                Some(format) => self.printf(&format, &call)?.resize(width).into(),
                None => return self.call_as_unknown(function, call),
            },
            Library::Plain(plain) => self.plain(plain, &call, width)?,
        };
        Ok(Value::from_buf([result]))
    }

    fn call_as_unknown(&mut self, function: &'a Function, call: Invocation<'a>) -> Step<Value> {
        let pointer = self.global(function.name())?;
        self.unknown_call(pointer, Some(function.name()), call)
    }

    fn plain(&mut self, plain: Plain, call: &Invocation, width: u32) -> Step<Scalar> {
        let small = |value| Term::constant(call.arg(0).width(), value);
        Ok(match plain {
            Plain::Memcpy | Plain::Mempcpy | Plain::Memmove | Plain::Memset => {
                let (to, len) = (call.arg(0), self.length(call.arg(2))?);
                match plain {
                    Plain::Memset => _ = self.memset(Reach::to(to), call.arg(1), len)?,
                    _ => {
                        _ =
                            self.memmove(Reach::to(to), Reach::to(call.arg(1)), len, plain == Plain::Memmove)?
                    }
                }
                if plain == Plain::Mempcpy { self.offset(to, len) } else { to }
            }
            Plain::Puts | Plain::Printf | Plain::Fwrite => self.puts(call.arg(0))?.resize(width).into(),
            Plain::Putchar => {
                let byte = self.defined(call.arg(0), "it prints poison or undef")?.bits.trunc(8);
                self.print(byte)?;
                byte.zext(width).into()
            }
            Plain::Exit | Plain::Abort => {
                self.touch_hidden(ModRef::WRITE, Term::TRUE)?;
                self.ub_if(
                    Term::bool(self.limits.claims.willreturn),
                    "a `willreturn` function ends the program",
                )?;
                if plain == Plain::Exit {
                    self.note_exit(call.arg(0));
                }
                let (end, why) =
                    if plain == Plain::Exit { (End::Exit, "it exits") } else { (End::Trap, "it aborts") };
                self.end_if(end, Term::TRUE, why)?;
                return Err(crate::machine::Ended);
            }
            Plain::Abs => {
                let x = call.arg(0);
                x.map(|x| x.is_negative().select(-x, x).resize(width))
                    .poison_if(x.bits.equals(Term::signed_min(x.width())))
            }
            Plain::Ffs => call.arg(0).map(|x| x.is_zero().select(x, x.cttz() + small(1)).resize(width)),
            Plain::Isdigit => call.arg(0).map(|x| (x - small(b'0'.into())).ult(small(10)).zext(width)),
            Plain::Isascii => call.arg(0).map(|x| x.ult(small(128)).zext(width)),
            Plain::Toascii => call.arg(0).map(|x| (x & small(127)).resize(width)),
        })
    }

    /// Handlers run at exit, and may read what has escaped.
    fn note_exit(&mut self, status: Scalar) {
        let status = status.map(|bits| bits.resize_signed(32));
        self.record.status = Scalar::select(self.running(), status, self.record.status);
        if !self.world.scene.is_closed {
            let view = self.memory.view(self.thread.guard, self.thread.events, &[]);
            let sight = (self.loans.iter().all(|loan| !loan.is_noalias()) && !self.world.is_real())
                .then(|| Sight::everything(view));
            self.emit(Verb::Exit, &[(status, Kind::Int(32))], sight);
        }
    }
}
