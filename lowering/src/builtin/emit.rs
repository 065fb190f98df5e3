//! Turns allocated low-level IR into machine code: frames, spills and argument shuffling, for either target.

use super::allocate::{Allocation, Place, allocate};
use super::lir::{Alu, Function, Instruction, Label, Opcode, Size, Temp, Test, Word};
use crate::abi::Home;
use dynasmrt::relocations::Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};
use irref_ir::Name;

/// The second operand of a test.
#[derive(Clone, Copy)]
pub enum Second {
    Register(u8),
    /// Below `SMALL`.
    Small(u32),
}

/// Both targets add and compare constants below this without a register.
const SMALL: u64 = 1 << 12;

/// Machine code in the making.
pub struct Code<R: Relocation> {
    pub assembler: VecAssembler<R>,
    /// The offset, ELF type, symbol and addend of each reference to a symbol.
    pub references: Vec<(usize, u32, Name, i64)>,
}

impl<R: Relocation> Code<R> {
    /// Marks the last four bytes as a reference to `symbol`.
    pub fn refer(&mut self, kind: u32, symbol: &Name, addend: i64) {
        self.references.push((self.assembler.offset().0 - 4, kind, symbol.clone(), addend));
    }
}

/// The instructions of one target. Registers are numbered as in its encoding, and a destination may be one
/// of the sources. `copy`, `constant` and `load` leave the flags alone.
pub trait Isa {
    /// The caller-saved registers that may hold temporaries.
    const REGISTERS: &[u8];
    /// For operands that are not in a register. The first takes part in no call.
    const SCRATCH: [u8; 2];
    /// For the address of an indirect call; it holds no argument.
    const CALLEE: u8;
    const FRAME_POINTER: u8;
    const STACK_POINTER: u8;

    fn copy(&mut self, to: u8, from: u8);
    fn constant(&mut self, to: u8, value: u64);
    fn address(&mut self, to: u8, symbol: &Name);
    fn load(&mut self, to: u8, bytes: u32, base: u8, offset: i32);
    fn store(&mut self, from: u8, bytes: u32, base: u8, offset: i32);
    fn alu(&mut self, alu: Alu, size: Size, to: u8, lhs: u8, rhs: u8);
    fn add_small(&mut self, size: Size, to: u8, from: u8, value: u32);
    fn extend(&mut self, to: u8, from: u8, bits: u32, signed: bool);
    /// Sets the flags, for the `select` or `branch` that follows.
    fn test(&mut self, test: Test, lhs: u8, rhs: Second);
    fn select(&mut self, test: Test, to: u8, then: u8, otherwise: u8);
    fn branch(&mut self, test: Test, to: DynamicLabel);
    fn jump(&mut self, to: DynamicLabel);
    /// Lowers the stack pointer by `size`, masks it and copies it.
    fn alloca(&mut self, to: u8, size: u8, mask: u8);
    fn adjust_stack(&mut self, bytes: i32);
    /// Saves the frame pointer and the return address, and points the frame pointer at them.
    fn open_frame(&mut self);
    fn close_frame(&mut self);
    /// Calls `callee`, or else the address in `CALLEE`.
    fn call(&mut self, callee: Option<&Name>, variadic: bool);
    fn ret(&mut self);
    fn trap(&mut self);
}

/// Where a word is, at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    Register(u8),
    /// A base register and an offset.
    Memory(u8, i32),
    Const(u64),
}

/// How far above the frame pointer the stack arguments begin.
const INCOMING: i32 = 16;

struct Emitter<R: Relocation> {
    code: Code<R>,
    allocation: Allocation,
    labels: Vec<DynamicLabel>,
    has_frame: bool,
}

/// The bytes of a function, and its references to symbols.
pub type Assembled = (Vec<u8>, Vec<(usize, u32, Name, i64)>);

pub fn emit<R: Relocation>(function: &Function) -> Result<Assembled, String>
where
    Code<R>: Isa,
{
    let allocation = allocate(function, Code::<R>::REGISTERS);
    let needs_frame = |instruction: &Instruction| match &instruction.opcode {
        Opcode::Enter(homes) | Opcode::Return(homes) => homes.iter().any(|it| matches!(it, Home::Memory(_))),
        opcode => matches!(opcode, Opcode::Call { .. } | Opcode::Alloca),
    };
    let has_frame = allocation.slots > 0 || function.instructions.iter().any(needs_frame);
    let mut code = Code { assembler: VecAssembler::new(0), references: Vec::new() };
    let labels = (0..function.labels).map(|_| code.assembler.new_dynamic_label()).collect();
    let mut emitter = Emitter { code, allocation, labels, has_frame };
    function.instructions.iter().for_each(|instruction| emitter.instruction(instruction));
    let bytes = emitter.code.assembler.finalize().map_err(|_| "a function too long for its branches")?;
    Ok((bytes, emitter.code.references))
}

impl<R: Relocation> Emitter<R>
where
    Code<R>: Isa,
{
    const SCRATCH: [u8; 2] = Code::<R>::SCRATCH;

    fn label(&self, label: Label) -> DynamicLabel {
        self.labels[label.0]
    }

    fn locate(&self, word: Word) -> Location {
        match word {
            Word::Const(value) => Location::Const(value),
            Word::Temp(temp) => match self.allocation.places[temp.0] {
                Place::Register(register) => Location::Register(register),
                Place::Slot(slot) => Location::Memory(Code::<R>::FRAME_POINTER, -8 * (slot as i32 + 1)),
            },
        }
    }

    /// A register that holds `from`, which is `scratch` unless one does already.
    fn fetch(&mut self, from: Location, scratch: u8) -> u8 {
        match from {
            Location::Register(register) => return register,
            Location::Memory(base, offset) => self.code.load(scratch, 8, base, offset),
            Location::Const(value) => self.code.constant(scratch, value),
        }
        scratch
    }

    fn operands<const N: usize>(&mut self, words: &[Word]) -> [u8; N] {
        std::array::from_fn(|index| self.fetch(self.locate(words[index]), Self::SCRATCH[index]))
    }

    fn transfer(&mut self, to: Location, from: Location) {
        match to {
            Location::Register(to) => match self.fetch(from, to) {
                from if from != to => self.code.copy(to, from),
                _ => {}
            },
            Location::Memory(base, offset) => {
                let from = self.fetch(from, Self::SCRATCH[0]);
                self.code.store(from, 8, base, offset);
            }
            Location::Const(_) => unreachable!("nothing is written to a constant"),
        }
    }

    /// Makes each `(to, from)` transfer, as if all at once.
    fn shuffle(&mut self, mut pending: Vec<(Location, Location)>) {
        pending.retain(|(to, from)| to != from);
        while let Some(&(first, _)) = pending.first() {
            match pending.iter().position(|(to, _)| pending.iter().all(|(_, from)| from != to)) {
                Some(ready) => {
                    let (to, from) = pending.swap_remove(ready);
                    self.transfer(to, from);
                }
                // Only cycles of registers remain.
                None => {
                    let scratch = Location::Register(Self::SCRATCH[0]);
                    self.transfer(scratch, first);
                    pending
                        .iter_mut()
                        .filter(|(_, from)| *from == first)
                        .for_each(|(_, from)| *from = scratch);
                }
            }
        }
    }

    /// Pairs each word's location with that of its home, in a frame whose stack homes start as `stack` says.
    fn pairs(
        &self,
        words: impl IntoIterator<Item = Word>,
        homes: &[Home],
        (base, start): (u8, i32),
    ) -> Vec<(Location, Location)> {
        let locate_home = |home: &Home| match *home {
            Home::General(register) => Location::Register(register),
            Home::Memory(offset) => Location::Memory(base, start + offset as i32),
            Home::Vector(..) | Home::X87 => unreachable!("only integers are passed"),
        };
        words.into_iter().zip(homes).map(|(word, home)| (self.locate(word), locate_home(home))).collect()
    }

    fn receive(&mut self, outputs: &[Temp], homes: &[Home], stack: (u8, i32)) {
        self.shuffle(self.pairs(outputs.iter().copied().map(Word::Temp), homes, stack));
    }

    fn sending(&self, inputs: &[Word], homes: &[Home], stack: (u8, i32)) -> Vec<(Location, Location)> {
        self.pairs(inputs.iter().copied(), homes, stack)
            .into_iter()
            .map(|(word, home)| (home, word))
            .collect()
    }

    fn test(&mut self, test: Test, inputs: &[Word]) {
        if let Word::Const(small @ ..SMALL) = inputs[1] {
            let [lhs] = self.operands(inputs);
            self.code.test(test, lhs, Second::Small(small as u32));
        } else {
            let [lhs, rhs] = self.operands(inputs);
            self.code.test(test, lhs, Second::Register(rhs));
        }
    }

    fn instruction(&mut self, Instruction { opcode, outputs, inputs }: &Instruction) {
        let incoming = (Code::<R>::FRAME_POINTER, INCOMING);
        let outgoing = (Code::<R>::STACK_POINTER, 0);
        match opcode {
            Opcode::Enter(homes) => {
                if self.has_frame {
                    self.code.open_frame();
                    self.adjust_stack(-((8 * self.allocation.slots).next_multiple_of(16) as i32));
                }
                self.receive(outputs, homes, incoming);
            }
            Opcode::Return(homes) => {
                self.shuffle(self.sending(inputs, homes, incoming));
                if self.has_frame {
                    self.code.close_frame();
                }
                self.code.ret();
            }
            Opcode::Call { callee, arguments, results, memory, variadic } => {
                self.adjust_stack(-(*memory as i32));
                let mut transfers = self.sending(inputs, arguments, outgoing);
                if let Some(&address) = inputs.get(arguments.len()) {
                    transfers.push((Location::Register(Code::<R>::CALLEE), self.locate(address)));
                }
                self.shuffle(transfers);
                self.code.call(callee.as_ref(), *variadic);
                self.receive(outputs, results, outgoing);
                self.adjust_stack(*memory as i32);
            }
            Opcode::Move => self.shuffle(vec![(self.locate(Word::Temp(outputs[0])), self.locate(inputs[0]))]),
            &Opcode::Store { bytes, offset } => {
                let [base, value] = self.operands(inputs);
                self.code.store(value, bytes, base, offset);
            }
            &Opcode::Label(label) => self.code.assembler.dynamic_label(self.labels[label.0]),
            &Opcode::Jump(label) => self.code.jump(self.label(label)),
            &Opcode::Branch(test, label) => {
                self.test(test, inputs);
                self.code.branch(test, self.label(label));
            }
            Opcode::Trap => self.code.trap(),
            _ => {
                let output = self.locate(Word::Temp(outputs[0]));
                let to = if let Location::Register(register) = output { register } else { Self::SCRATCH[0] };
                self.compute(opcode, to, inputs);
                self.transfer(output, Location::Register(to));
            }
        }
    }

    /// An instruction whose one result goes to the register `to`.
    fn compute(&mut self, opcode: &Opcode, to: u8, inputs: &[Word]) {
        match (opcode, inputs) {
            (&Opcode::Alu(Alu::Add, size), &[_, Word::Const(small @ ..SMALL)]) => {
                let [from] = self.operands(inputs);
                self.code.add_small(size, to, from, small as u32);
            }
            (&Opcode::Alu(alu, size), _) => {
                let [lhs, rhs] = self.operands(inputs);
                self.code.alu(alu, size, to, lhs, rhs);
            }
            (&Opcode::Extend { bits, signed }, _) => {
                let [from] = self.operands(inputs);
                self.code.extend(to, from, bits, signed);
            }
            (&Opcode::Select(test), _) => {
                self.test(test, inputs);
                let [then, otherwise] = self.operands(&inputs[2..]);
                self.code.select(test, to, then, otherwise);
            }
            (Opcode::Address(symbol), _) => self.code.address(to, symbol),
            (&Opcode::Load { bytes, offset }, _) => {
                let [base] = self.operands(inputs);
                self.code.load(to, bytes, base, offset);
            }
            (Opcode::Alloca, _) => {
                let [size, mask] = self.operands(inputs);
                self.code.alloca(to, size, mask);
            }
            _ => unreachable!("{opcode:?} has no single result"),
        }
    }

    fn adjust_stack(&mut self, bytes: i32) {
        if bytes != 0 {
            self.code.adjust_stack(bytes);
        }
    }
}
