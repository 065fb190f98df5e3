//! Fuzzing campaigns for irref: generator, mutator, reducer, findings and report.
