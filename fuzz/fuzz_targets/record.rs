#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| drop(irref_campaign::Record::from_ron(text)));
