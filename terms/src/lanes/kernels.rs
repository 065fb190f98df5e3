//! One operation over whole columns. The loops are plain, and compiled once for each instruction set.

use pulp::Arch;
use pulp::bytemuck::{cast_slice, cast_slice_mut};

use crate::float::{FloatOp, Format, native};
use crate::node::Op;
use crate::word::{Ring, Word, match_ring_op};

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub bytes: &'a [u8],
    pub width: u32,
    pub constant: Option<u64>,
}

/// Evaluates `$body` with `$word` as the type that holds `$width` bits, up to 128.
macro_rules! with_word {
    ($width:expr, $word:ident => $body:expr) => {
        with_word!($width, $word, $body, 0..=8 => u8, 9..=16 => u16, 17..=32 => u32, 33..=64 => u64, _ => u128)
    };
    ($width:expr, $word:ident, $body:expr, $($range:pat => $type:ty),*) => {
        match $width {
            $($range => {
                type $word = $type;
                $body
            })*
        }
    };
}

/// Sets each word of `out` from its old value and the words of `a` and `b`.
fn update<O: Word, A: Word, B: Word>(
    arch: Arch,
    out: &mut [u8],
    a: Column,
    b: Column,
    f: impl Fn(O, A, B) -> O + Copy,
) {
    // Slices that are parameters are known not to overlap.
    #[inline(always)]
    fn each<O: Word, A: Word, B: Word>(out: &mut [O], a: &[A], b: &[B], f: impl Fn(O, A, B) -> O) {
        for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
            *out = f(*out, a, b);
        }
    }
    let (out, a, b) = (cast_slice_mut(out), cast_slice(a.bytes), cast_slice(b.bytes));
    arch.dispatch(
        #[inline(always)]
        move || each(out, a, b, f),
    );
}

fn map2<O: Word, A: Word>(arch: Arch, out: &mut [u8], a: Column, b: Column, f: impl Fn(A, A) -> O + Copy) {
    update(arch, out, a, b, move |_, a, b| f(a, b));
}

fn map1<O: Word, A: Word>(arch: Arch, out: &mut [u8], a: Column, f: impl Fn(A) -> O + Copy) {
    update(arch, out, a, a, move |_, a, _: A| f(a));
}

/// Copies the first word of `size` bytes over the rest.
pub(super) fn broadcast(arch: Arch, column: &mut [u8], size: usize) {
    if size > 16 {
        return (size..column.len()).step_by(size).for_each(|start| column.copy_within(..size, start));
    }
    with_word!(8 * size, T => {
        let words = cast_slice_mut::<_, T>(column);
        let first = words[0];
        arch.dispatch(move || words.fill(first));
    });
}

/// Sets each word to `count` bits of its index, from bit `low` upwards.
pub(super) fn number(column: &mut [u8], width: u32, low: u32, count: u32) {
    with_word!(width, T => for (index, word) in cast_slice_mut::<_, T>(column).iter_mut().enumerate() {
        *word = (index as u64 >> low & ((1 << count) - 1)).cast();
    });
}

/// Keeps the bits `kept` of each word, and sets the others as in `value`.
pub(super) fn replace_bits(arch: Arch, column: &mut [u8], width: u32, kept: u64, value: u64) {
    with_word!(width, T => {
        let (kept, value) = (kept.cast::<T>(), value.cast::<T>() & Ring::<T>::new(width).mask);
        let words = cast_slice_mut::<_, T>(column);
        arch.dispatch(move || words.iter_mut().for_each(|word| *word = *word & kept | value));
    });
}

/// Computes the column `out`, of values of `width` bits. Returns false if there is no kernel for that.
pub(super) fn run(arch: Arch, op: Op, width: u32, out: &mut [u8], operands: &[Column; 3]) -> bool {
    let [a, b, c] = *operands;
    match op {
        _ if width.max(a.width) > 128 => return false,
        Op::Float(op, format) => return float(arch, op, format, out, width, a, b),
        Op::Select => with_word!(width, T => select::<T>(arch, out, a.bytes, b, c)),
        Op::Extract(low) => resize(arch, out, width, a, low, false),
        Op::ZExt => resize(arch, out, width, a, 0, false),
        Op::SExt => resize(arch, out, width, a, 0, true),
        Op::Concat => {
            resize(arch, out, width, b, 0, false);
            with_word!(width, O => with_word!(a.width, A => place_above::<O, A>(arch, out, a, b.width)));
        }
        _ => with_word!(a.width, T => ring::<T>(arch, op, out, a, b)),
    }
    true
}

fn select<T: Word>(arch: Arch, out: &mut [u8], conditions: &[u8], a: Column, b: Column) {
    let (out, a, b) = (cast_slice_mut::<_, T>(out), cast_slice::<_, T>(a.bytes), cast_slice::<_, T>(b.bytes));
    arch.dispatch(
        #[inline(always)]
        move || {
            for (((out, &condition), &a), &b) in out.iter_mut().zip(conditions).zip(a).zip(b) {
                *out = if condition != 0 { a } else { b };
            }
        },
    );
}

/// Takes the bits of `a` from `low` upwards, truncated or extended to `width`.
fn resize(arch: Arch, out: &mut [u8], width: u32, a: Column, low: u32, signed: bool) {
    fn typed<O: Word, A: Word>(arch: Arch, out: &mut [u8], width: u32, a: Column, low: u32, signed: bool) {
        let mask = Ring::<O>::new(width).mask;
        let sign = if signed { Ring::<O>::new(a.width).sign } else { O::zero() };
        map1(arch, out, a, move |a: A| {
            (a.unsigned_shr(low % A::BITS).cast::<O>() ^ sign).wrapping_sub(&sign) & mask
        });
    }
    with_word!(width, O => with_word!(a.width, A => typed::<O, A>(arch, out, width, a, low, signed)));
}

fn place_above<O: Word, A: Word>(arch: Arch, out: &mut [u8], high: Column, position: u32) {
    if A::BITS <= O::BITS {
        update(arch, out, high, high, move |low: O, a: A, _: A| {
            low | a.cast::<O>().unsigned_shl(position % O::BITS)
        });
    }
}

fn ring<T: Word>(arch: Arch, op: Op, out: &mut [u8], a: Column, b: Column) {
    let ring = Ring::<T>::new(a.width);
    macro_rules! unary {
        ($method:ident) => {
            map1(arch, out, a, move |a| ring.$method(a))
        };
    }
    macro_rules! binary {
        ($method:ident) => {
            map2(arch, out, a, b, move |a, b| ring.$method(a, b))
        };
    }
    macro_rules! test {
        ($method:ident) => {
            map2(arch, out, a, b, move |a, b| u8::from(ring.$method(a, b)))
        };
    }
    // Not every instruction set can shift each lane by its own amount.
    match (op, b.constant.map(Word::cast::<T>)) {
        (Op::Shl, Some(amount)) => map1(arch, out, a, move |a| ring.shl(a, amount)),
        (Op::LShr, Some(amount)) => map1(arch, out, a, move |a| ring.lshr(a, amount)),
        (Op::AShr, Some(amount)) => map1(arch, out, a, move |a| ring.ashr(a, amount)),
        _ => match_ring_op! { op, unary, binary, test, _ => unreachable!("{op:?} has no kernel") },
    }
}

fn float(arch: Arch, op: FloatOp, format: Format, out: &mut [u8], width: u32, a: Column, b: Column) -> bool {
    macro_rules! vectorized {
        ($($format:ident $word:ident),*) => {
            match format {
                $(Format::$format => vectorized!($format $word: Add Mul Div Sqrt),)*
                _ => false,
            }
        };
        ($format:ident $word:ident: $($op:ident)*) => {
            match op {
                $(FloatOp::$op => {
                    map2(arch, out, a, if b.width == 0 { a } else { b }, |a: $word, b: $word| {
                        let (width, operands) = ($word::BITS, [a.cast(), b.cast(), 0]);
                        let result = native::evaluate(FloatOp::$op, Format::$format, width, width, operands);
                        result.unwrap_or(0).cast::<$word>()
                    });
                    true
                })*
                _ => false,
            }
        };
    }
    if vectorized!(Half u16, BFloat u16, Single u32, Double u64) {
        return true;
    }
    // The others take a lane at a time. Those with more operands go through constant folding.
    let is_native = b.width == 0 && width.max(a.width) <= 64;
    if is_native {
        let one = |bits| native::evaluate(op, format, a.width, width, [bits, 0, 0]).expect("64 bits at most");
        with_word!(width, O => with_word!(a.width, A => lane_by_lane::<O, A>(out, a, &one)));
    }
    is_native
}

fn lane_by_lane<O: Word, A: Word>(out: &mut [u8], a: Column, f: &dyn Fn(u64) -> u64) {
    for (out, a) in cast_slice_mut::<_, O>(out).iter_mut().zip(cast_slice::<_, A>(a.bytes)) {
        *out = f(a.cast()).cast();
    }
}
