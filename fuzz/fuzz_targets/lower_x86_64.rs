#![no_main]

use irref_campaign::fuzzer::FuzzTarget;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| irref::cli::fuzz_target(FuzzTarget::LowerX86_64, bytes));
