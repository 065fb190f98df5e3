//! What each relocation computes, from the x86-64 psABI and from "ELF for the Arm 64-bit Architecture".

use crate::Target;
use object::elf::*;

/// What the symbol's address is taken relative to.
#[derive(Clone, Copy)]
enum Base {
    Zero,
    Place,
    /// Both addresses are rounded down to 4 KiB first.
    Page,
    /// Only the address within its 4 KiB counts.
    OwnPage,
}

/// Where the value goes.
#[derive(Clone, Copy)]
enum Field {
    Word64,
    /// `len` bits from bit `at` of a 32-bit word, which hold the value shifted right by `shift`.
    Bits {
        at: u32,
        len: u32,
        shift: u32,
    },
    /// The split immediate of `adr` and `adrp`.
    Adr {
        shift: u32,
    },
    /// The 16 bits of a `movz` or `movk`.
    Move {
        shift: u32,
    },
}

#[derive(Clone, Copy)]
pub struct Formula {
    /// It refers to a word that holds the symbol's address.
    pub through_got: bool,
    base: Base,
    field: Field,
}

impl Formula {
    pub fn of(target: Target, kind: u32) -> Option<Formula> {
        const WORD32: Field = Field::Bits { at: 0, len: 32, shift: 0 };
        let direct = |base, field| Formula { through_got: false, base, field };
        let got = |formula| Formula { through_got: true, ..formula };
        let branch = |at, len| direct(Base::Place, Field::Bits { at, len, shift: 2 });
        let low = |shift| direct(Base::OwnPage, Field::Bits { at: 10, len: 12, shift });
        let part = |shift| direct(Base::Zero, Field::Move { shift });
        Some(match target {
            Target::X86_64 => match kind {
                R_X86_64_64 => direct(Base::Zero, Field::Word64),
                R_X86_64_PC64 => direct(Base::Place, Field::Word64),
                R_X86_64_32 | R_X86_64_32S => direct(Base::Zero, WORD32),
                R_X86_64_PC32 | R_X86_64_PLT32 => direct(Base::Place, WORD32),
                R_X86_64_GOTPCREL | R_X86_64_GOTPCRELX | R_X86_64_REX_GOTPCRELX => {
                    got(direct(Base::Place, WORD32))
                }
                _ => return None,
            },
            Target::AArch64 => match kind {
                R_AARCH64_ABS64 => direct(Base::Zero, Field::Word64),
                R_AARCH64_PREL64 => direct(Base::Place, Field::Word64),
                R_AARCH64_ABS32 => direct(Base::Zero, WORD32),
                R_AARCH64_PREL32 => direct(Base::Place, WORD32),
                R_AARCH64_CALL26 | R_AARCH64_JUMP26 => branch(0, 26),
                R_AARCH64_CONDBR19 | R_AARCH64_LD_PREL_LO19 => branch(5, 19),
                R_AARCH64_TSTBR14 => branch(5, 14),
                R_AARCH64_ADR_PREL_LO21 => direct(Base::Place, Field::Adr { shift: 0 }),
                R_AARCH64_ADR_PREL_PG_HI21 => direct(Base::Page, Field::Adr { shift: 12 }),
                R_AARCH64_ADR_GOT_PAGE => got(direct(Base::Page, Field::Adr { shift: 12 })),
                R_AARCH64_LD64_GOT_LO12_NC => got(low(3)),
                R_AARCH64_ADD_ABS_LO12_NC | R_AARCH64_LDST8_ABS_LO12_NC => low(0),
                R_AARCH64_LDST16_ABS_LO12_NC => low(1),
                R_AARCH64_LDST32_ABS_LO12_NC => low(2),
                R_AARCH64_LDST64_ABS_LO12_NC => low(3),
                R_AARCH64_LDST128_ABS_LO12_NC => low(4),
                R_AARCH64_MOVW_UABS_G0_NC => part(0),
                R_AARCH64_MOVW_UABS_G1_NC => part(16),
                R_AARCH64_MOVW_UABS_G2_NC => part(32),
                R_AARCH64_MOVW_UABS_G3 => part(48),
                _ => return None,
            },
        })
    }

    /// Patches the start of `bytes`, which lies at `place`, to refer to `address`. `None` if it cannot.
    pub fn apply(self, bytes: &mut [u8], place: u64, address: u64) -> Option<()> {
        let value = match self.base {
            Base::Zero => address,
            Base::Place => address.wrapping_sub(place),
            Base::Page => (address & !0xfff).wrapping_sub(place & !0xfff),
            Base::OwnPage => address & 0xfff,
        } as i64;
        let scaled = |shift: u32, len: u32| {
            let fits = matches!(self.base, Base::OwnPage) || matches!(value >> (shift + len - 1), 0 | -1);
            (fits && value.trailing_zeros() >= shift).then_some((value >> shift) as u32)
        };
        let insert = |word: u32, at: u32, len: u32, bits: u32| {
            let mask = (u32::MAX >> (32 - len)) << at;
            word & !mask | bits << at & mask
        };
        let word = u32::from_le_bytes(*bytes.first_chunk()?);
        let word = match self.field {
            Field::Word64 => return bytes.first_chunk_mut().map(|chunk| *chunk = value.to_le_bytes()),
            Field::Bits { at, len, shift } => insert(word, at, len, scaled(shift, len)?),
            Field::Move { shift } => insert(word, 5, 16, (value >> shift) as u32),
            Field::Adr { shift } => {
                let bits = scaled(shift, 21)?;
                insert(insert(word, 29, 2, bits), 5, 19, bits >> 2)
            }
        };
        bytes.first_chunk_mut().map(|chunk| *chunk = word.to_le_bytes())
    }
}
