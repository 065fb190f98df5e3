//! Counts the models of expressions over 24 bits of input, on the lanes and in a compiled loop.
//!
//! Prints `SET/EXPRESSION LANES_SECONDS LOOP_SECONDS` for each instruction set, the best of several runs.

use std::hint::black_box;
use std::time::Instant;

use irref_terms::{Format, Hint, InstructionSet, Term, count_models};

fn best_of(mut run: impl FnMut() -> u64) -> (f64, u64) {
    let runs = (0..9).map(|_| {
        let start = Instant::now();
        let count = black_box(run());
        (start.elapsed().as_secs_f64(), count)
    });
    runs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a run")
}

/// `holds` is `goal` in Rust.
fn compare<T: Copy + From<u8>>(name: &str, goal: Term, holds: impl Fn(T, T, T) -> bool + Copy) {
    let values: Vec<T> = black_box((0..=255).map(T::from).collect());
    for set in InstructionSet::available() {
        let (lanes, counted) = best_of(|| count_models(goal, set).expect("24 bits"));
        let (compiled, expected) = best_of(|| {
            set.run(
                #[inline(always)]
                || {
                    let mut count = 0;
                    for &c in &values {
                        for &b in &values {
                            let mut row = 0u16;
                            for &a in &values {
                                row += u16::from(holds(a, b, c));
                            }
                            count += u64::from(row);
                        }
                    }
                    count
                },
            )
        });
        assert_eq!(counted, expected, "{name}");
        println!("{}/{name} {lanes:.6} {compiled:.6}", set.name());
    }
}

fn main() {
    let inputs @ [a, b, c] = [(); 3].map(|()| Term::variable(8, Hint::Int));
    compare("i8:a+c<b+c", (a + c).slt(b + c), |a: u8, b, c| {
        (a.wrapping_add(c) as i8) < b.wrapping_add(c) as i8
    });

    let defined = !a.sadd_overflows(c) & !b.sadd_overflows(c);
    compare("i8:nsw-refinement", defined & (a + c).slt(b + c).differs(a.slt(b)), |a: u8, b, c| {
        let [a, b, c] = [a as i8, b as i8, c as i8];
        let (x, y) = (a.wrapping_add(c), b.wrapping_add(c));
        ((x ^ a) & (x ^ c) >= 0) & ((y ^ b) & (y ^ c) >= 0) & ((x < y) != (a < b))
    });

    let [a, b, c] = inputs.map(|input| input.zext(32));
    let mixed = (a * b + c) * Term::constant(32, 0x9e37_79b9);
    compare(
        "i32:hash",
        (mixed ^ mixed.lshr(Term::constant(32, 15))).ult(a.shl(Term::constant(32, 24))),
        |a: u32, b, c| {
            let mixed = (a * b + c).wrapping_mul(0x9e37_79b9);
            mixed ^ mixed >> 15 < a << 24
        },
    );

    let [a, b, c] = inputs.map(|input| input.zext(64));
    let larger = a.ult(b).select(b, a);
    compare("i64:select", ((larger - c) * a).slt(b * c), |a: u64, b, c| {
        (a.max(b).wrapping_sub(c).wrapping_mul(a) as i64) < (b * c) as i64
    });

    let single = Format::Single;
    let [a, b, c] = inputs.map(|input| single.from_int(input, false));
    compare("float:a/b*c", single.less(single.mul(single.div(a, b), c), a), |a: f32, b, c| a / b * c < a);
}
