//! The real arguments and memory of a program's calls, kept to be tried as inputs.

use crate::choice::Policy;
use crate::machine::{Arguments, Machine, Setup, Watch, execute};
use crate::memory::{BlockId, Byte, Form, Read, Storage};
use crate::program::{Program, Scene};
use crate::value::{Kind, Scalar, Value, bits_of};
use crate::world::{Field, Part, Question, Topic, World};
use crate::{Inputs, Options, Subject, Unsupported};
use irref_ir::{Bits, Function, Name};
use irref_terms::{Moment, scope};

/// The most bytes that one call's memory may have.
const LARGEST: u64 = 1 << 20;

/// Some of the calls that a program made, each with its arguments and the memory that they reach.
#[derive(Debug, Default)]
pub struct Recording(Vec<Snapshot>);

#[derive(Debug)]
pub(crate) struct Snapshot {
    function: Name,
    arguments: Vec<Datum>,
    blocks: Vec<Image>,
}

#[derive(Debug)]
enum Datum {
    Number(u32, Bits),
    /// A position among the snapshot's blocks, and an offset.
    Pointer(usize, u64),
}

#[derive(Debug)]
struct Image {
    global: Option<Name>,
    size: u64,
    /// Each with its offset. Zero bytes are left out, and so are those that hold no value.
    data: Vec<(u64, Datum)>,
}

/// Runs a `main` or a test, and records the 1st, 2nd, 4th, 16th, 256th and 65,536th call of each function.
pub fn record(driver: Subject, options: &Options) -> Result<Recording, Unsupported> {
    let program = Program::new(driver, None);
    let (scene, deadline) = (Scene::closed(&program), Moment::now() + options.timeout);
    scope(|| {
        let world = World::concrete(&scene, Inputs::default(), None);
        let setup =
            Setup { policy: Policy::Usual, watch: Watch::Calls, ..Setup::new(options.dialect, 0, deadline) };
        let record = execute(&program, &world, setup, Arguments::Constants(&[])).record;
        record.unsupported().cloned().map_or(Ok(()), Err).map(|()| Recording(record.snapshots))
    })
}

impl Machine<'_> {
    pub fn note_call(&mut self, position: usize, function: &Function, arguments: &[Value]) {
        let count = self.record.calls.entry(position).or_default();
        *count += 1;
        if ![1, 2, 4, 16, 256, 65_536].contains(count) {
            return;
        }
        let mut reached = Vec::new();
        let arguments = arguments.iter().flatten().map(|&scalar| self.datum(scalar, &mut reached)).collect();
        let mut globals: Vec<_> = self
            .globals
            .iter()
            .filter_map(|(&name, &pointer)| Some((name, self.memory.block_of(pointer)?)))
            .collect();
        globals.sort_unstable();
        let variables = globals
            .iter()
            .map(|&(_, block)| block)
            .filter(|&block| self.memory.block(block).storage == Storage::Variable);
        reached.extend(variables.filter(|block| !reached.contains(block)).collect::<Vec<_>>());
        let (mut blocks, mut total) = (Vec::new(), 0);
        while let Some(&id) = reached.get(blocks.len()) {
            let size = self.memory.block(id).size.to_u64().unwrap_or(0);
            total += size.min(LARGEST + 1);
            if total > LARGEST {
                return;
            }
            let global = globals.iter().find(|it| it.1 == id).map(|it| it.0.into());
            blocks.push(Image { global, size, data: self.data(id, &mut reached) });
        }
        self.record.snapshots.push(Snapshot { function: function.name().clone(), arguments, blocks });
    }

    fn datum(&self, scalar: Scalar, reached: &mut Vec<BlockId>) -> Datum {
        let Some(block) = self.memory.block_of(scalar) else {
            return Datum::Number(scalar.width(), bits_of(scalar.bits).unwrap_or(0.into()));
        };
        reached.extend((!reached.contains(&block)).then_some(block));
        Datum::Pointer(
            reached.iter().position(|&it| it == block).unwrap_or(0),
            scalar.bits.to_u64().unwrap_or(0),
        )
    }

    fn data(&self, id: BlockId, reached: &mut Vec<BlockId>) -> Vec<(u64, Datum)> {
        let (contents, mut data) = (&self.memory.block(id).contents, Vec::new());
        for (span, _) in self.memory.written(contents) {
            let (start, len) = (span.at.to_u64().unwrap_or(0), span.len.to_u64().unwrap_or(0));
            for (byte, offset) in
                self.memory.read(contents, Read::of(span, len, None)).into_iter().zip(start..)
            {
                data.extend(match byte {
                    Byte::Piece(piece)
                        if piece.form == Form::Pointer && self.memory.block_of(piece.of).is_some() =>
                    {
                        (piece.index == 0).then(|| (offset, self.datum(piece.of, reached)))
                    }
                    _ => self
                        .memory
                        .flatten(byte)
                        .bits
                        .to_u64()
                        .filter(|&it| it != 0)
                        .map(|it| (offset, Datum::Number(8, it.into()))),
                });
            }
        }
        data
    }
}

impl Recording {
    /// The calls of a function, as inputs to its check.
    pub(crate) fn inputs(&self, function: &Function, scene: &Scene) -> Vec<Inputs> {
        self.0
            .iter()
            .filter(|snapshot| snapshot.function == *function.name())
            .map(|snapshot| snapshot.inputs(scene))
            .collect()
    }
}

impl Snapshot {
    fn inputs(&self, scene: &Scene) -> Inputs {
        let (mut inputs, width, globals) = (Inputs::default(), scene.pointer_bits, scene.shared.len() as u64);
        let id = |index: usize| {
            self.blocks[index]
                .global
                .as_ref()
                .and_then(|name| scene.id(name))
                .map_or(globals + 1 + index as u64, u64::from)
        };
        let base = |id: u64| id * 2 * LARGEST;
        let mut set = |topic, id: u64, value: u64| {
            inputs.0.insert(Question { topic, width, keys: [id, 0] }, value.into())
        };
        (1..=globals + self.blocks.len() as u64).for_each(|id| _ = set(Topic::Base, id, base(id)));
        self.blocks.iter().enumerate().for_each(|(index, image)| _ = set(Topic::Size, id(index), image.size));
        let mut put = |topic, keys, in_memory, datum: &Datum| match datum {
            Datum::Number(width, bits) => {
                _ = inputs.0.insert(Question { topic, width: *width, keys }, bits.clone())
            }
            &Datum::Pointer(index, offset) => inputs.write(
                &Field { topic, keys, kind: Kind::Pointer(width), in_memory },
                (base(id(index)).wrapping_add(offset), id(index)),
                scene,
            ),
        };
        self.arguments
            .iter()
            .zip(0..)
            .for_each(|(datum, position)| put(Topic::Argument(Part::Bits), [position, 0], false, datum));
        for (index, image) in self.blocks.iter().enumerate() {
            image.data.iter().for_each(|(offset, datum)| {
                put(Topic::Initial(Part::Bits), [0, base(id(index)) + offset], true, datum)
            });
        }
        inputs
    }
}
