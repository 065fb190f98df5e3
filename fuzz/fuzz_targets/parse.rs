#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(fault) = irref_campaign::fuzzer::reprint(bytes) {
        panic!("{fault}");
    }
});
