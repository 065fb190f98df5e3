//! Checks a code generator of one's own: its machine code is run, and the semantics judges each result.

use irref::ir::{BinaryOp, Module, Op};
use irref::lowering::{Backend, Checker, CompileError, Object, Outcome, Target, host};
use irref::report::{Report, Style};
use irref::{Options, Verdict};
use std::error::Error;

/// Knows only functions that shift an `i32` right by one, and picks the wrong instruction for `ashr`.
struct Tiny(Target);

impl Backend for Tiny {
    fn target(&self) -> Target {
        self.0
    }

    fn version(&self) -> String {
        "example 1.0".into()
    }

    fn compile(&self, module: &Module) -> Result<Object, CompileError> {
        let code: &[u8] = match self.0 {
            // mov eax, edi; shr eax, 1; ret
            Target::X86_64 => &[0x89, 0xf8, 0xd1, 0xe8, 0xc3],
            // lsr w0, w0, #1; ret
            Target::AArch64 => &[0x00, 0x7c, 0x01, 0x53, 0xc0, 0x03, 0x5f, 0xd6],
        };
        let functions = module.definitions().map(|function| match &function.blocks[0].instructions[0].op {
            Op::Binary { op: BinaryOp::LShr | BinaryOp::AShr, .. } => Ok((&**function.name(), code)),
            other => Err(CompileError::Unsupported(format!("`{}`", other.opcode()))),
        });
        Ok(Object::from_functions(functions.collect::<Result<Vec<_>, _>>()?))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let module = irref::parse(
        "define i32 @unsigned(i32 %x) { %r = lshr i32 %x, 1  ret i32 %r }
         define i32 @signed(i32 %x) { %r = ashr i32 %x, 1  ret i32 %r }",
    )?;
    let (backend, names) =
        (Tiny(host().ok_or("this example needs x86-64 or AArch64")?), ["unsigned", "signed"]);
    let outcomes = Checker::default().check(&backend, &module, &names, &Options::default())?;
    for (name, outcome) in names.iter().zip(&outcomes) {
        if let Outcome::Verdict(verdict) = outcome {
            print!("{}", Report::new(name, verdict).text(Style::Plain));
        }
    }
    assert!(matches!(
        outcomes[..],
        [Outcome::Verdict(Verdict::Tested(_)), Outcome::Verdict(Verdict::Fails(_))]
    ));
    Ok(())
}

#[test]
fn the_wrong_instruction_is_caught() -> Result<(), Box<dyn Error>> {
    main()
}
