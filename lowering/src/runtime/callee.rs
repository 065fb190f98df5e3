//! The callee's side of a call that machine code makes.

use super::Leave;
use crate::Target;
use crate::abi::{Assigner, Convention, Scalar, Signature};
use crate::frame::{self, Frame, Received};
use crate::runner::Context;
use crate::runner::memory::{Fault, Memory};
use fastrand::Rng;
use irref_ir::{Bits, Type};
use irref_semantics::Ending;

pub struct Callee<'a> {
    target: Target,
    context: &'a mut Context,
    pub memory: &'a Memory,
    /// Has handed out the homes of the arguments that `next` has read.
    assigner: Assigner,
}

impl<'a> Callee<'a> {
    pub fn enter(target: Target, context: &'a mut Context, memory: &'a Memory) -> Result<Callee<'a>, Leave> {
        if !frame::stack_arguments(target, context).is_multiple_of(16) {
            return Err(Leave::End(Ending::Broken("makes a call with a misaligned stack".into())));
        }
        Ok(Callee { target, context, memory, assigner: Assigner::for_arguments(target) })
    }

    /// The address of the signature's `Memory` homes.
    fn homes(&self, signature: &Signature) -> u64 {
        match signature.buffered {
            true => self.context.general[Convention::of(self.target).arguments[0] as usize],
            false => frame::stack_arguments(self.target, self.context),
        }
    }

    /// The scalars of all the arguments.
    pub fn arguments(&mut self, signature: &Signature) -> Result<Vec<Received>, Fault> {
        let memory = &mut self.memory.read(self.homes(signature), signature.memory)?;
        let mut frame = Frame { target: self.target, context: self.context, memory };
        Ok(signature.params.iter().flatten().map(|scalar| frame.receive(scalar)).collect())
    }

    /// The next argument, which is a scalar of at most 64 bits.
    pub fn next(&mut self, ty: &Type) -> Result<u64, Fault> {
        let scalar: Scalar = self.assigner.assign(ty, &[]).expect("a scalar can be passed").swap_remove(0);
        let memory =
            &mut self.memory.read(frame::stack_arguments(self.target, self.context), self.assigner.memory)?;
        let received = Frame { target: self.target, context: self.context, memory }.receive(&scalar);
        Ok(received.value.to_u64().expect("it fits a word"))
    }

    /// The next arguments, each an integer or a pointer in a register. Above a C `int` lies garbage.
    pub fn words<const N: usize>(&mut self) -> [u64; N] {
        [(); N].map(|()| self.next(&Type::PTR).expect("a register can be read"))
    }

    /// Returns `result`, and garbage for any scalar that it lacks.
    pub fn leave(self, signature: &Signature, result: &[Bits], random: &mut Rng) -> Result<(), Leave> {
        let address = self.homes(signature);
        let memory = &mut self.memory.read(address, if signature.buffered { signature.memory } else { 0 })?;
        frame::leave(self.target, self.context, self.memory, random)?;
        let mut frame = Frame { target: self.target, context: self.context, memory };
        for (index, scalar) in signature.result.iter().enumerate() {
            let value = result.get(index).cloned().unwrap_or_else(|| frame.receive(scalar).value);
            frame.send(scalar, &value);
        }
        Ok(self.memory.store(address, memory)?)
    }

    pub fn leave_with_word(self, result: u64, random: &mut Rng) -> Result<(), Leave> {
        frame::leave(self.target, self.context, self.memory, random)?;
        self.context.general[Convention::of(self.target).results[0] as usize] = result;
        Ok(())
    }
}
