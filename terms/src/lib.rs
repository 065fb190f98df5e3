//! Bit-vector terms for irref, their evaluation on SIMD lanes, and a solver.
