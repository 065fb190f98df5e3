//! Adapters, for the signatures on which compilers need not agree.
//!
//! An adapter is IR that the compiler on trial compiles along with the module. It passes such a signature
//! on one side, in whatever way that compiler does, and a pointer to a plain buffer on the other.

use crate::abi::{Home, Scalar, Signature, lanes, leaves, scalar_bits};
use irref_ir::{
    Access, Argument, Attribute, Block, Call, CastOp, Constant, Flags, Function, FunctionType, Instruction,
    Linkage, LocalId, Name, Op, Operand, Type,
};

/// The name of the function whose only argument is the buffer of `function`.
pub fn name(function: &str) -> Name {
    format!("irref.adapter.{function}").into()
}

/// One scalar or vector in the buffer.
struct Cell {
    /// Its indices in the value that it belongs to.
    path: Vec<u32>,
    ty: Type,
    /// Its type in the buffer, where every element is a whole number of bytes.
    stored: Type,
    offset: usize,
}

/// The buffer: the cells of each parameter, then those of the result.
struct Buffer {
    params: Vec<Vec<Cell>>,
    result: Vec<Cell>,
    signature: Signature,
}

impl Buffer {
    fn new(function: &Function) -> Result<Buffer, String> {
        let mut size = 0;
        let mut place = |ty: &Type| {
            let (mut cells, mut scalars) = (Vec::new(), Vec::new());
            for (path, ty) in leaves(ty)? {
                let bits = scalar_bits(ty.scalar()).expect("a leaf is made of scalars");
                let stored_bits =
                    if bits <= 64 { bits.next_power_of_two().max(8) } else { bits.next_multiple_of(64) };
                let stored = match ty.scalar() {
                    Type::Int(_) => ty.with_scalar(Type::Int(stored_bits)),
                    _ if bits == 80 && lanes(ty) > 1 => {
                        return Err(format!("passing a value of type `{ty}`"));
                    }
                    _ => ty.clone(),
                };
                let stride = stored_bits as usize / 8;
                for start in (size..).step_by(stride).take(lanes(ty)) {
                    let homes = (start..start + stride).step_by(8).map(Home::Memory).collect();
                    scalars.push(Scalar { bits, homes, extension: None });
                }
                cells.push(Cell { path, ty: ty.clone(), stored, offset: size });
                // The last home is eight bytes, however short its scalar.
                size = (size + lanes(ty) * stride + 7).next_multiple_of(8);
            }
            Ok((cells, scalars))
        };
        let (params, param_scalars) = function.param_types().map(&mut place).collect::<Result<_, _>>()?;
        let (result, result_scalars) = place(&function.result)?;
        let memory = size.next_multiple_of(16);
        let signature = Signature {
            params: param_scalars,
            result: result_scalars,
            memory,
            buffered: true,
            standard: true,
        };
        Ok(Buffer { params, result, signature })
    }
}

/// Appends instructions to a function of one block.
struct Writer(Function);

impl Writer {
    fn new(mut function: Function) -> Writer {
        function.blocks.push(Block::default());
        Writer(function)
    }

    fn push(&mut self, op: Op) -> Operand {
        let ty = op.result_type();
        let result = (ty != Type::Void).then(|| self.0.add_local(ty.clone()));
        self.0.blocks[0].instructions.push(Instruction::new(result, op));
        result.map_or(Operand::constant(ty, Constant::Poison), |id| self.0.operand(id))
    }

    fn finish(mut self, result: Option<Operand>) -> Function {
        self.push(Op::Ret { value: result.filter(|it| it.ty != Type::Void) });
        self.0
    }

    fn address(&mut self, buffer: &Operand, cell: &Cell) -> (Operand, Access) {
        let indices = vec![Operand::int(64, cell.offset as i64)];
        let op =
            Op::GetElementPtr { flags: Flags::empty(), ty: Type::Int(8), pointer: buffer.clone(), indices };
        (self.push(op), Access { align: Some(8), ..Access::default() })
    }

    fn cast(&mut self, op: CastOp, value: Operand, to: &Type) -> Operand {
        if value.ty == *to {
            value
        } else {
            self.push(Op::Cast { op, flags: Flags::empty(), value, to: to.clone() })
        }
    }

    fn load(&mut self, buffer: &Operand, ty: &Type, cells: &[Cell]) -> Operand {
        cells.iter().fold(Operand::constant(ty.clone(), Constant::Poison), |aggregate, cell| {
            let (pointer, access) = self.address(buffer, cell);
            let stored = self.push(Op::Load { ty: cell.stored.clone(), pointer, access });
            let value = self.cast(CastOp::Trunc, stored, &cell.ty);
            let indices = cell.path.clone();
            if indices.is_empty() { value } else { self.push(Op::InsertValue { aggregate, value, indices }) }
        })
    }

    fn store(&mut self, buffer: &Operand, whole: &Operand, cells: &[Cell]) {
        for cell in cells {
            let mut value = whole.clone();
            if !cell.path.is_empty() {
                value = self.push(Op::ExtractValue { aggregate: value, indices: cell.path.clone() });
            }
            let value = self.cast(CastOp::ZExt, value, &cell.stored);
            let (pointer, access) = self.address(buffer, cell);
            self.push(Op::Store { value, pointer, access });
        }
    }
}

fn buffered(function: &Function) -> Function {
    Function::new(
        name(function.name()),
        &FunctionType { result: Type::Void, params: vec![Type::PTR], variadic: false },
    )
}

/// An adapter through which to call `function`, and its signature.
pub fn to_call(function: &Function) -> Result<(Function, Signature), String> {
    let buffer = Buffer::new(function)?;
    let mut writer = Writer::new(buffered(function));
    let pointer = writer.0.operand(LocalId(0));
    let args = (function.param_types().zip(&buffer.params).zip(&function.params))
        .map(|((ty, cells), attributes)| Argument {
            value: writer.load(&pointer, ty, cells),
            attributes: attributes.clone(),
        })
        .collect();
    let result = writer.push(Op::Call(Box::new(Call {
        ty: function.ty().into(),
        args,
        convention: function.convention.clone(),
        result_attributes: function.result_attributes.clone(),
        ..Call::direct(function.name().clone(), function.result.clone(), Vec::new())
    })));
    writer.store(&pointer, &result, &buffer.result);
    Ok((writer.finish(None), buffer.signature))
}

/// A definition of the declared `function` that hands its calls on, the declaration of what it hands them
/// to, and the signature of that.
pub fn to_be_called(function: &Function) -> Result<(Function, Function, Signature), String> {
    let buffer = Buffer::new(function)?;
    let mut definition = function.clone();
    definition.symbol.linkage = Linkage::External;
    definition.symbol.metadata.clear();
    // Its claims about memory would be false of the buffer, and the compiler could drop the call for them.
    definition.attributes.retain(|attribute| matches!(attribute, Attribute::Text(..)));
    let mut writer = Writer::new(definition);
    let ty = Type::array(Type::Int(8), buffer.signature.memory as u64);
    let pointer = writer.push(Op::Alloca { ty, count: None, align: Some(16), address_space: 0 });
    for (index, cells) in buffer.params.iter().enumerate() {
        writer.store(&pointer, &function.operand(LocalId(index as u32)), cells);
    }
    writer.push(Op::Call(Box::new(Call::direct(name(function.name()), Type::Void, vec![pointer.clone()]))));
    let result = writer.load(&pointer, &function.result, &buffer.result);
    Ok((writer.finish(Some(result)), buffered(function), buffer.signature))
}
