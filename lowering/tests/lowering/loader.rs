//! Object files that are not what they should be.

use crate::*;
use irref_lowering::{Object, ObjectError};

fn object(target: Target, ir: &str) -> Vec<u8> {
    LLVM.compile(ir, &llvm(target).options).unwrap()
}

#[test]
fn other_files_are_refused() {
    let arm = object(Target::AArch64, INTEGER_PROGRAMS);
    assert_eq!(Object::parse(Target::AArch64, &arm).unwrap().verify(Target::AArch64), Ok(()));
    for bytes in [&b""[..], b"\t.text\n\tret\n", &arm[..100], &arm] {
        assert!(matches!(Object::parse(Target::X86_64, bytes), Err(ObjectError::Malformed(_))));
    }
}

#[test]
fn a_huge_variable_is_refused_before_it_is_allocated() {
    let bytes = object(Target::X86_64, "@g = global [1099511627776 x i8] zeroinitializer");
    let refusal = Object::parse(Target::X86_64, &bytes).unwrap().verify(Target::X86_64);
    assert_eq!(refusal, Err(ObjectError::Unsupported("more than 64 MiB of code or data".into())));
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for target in [Target::X86_64, Target::AArch64] {
        let whole = object(target, INTEGER_PROGRAMS);
        let refused = (0..2000).filter(|_| {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..8) {
                bytes[random.usize(..whole.len())] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
            }
            Object::parse(target, &bytes).and_then(|object| object.verify(target)).is_err()
        });
        assert!((200..1900).contains(&refused.count()));
    }
}
