#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(irref_semantics::Dialect::from_ron(text)));
