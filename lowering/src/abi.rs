//! Where arguments and results go, by the x86-64 System V psABI and by AAPCS64, as LLVM reads them.
//!
//! LLVM passes types that no C program has, such as `<3 x i7>`, in ways that vary with its version and the
//! processor's features. A signature with such a type is not `standard`, and is reached through an adapter.

use crate::Target;
use irref_ir::{Attr, Attribute, FloatKind, Function, Type};
use smallvec::{SmallVec, smallvec};

/// The general registers of a calling convention, by their numbers in the instruction encoding.
pub struct Convention {
    pub arguments: &'static [u8],
    pub results: &'static [u8],
    pub preserved: &'static [u8],
    pub names: &'static [&'static str],
    /// How far above the stack pointer a function finds its first stack argument.
    pub return_address_size: u64,
}

impl Convention {
    pub fn of(target: Target) -> &'static Convention {
        match target {
            Target::X86_64 => &Convention {
                arguments: &[7, 6, 2, 1, 8, 9],
                results: &[0, 2],
                preserved: &[3, 5, 12, 13, 14, 15],
                names: &["rbx", "rbp", "r12", "r13", "r14", "r15"],
                return_address_size: 8,
            },
            Target::AArch64 => &Convention {
                arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
                results: &[0, 1],
                preserved: &[19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29],
                names: &["x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29"],
                return_address_size: 0,
            },
        }
    }
}

/// The most scalars that a signature may have.
const MAX_SCALARS: usize = 4096;
const VECTOR_ARGUMENTS: u8 = 8;
const VECTOR_RESULTS: u8 = 2;

/// Where some bytes of a scalar lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// Eight bytes of it.
    General(u8),
    /// All of it, from this byte of the register.
    Vector(u8, usize),
    /// All of it, on top of the x87 stack.
    X87,
    /// Eight bytes of it, at this offset in the stack arguments or in an adapter's buffer.
    Memory(usize),
}

/// How the bits above an integer are filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extension {
    pub signed: bool,
    /// The width up to which the receiver may rely on it.
    pub relied_on: u32,
    /// The width up to which every sender must extend it. It is less where compilers disagree.
    pub owed: u32,
}

/// One integer, pointer, float or vector element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub bits: u32,
    /// From the least significant byte up.
    pub homes: SmallVec<[Home; 2]>,
    pub extension: Option<Extension>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The scalars of each parameter.
    pub params: Vec<Vec<Scalar>>,
    pub result: Vec<Scalar>,
    /// How many bytes the `Memory` homes take: a multiple of 16.
    pub memory: usize,
    /// The `Memory` homes lie in a buffer, to which the only argument points.
    pub buffered: bool,
    /// Every compiler agrees on these homes.
    pub standard: bool,
}

/// The width of a type that is one scalar.
pub fn scalar_bits(ty: &Type) -> Option<u32> {
    match ty {
        Type::Int(bits) => Some(*bits),
        Type::Ptr(0) => Some(64),
        Type::Float(kind) if *kind != FloatKind::PpcFp128 => Some(kind.bits()),
        _ => None,
    }
}

/// The scalars and vectors of a type, in order, each with the indices that lead to it.
pub fn leaves(ty: &Type) -> Result<Vec<(Vec<u32>, &Type)>, String> {
    fn walk<'t>(
        ty: &'t Type,
        path: &mut Vec<u32>,
        leaves: &mut Vec<(Vec<u32>, &'t Type)>,
        budget: &mut usize,
    ) -> Option<()> {
        *budget = budget.checked_sub(1)?;
        let members = match ty {
            Type::Void => 0,
            Type::Struct(structure) => structure.fields.len() as u64,
            Type::Array(array) => array.len,
            Type::Vector(vector) if vector.scalable => return None,
            leaf => {
                scalar_bits(leaf.scalar())?;
                *budget = budget.checked_sub(lanes(leaf) - 1)?;
                leaves.push((path.clone(), leaf));
                0
            }
        };
        for index in 0..members {
            path.push(index as u32);
            walk(ty.member(index)?, path, leaves, budget)?;
            path.pop();
        }
        Some(())
    }
    let mut found = Vec::new();
    walk(ty, &mut Vec::new(), &mut found, &mut { MAX_SCALARS })
        .map(|()| found)
        .ok_or_else(|| format!("passing a value of type `{ty}`"))
}

pub fn lanes(ty: &Type) -> usize {
    if let Type::Vector(vector) = ty { vector.len as usize } else { 1 }
}

/// Hands out the homes of arguments, or of a result, in order.
pub struct Assigner {
    target: Target,
    general: &'static [u8],
    next_general: usize,
    next_vector: u8,
    for_result: bool,
    pub memory: usize,
    standard: bool,
}

impl Assigner {
    pub fn for_arguments(target: Target) -> Assigner {
        let general = Convention::of(target).arguments;
        Assigner {
            target,
            general,
            next_general: 0,
            next_vector: 0,
            for_result: false,
            memory: 0,
            standard: true,
        }
    }

    /// The homes of the next value.
    pub fn assign(&mut self, ty: &Type, attributes: &[Attribute]) -> Result<Vec<Scalar>, String> {
        let leaves = leaves(ty)?;
        let is_aggregate = matches!(ty, Type::Struct(_) | Type::Array(_));
        // C compilers pass small structs in this form.
        let is_pair = matches!(ty, Type::Struct(_))
            && leaves.len() <= 2
            && leaves
                .iter()
                .all(|(path, leaf)| path.len() == 1 && scalar_bits(leaf).is_some_and(|bits| bits <= 64));
        self.standard &= (!is_aggregate || is_pair) && !attributes.iter().any(changes_convention);
        let mut scalars = Vec::new();
        for (_, leaf) in leaves {
            let bits = scalar_bits(leaf.scalar()).expect("a leaf is made of scalars");
            match leaf {
                Type::Int(_) | Type::Ptr(_) => scalars.push(self.integer(bits, attributes)),
                _ => self.vector(leaf, bits, &mut scalars),
            }
        }
        Ok(scalars)
    }

    fn spill(&mut self, bits: u32, align: usize) -> SmallVec<[Home; 2]> {
        self.standard &= !self.for_result;
        let start = self.memory.next_multiple_of(align);
        self.memory = start + bits.div_ceil(64) as usize * 8;
        (start..self.memory).step_by(8).map(Home::Memory).collect()
    }

    fn integer(&mut self, bits: u32, attributes: &[Attribute]) -> Scalar {
        let words = bits.div_ceil(64) as usize;
        if self.target == Target::AArch64 && words == 2 {
            self.next_general = self.next_general.next_multiple_of(2);
        }
        let registers = self.general.get(self.next_general..self.next_general + words);
        self.next_general += words;
        // Versions of LLVM differ on an `i128` that does not fit the registers.
        self.standard &= words == 1 || bits == 128 && registers.is_some();
        let homes = match registers {
            Some(registers) => registers.iter().copied().map(Home::General).collect(),
            None => self.spill(bits, 8),
        };
        let has = |attribute| attributes.contains(&Attribute::Flag(attribute));
        let relied_on = if bits <= 32 { 32 } else { bits.next_multiple_of(64) };
        let extension = if has(Attr::SignExt) || has(Attr::ZeroExt) {
            // x86-64 results and AArch64 stack arguments are extended only to the nearest C type.
            let short = if self.target == Target::X86_64 { self.for_result } else { registers.is_none() };
            let owed = if short { bits.next_power_of_two().clamp(8, relied_on) } else { relied_on };
            Some(Extension { signed: has(Attr::SignExt), relied_on, owed })
        } else if bits == 1 && self.target == Target::AArch64 {
            // LLVM takes any `i1` argument for a C `bool`, which is a byte.
            (!self.for_result).then_some(Extension { signed: false, relied_on: 8, owed: 1 })
        } else {
            None
        };
        Scalar { bits, homes, extension }
    }

    /// Assigns a float, or a vector with elements of `bits` bits.
    fn vector(&mut self, ty: &Type, bits: u32, scalars: &mut Vec<Scalar>) {
        let (lanes, x86) = (lanes(ty), self.target == Target::X86_64);
        let mut add = |homes| scalars.push(Scalar { bits, homes, extension: None });
        if x86 && *ty == Type::Float(FloatKind::X86Fp80) {
            return add(if self.for_result { smallvec![Home::X87] } else { self.spill(128, 16) });
        }
        let fits_a_register = match ty {
            Type::Vector(_) => lanes > 1 && bits >= 8 && [64, 128].contains(&(lanes * bits as usize)),
            _ => bits != 80,
        };
        // Where x86-64 passes these depends on the version of LLVM.
        let is_recent = match ty.scalar() {
            Type::Float(FloatKind::BFloat) => true,
            Type::Float(FloatKind::Half) => lanes > 1,
            _ => false,
        };
        self.standard &= fits_a_register && !(x86 && is_recent);
        let registers = if self.for_result { VECTOR_RESULTS } else { VECTOR_ARGUMENTS };
        if fits_a_register && self.next_vector < registers {
            (0..lanes)
                .for_each(|lane| add(smallvec![Home::Vector(self.next_vector, lane * bits as usize / 8)]));
            self.next_vector += 1;
        } else {
            self.standard &= matches!(ty, Type::Float(FloatKind::Float | FloatKind::Double));
            (0..lanes).for_each(|_| add(self.spill(bits, 8)));
        }
    }
}

/// Whether an attribute moves its argument elsewhere.
fn changes_convention(attribute: &Attribute) -> bool {
    matches!(
        attribute,
        Attribute::ByVal(_)
            | Attribute::SRet(_)
            | Attribute::Other(..)
            | Attribute::Flag(Attr::InReg | Attr::Nest | Attr::SwiftError)
    )
}

/// A type, and the attributes that it is passed with.
pub type Passed<'a> = (&'a Type, &'a [Attribute]);

impl Signature {
    /// The homes of these parameters and this result. Where they are not `standard`, they are still a
    /// convention: the built-in back ends use it, with a large result after the stack arguments.
    pub fn new<'a>(
        target: Target,
        params: impl IntoIterator<Item = Passed<'a>>,
        result: Passed,
    ) -> Result<Signature, String> {
        let mut assigner = Assigner::for_arguments(target);
        let params = params.into_iter().map(|(ty, attributes)| assigner.assign(ty, attributes));
        let params = params.collect::<Result<_, _>>()?;
        let general = Convention::of(target).results;
        let mut assigner =
            Assigner { general, next_general: 0, next_vector: 0, for_result: true, ..assigner };
        let result = assigner.assign(result.0, result.1)?;
        let (memory, standard) = (assigner.memory.next_multiple_of(16), assigner.standard);
        Ok(Signature { params, result, memory, buffered: false, standard })
    }

    pub fn of(target: Target, function: &Function) -> Result<Signature, String> {
        let params = function.locals.iter().zip(&function.params).map(|(local, it)| (&local.ty, &it[..]));
        let mut signature = Signature::new(target, params, (&function.result, &function.result_attributes))?;
        signature.standard &=
            function.convention.as_deref().is_none_or(|it| it == "ccc") && !function.variadic;
        Ok(signature)
    }
}
