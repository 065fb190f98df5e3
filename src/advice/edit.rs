//! Small changes to a function that make it more defined, or less.

use irref_ir::*;

/// A block, and a position in it.
type Position = (usize, usize);

#[derive(Clone, Debug)]
pub(super) enum Edit {
    DropFlag(Position, Flags),
    AddFlag(Position, Flags),
    DropMetadata(Position, Name),
    /// On the call at the position, or else on the function itself.
    DropAttribute(Option<Position>, Holder, Attribute),
    /// Every use of the value gets a frozen copy.
    Freeze(LocalId),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Holder {
    Whole,
    Result,
    Parameter(usize),
}

fn positions(function: &Function) -> impl Iterator<Item = (Position, &Instruction)> {
    let blocks = function.blocks.iter().enumerate();
    blocks.flat_map(|(block, it)| {
        it.instructions.iter().enumerate().map(move |(index, it)| ((block, index), it))
    })
}

/// The flags of a set that can be dropped or added by themselves: `inbounds` goes with `nusw`.
fn each_flag(flags: Flags) -> impl Iterator<Item = Flags> {
    let inbounds = Flags::INBOUNDS | Flags::NUSW;
    let single = flags.iter().filter(move |&flag| flag != Flags::NUSW || !flags.contains(inbounds));
    single.map(move |flag| if flag == Flags::INBOUNDS { inbounds } else { flag })
}

pub(super) fn dropped_flags(function: &Function) -> impl Iterator<Item = Edit> {
    positions(function)
        .flat_map(|(at, it)| each_flag(it.op.flags()).map(move |flag| Edit::DropFlag(at, flag)))
}

/// The flags that only permit rewrites are left out, since no check can refute them.
pub(super) fn added_flags(function: &Function) -> impl Iterator<Item = Edit> {
    const PERMISSIONS: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);
    positions(function).flat_map(|(at, Instruction { op, .. })| {
        each_flag(op.allowed_flags() - op.flags() - PERMISSIONS).map(move |flag| Edit::AddFlag(at, flag))
    })
}

/// Every edit that takes a claim away or freezes a value, the least intrusive first.
pub(super) fn weakenings(function: &Function) -> Vec<Edit> {
    const CLAIMS: [&str; 11] = [
        "range",
        "nonnull",
        "noundef",
        "align",
        "dereferenceable",
        "dereferenceable_or_null",
        "invariant.load",
        "nofpclass",
        "tbaa",
        "noalias",
        "alias.scope",
    ];
    let mut edits: Vec<_> = dropped_flags(function).collect();
    edits.extend(dropped_attributes(
        None,
        &function.attributes,
        &function.result_attributes,
        &function.params,
    ));
    for (at, instruction) in positions(function) {
        let claims = instruction.metadata.iter().filter(|(kind, _)| CLAIMS.contains(&&**kind));
        edits.extend(claims.map(|(kind, _)| Edit::DropMetadata(at, kind.clone())));
        if let Some(call) = instruction.op.call() {
            let params = call.args.iter().map(|arg| &arg.attributes);
            edits.extend(dropped_attributes(Some(at), &call.attributes, &call.result_attributes, params));
        }
    }
    let may_be_frozen =
        |it: &&Instruction| !it.op.is_terminator() && !matches!(it.op, Op::Freeze { .. } | Op::Alloca { .. });
    let results = function.instructions().filter(may_be_frozen).filter_map(|it| it.result);
    let values = (0..function.params.len() as u32).map(LocalId).chain(results);
    edits.extend(values.filter(|id| function.locals[id.index()].ty.is_sized()).map(Edit::Freeze));
    edits
}

fn dropped_attributes<'a>(
    at: Option<Position>,
    whole: &'a Attributes,
    result: &'a Attributes,
    params: impl IntoIterator<Item = &'a Attributes>,
) -> impl Iterator<Item = Edit> {
    let params = params.into_iter().enumerate().map(|(index, list)| (Holder::Parameter(index), list));
    [(Holder::Whole, whole), (Holder::Result, result)].into_iter().chain(params).flat_map(
        move |(holder, list)| {
            list.iter().filter(|it| is_claim(it)).map(move |it| Edit::DropAttribute(at, holder, it.clone()))
        },
    )
}

/// Whether the attribute gives poison or UB when it is broken, and means nothing else.
fn is_claim(attribute: &Attribute) -> bool {
    use {Attr::*, Attribute::*};
    matches!(
        attribute,
        Flag(
            NoUndef
                | NonNull
                | NoAlias
                | Returned
                | ReadNone
                | ReadOnly
                | WriteOnly
                | Writable
                | NoFree
                | NoSync
        ) | Flag(
            NoReturn
                | NoUnwind
                | WillReturn
                | MustProgress
                | NoRecurse
                | Speculatable
                | DeadOnReturn
                | DeadOnUnwind
        ) | Align(_)
            | Dereferenceable(_)
            | DereferenceableOrNull(_)
            | Range { .. }
            | NoFpClass(_)
            | Captures { .. }
            | Memory(_)
            | Initializes(_)
    )
}

/// Applies edits in the order of [`weakenings`]: a freeze moves the instructions after it, so freezes come last.
pub(super) fn apply<'e>(function: &mut Function, edits: impl IntoIterator<Item = &'e Edit>) {
    fn instruction(function: &mut Function, (block, index): Position) -> &mut Instruction {
        &mut function.blocks[block].instructions[index]
    }
    for edit in edits {
        match edit {
            Edit::DropFlag(at, flag) | Edit::AddFlag(at, flag) => {
                let flags = instruction(function, *at).op.flags_mut().expect("it takes flags");
                flags.set(*flag, matches!(edit, Edit::AddFlag(..)));
            }
            Edit::DropMetadata(at, kind) => {
                instruction(function, *at).metadata.retain(|(other, _)| other != kind)
            }
            Edit::DropAttribute(at, holder, attribute) => {
                let list = match (at, holder) {
                    (None, Holder::Whole) => &mut function.attributes,
                    (None, Holder::Result) => &mut function.result_attributes,
                    (None, Holder::Parameter(index)) => &mut function.params[*index],
                    (Some(at), _) => {
                        match (instruction(function, *at).op.call_mut().expect("it is a call"), holder) {
                            (call, Holder::Whole) => &mut call.attributes,
                            (call, Holder::Result) => &mut call.result_attributes,
                            (call, Holder::Parameter(index)) => &mut call.args[*index].attributes,
                        }
                    }
                };
                list.retain(|other| other != attribute);
            }
            Edit::Freeze(id) => freeze(function, *id),
        }
    }
}

fn freeze(function: &mut Function, id: LocalId) {
    let value = function.operand(id);
    let frozen = function.add_local(value.ty.clone());
    function.replace_uses(id, &Value::Local(frozen));
    let definition = positions(function).find(|(_, it)| it.result == Some(id));
    let (block, index) = definition.map_or((0, 0), |((block, index), _)| (block, index + 1));
    let instructions = &mut function.blocks[block].instructions;
    let must_lead = |it: &&Instruction| matches!(it.op, Op::Phi { .. } | Op::LandingPad { .. });
    let index = index.max(instructions.iter().take_while(must_lead).count());
    instructions.insert(index, Instruction::new(Some(frozen), Op::Freeze { value }));
}

impl Edit {
    /// What the edit adds or takes away, such as "`nsw` on `%r`".
    pub fn describe(&self, function: &Function) -> String {
        let name = |&(block, index): &Position| {
            let Instruction { result, op, place, .. } = &function.blocks[block].instructions[index];
            match result {
                Some(id) => format!("`{}`", function.local_name(*id)),
                None => format!("the `{}` on line {}", op.opcode(), place.line),
            }
        };
        match self {
            Edit::DropFlag(at, flag) | Edit::AddFlag(at, flag) => format!("`{flag}` on {}", name(at)),
            Edit::DropMetadata(at, kind) => format!("`!{kind}` on {}", name(at)),
            Edit::DropAttribute(at, holder, attribute) => {
                let holder = match (at, holder) {
                    (None, Holder::Whole) => "the function".into(),
                    (None, Holder::Result) => "the result".into(),
                    (None, Holder::Parameter(index)) => {
                        format!("`{}`", function.local_name(LocalId(*index as u32)))
                    }
                    (Some(at), Holder::Parameter(index)) => format!("argument {} of {}", index + 1, name(at)),
                    (Some(at), _) => name(at),
                };
                format!("`{attribute}` on {holder}")
            }
            Edit::Freeze(id) => format!("a `freeze` of `{}`", function.local_name(*id)),
        }
    }
}
