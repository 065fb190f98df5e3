#![no_main]

use irref_lowering::{Object, Target};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for target in [Target::X86_64, Target::AArch64] {
        let _ = Object::parse(target, bytes).and_then(|object| object.verify(target));
    }
});
