//! The table of all that the generator can write. To widen the generator, add a row.

use super::{Builder, Features as F, calls, control, floats, hazards, integers, loops, memory, vectors};
use irref_ir::{Operand, Type};

/// Writes a value of the given type, or gives up before it has written anything that matters.
type Write = fn(&mut Builder, &Type) -> Option<Operand>;

pub(super) struct Form {
    pub yields: Yields,
    pub needs: F,
    pub weight: u32,
    pub write: Write,
}

/// The types that a form can yield. Each scalar stands for its vectors too.
#[derive(Clone, Copy)]
pub(super) enum Yields {
    Bool,
    /// Integers, and now and then `i1`.
    Int,
    Float,
    Vector,
    Scalar,
    Any,
}

impl Yields {
    /// How much a form's weight counts for when a value of type `ty` is wanted.
    pub fn fit(self, ty: &Type) -> u32 {
        let is_vector = matches!(ty, Type::Vector(_));
        match (self, ty.scalar()) {
            (Yields::Int, Type::Int(1)) => 1,
            (Yields::Bool, Type::Int(1)) | (Yields::Int, Type::Int(_)) | (Yields::Float, Type::Float(_)) => 8,
            (Yields::Vector, _) if is_vector => 8,
            (Yields::Scalar, _) if !is_vector => 8,
            (Yields::Any, _) => 8,
            _ => 0,
        }
    }
}

const fn form(yields: Yields, needs: F, weight: u32, write: Write) -> Form {
    Form { yields, needs, weight, write }
}

use Yields::*;
const ALWAYS: F = F::empty();

pub(super) const FORMS: &[Form] = &[
    form(Int, ALWAYS, 16, integers::add_or_sub),
    form(Int, ALWAYS, 6, integers::multiply),
    form(Int, ALWAYS, 5, integers::divide),
    form(Int, ALWAYS, 12, integers::shift),
    form(Int, ALWAYS, 16, integers::bitwise),
    form(Int, ALWAYS, 6, integers::negate),
    form(Int, ALWAYS, 12, integers::resize),
    form(Int, ALWAYS, 4, integers::from_bool),
    form(Int, ALWAYS, 4, integers::mask),
    form(Int, ALWAYS, 3, integers::widened),
    form(Int, ALWAYS, 2, integers::shift_pair),
    form(Int, F::INTRINSICS, 7, integers::min_max),
    form(Int, F::INTRINSICS, 6, integers::count),
    form(Int, F::INTRINSICS, 2, integers::reorder),
    form(Int, F::INTRINSICS, 3, integers::funnel_shift),
    form(Int, F::INTRINSICS, 4, integers::saturate),
    form(Int, F::INTRINSICS, 1, integers::three_way),
    form(Any, F::INTRINSICS.union(F::STRUCTS), 6, integers::with_overflow),
    form(Bool, ALWAYS, 50, integers::compare),
    form(Bool, ALWAYS, 10, integers::test_bits),
    form(Bool, ALWAYS, 20, integers::logic),
    form(Bool, ALWAYS, 3, integers::negate),
    form(Any, ALWAYS, 8, control::select),
    form(Any, ALWAYS, 10, control::select_on_operands),
    form(Any, ALWAYS, 8, |b, ty| b.sibling(ty)),
    form(Any, ALWAYS, 6, |b, ty| b.twins(ty)),
    form(Any, F::POISON, 4, integers::freeze),
    form(Any, F::STRUCTS, 2, integers::through_aggregate),
    form(Any, F::ATTRIBUTES, 2, control::assume),
    form(Any, F::BRANCHES, 10, control::branch),
    form(Any, F::BRANCHES, 4, control::switch),
    form(Any, F::BRANCHES, 3, control::web),
    form(Any, F::BRANCHES, 2, control::guard),
    form(Any, F::LOOPS, 14, loops::repeat),
    form(Any, F::LOOPS.union(F::MEMORY), 7, loops::through_memory),
    form(Float, F::FLOATS, 30, floats::arithmetic),
    form(Float, F::FLOATS, 16, floats::sign),
    form(Float, F::FLOATS, 6, floats::resize),
    form(Float, F::FLOATS, 8, floats::from_int),
    form(Float, F::FLOATS.union(F::INTRINSICS), 8, floats::min_max),
    form(Float, F::FLOATS.union(F::INTRINSICS), 6, floats::unary),
    form(Float, F::FLOATS.union(F::INTRINSICS), 3, floats::fused),
    form(Float, F::FLOATS.union(F::INTRINSICS), 1, floats::scale),
    form(Int, F::FLOATS, 12, floats::to_int),
    form(Bool, F::FLOATS, 70, floats::compare),
    form(Bool, F::FLOATS.union(F::INTRINSICS), 8, floats::classify),
    form(Any, F::FLOATS, 5, floats::reinterpret),
    form(Vector, F::VECTORS, 24, vectors::shuffle),
    form(Vector, F::VECTORS, 10, vectors::insert),
    form(Vector, F::VECTORS, 5, vectors::splat),
    form(Vector, F::VECTORS, 4, vectors::assemble),
    form(Vector, F::VECTORS.union(F::INTRINSICS), 1, vectors::rearrange),
    form(Scalar, F::VECTORS, 14, vectors::extract),
    form(Scalar, F::VECTORS.union(F::INTRINSICS), 8, vectors::reduce),
    form(Scalar, F::VECTORS, 2, vectors::reduce_by_hand),
    form(Any, F::VECTORS, 8, vectors::reinterpret),
    form(Any, F::MEMORY, 24, memory::load),
    form(Any, F::MEMORY, 14, memory::after_store),
    form(Any, F::MEMORY, 5, memory::after_bulk_operation),
    form(Any, F::MEMORY, 2, memory::with_temporary),
    form(Scalar, F::MEMORY, 2, memory::unrolled),
    form(Scalar, F::MEMORY, 2, memory::look_up),
    form(Scalar, F::MEMORY.union(F::ATOMICS), 5, memory::atomic),
    form(Scalar, F::MEMORY.union(F::ATOMICS), 2, memory::exchange),
    form(Any, F::MEMORY.union(F::BRANCHES), 5, memory::after_paths_meet),
    form(Vector, F::MEMORY.union(F::INTRINSICS), 3, memory::masked),
    form(Vector, F::MEMORY.union(F::INTRINSICS), 1, memory::scattered),
    form(Bool, F::MEMORY.union(F::ADDRESSES), 20, memory::compare_pointers),
    form(Int, F::MEMORY.union(F::ADDRESSES), 4, memory::distance),
    form(Any, F::CALLS, 5, calls::unknown),
    form(Any, F::CALLS, 8, calls::observed),
    form(Any, F::CALLS, 5, calls::defined),
    form(Any, F::CALLS.union(F::MEMORY), 4, calls::after_escape),
    form(Any, F::LIBC, 6, calls::after_printing),
    form(Int, F::LIBC.union(F::MEMORY), 3, calls::compare_memory),
    form(Int, F::LIBC.union(F::MEMORY), 3, calls::search_string),
    form(Any, F::HAZARDS, 4, hazards::after_dead_code),
    form(Int, F::HAZARDS, 6, hazards::late_test),
    form(Int, F::HAZARDS.union(F::BRANCHES), 6, hazards::doomed_path),
    form(Scalar, F::HAZARDS.union(F::MEMORY), 8, hazards::stray_store),
    form(Scalar, F::HAZARDS.union(F::MEMORY).union(F::ADDRESSES), 12, hazards::neighbours),
];
