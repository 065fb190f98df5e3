//! That attributes and attached metadata suit what they are put on.

use crate::*;

pub(super) fn check_function(function: &Function) -> Result<(), String> {
    check_signature(
        &function.result,
        &function.result_attributes,
        function.param_types().zip(&function.params),
    )?;
    check_function_attributes(&function.attributes, function.params.len())
}

pub(super) fn check_call(call: &Call) -> Result<(), String> {
    let args = call.args.iter().map(|arg| (&arg.value.ty, &arg.attributes));
    check_signature(&call.ty.result, &call.result_attributes, args)?;
    check_function_attributes(&call.attributes, call.args.len())
}

fn check_signature<'a>(
    result: &Type,
    result_attributes: &[Attribute],
    params: impl Iterator<Item = (&'a Type, &'a Attributes)>,
) -> Result<(), String> {
    for attribute in result_attributes {
        ensure!(
            suits(attribute, result) && !is_for_parameters(attribute),
            "`{attribute}` does not apply to a result of type `{result}`"
        );
    }
    let mut returned = 0;
    for (ty, attributes) in params {
        let mut accesses = 0;
        for attribute in attributes {
            ensure!(suits(attribute, ty), "`{attribute}` does not apply to a parameter of type `{ty}`");
            match attribute {
                Attribute::Flag(Attr::Returned) => {
                    returned += 1;
                    ensure!(
                        returned == 1 && *result != Type::Void,
                        "`returned` needs a result, and only one parameter can be it"
                    );
                }
                Attribute::Flag(flag @ (Attr::ReadNone | Attr::ReadOnly | Attr::WriteOnly)) => {
                    accesses |= 1u128 << *flag as u8
                }
                _ => {}
            }
        }
        ensure!(accesses.count_ones() < 2, "`readnone`, `readonly` and `writeonly` exclude one another");
    }
    Ok(())
}

fn check_function_attributes(attributes: &[Attribute], arity: usize) -> Result<(), String> {
    for attribute in attributes {
        ensure!(is_for_functions(attribute), "`{attribute}` does not apply to a function");
        if let Attribute::AllocSize(size, count) = attribute {
            ensure!(
                (count.unwrap_or(0).max(*size) as usize) < arity,
                "`{attribute}` names a parameter that does not exist"
            );
        }
    }
    Ok(())
}

/// Whether a value of the type can carry the attribute. `None` for one that no value carries.
fn suits_value(attribute: &Attribute, ty: &Type) -> Option<bool> {
    use {Attr::*, Attribute::*};
    Some(match attribute {
        Flag(NoUndef) => *ty != Type::Void,
        Flag(ZeroExt | SignExt | AllocAlign) => ty.scalar().is_int(),
        Flag(Returned | InReg | ImmArg | NoExt | NoFree | SwiftSelf | SwiftAsync) | Text(..) | Other(..) => {
            true
        }
        Flag(
            NoAlias | NonNull | ReadNone | ReadOnly | WriteOnly | Writable | DeadOnReturn | DeadOnUnwind,
        )
        | Flag(AllocPtr | Nest | SwiftError)
        | Align(_)
        | Dereferenceable(_)
        | DereferenceableOrNull(_)
        | Captures { .. }
        | Initializes(_) => ty.scalar().is_ptr(),
        ByVal(pointee) | ByRef(pointee) | SRet(pointee) => ty.is_ptr() && pointee.is_sized(),
        Range { width, .. } => *ty.scalar() == Type::Int(*width),
        NoFpClass(_) => ty.takes_fast_math(),
        _ => return None,
    })
}

fn suits(attribute: &Attribute, ty: &Type) -> bool {
    suits_value(attribute, ty) == Some(true)
}

fn is_for_parameters(attribute: &Attribute) -> bool {
    use {Attr::*, Attribute::*};
    matches!(
        attribute,
        Flag(
            Returned
                | ReadNone
                | ReadOnly
                | WriteOnly
                | Writable
                | DeadOnReturn
                | DeadOnUnwind
                | ImmArg
                | NoFree
        ) | Captures { .. }
            | Initializes(_)
            | ByVal(_)
            | ByRef(_)
            | SRet(_)
    )
}

fn is_for_functions(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Flag(Attr::NoFree) | Attribute::Text(..) | Attribute::Other(..))
        || suits_value(attribute, &Type::Void).is_none()
}

pub(super) fn check_attachments(module: &Module, instruction: &Instruction) -> Result<(), String> {
    let op = &instruction.op;
    for (kind, metadata) in &instruction.metadata {
        let items = || module.node(metadata).map_or(&[][..], |node| &node.items);
        let yields_pointer = || matches!(op, Op::Load { .. } | Op::Cast { .. }) && op.result_type().is_ptr();
        let suits = match &**kind {
            "range" => {
                (op.call().is_some() || matches!(op, Op::Load { .. }))
                    && is_range(items(), op.result_type().scalar())
            }
            "nonnull" => yields_pointer() && items().is_empty(),
            "align" | "dereferenceable" | "dereferenceable_or_null" => {
                let bytes = if let [item] = items() {
                    integer(item, &Type::Int(64)).and_then(Bits::to_u64)
                } else {
                    None
                };
                yields_pointer() && bytes.is_some_and(|bytes| &**kind != "align" || bytes.is_power_of_two())
            }
            _ => true,
        };
        ensure!(suits, "this `!{kind}` is malformed, or does not apply to this `{}`", op.opcode());
    }
    Ok(())
}

/// LangRef, "'range' Metadata": pairs of bounds that differ.
fn is_range(items: &[Metadata], ty: &Type) -> bool {
    let is_pair = |pair: &[Metadata]| match pair {
        [low, high] => integer(low, ty).zip(integer(high, ty)).is_some_and(|(low, high)| low != high),
        _ => false,
    };
    !items.is_empty() && items.chunks(2).all(is_pair)
}

fn integer<'m>(item: &'m Metadata, expected: &Type) -> Option<&'m Bits> {
    match item {
        Metadata::Value(Operand { ty, value: Value::Const(Constant::Int(bits)) }) if ty == expected => {
            Some(bits)
        }
        _ => None,
    }
}
