//! The bytes of one region: a history of writes, with those at known offsets kept in cells.

use super::byte::{Byte, Bytes, Form};
use super::cells::Cells;
use super::{BlockId, Touch};
use crate::value::Kind;
use irref_terms::Term;
use std::rc::Rc;

/// What a region held before anything was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Initial {
    Uniform(Byte),
    /// The world's memory, by address.
    World,
    /// What the call with this key wrote, by offset.
    Call(Term),
}

/// Where a write went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub when: Term,
    /// The world's block, or 0 in the program's own.
    pub id: Term,
    pub at: Term,
    pub len: Term,
    /// `at` is a multiple of this, or the run has UB.
    pub align: u64,
}

#[derive(Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "each is boxed, and most are stores")]
pub(super) enum Layer {
    Cells(Cells),
    Store(Span, Bytes),
    Fill(Span, Byte),
    Copy {
        to: Span,
        from: Original,
        source: Span,
    },
    /// An unknown call may have written anywhere. It may have stored pointers to these blocks, each
    /// under a condition and by a name.
    Havoc {
        touch: Rc<Touch>,
        salt: Term,
        known: Rc<[(Term, Term, BlockId)]>,
    },
}

/// What a copy was made from.
#[derive(Debug)]
pub(super) struct Original(pub Contents);

/// Each copy within a region holds all the earlier ones, so comparing those too would take exponential time.
/// Equality is only ever a shortcut, and may be missed.
impl PartialEq for Original {
    fn eq(&self, other: &Original) -> bool {
        !self.0.layers.iter().any(|layer| matches!(**layer, Layer::Copy { .. })) && self.0 == other.0
    }
}

/// Cloning takes a snapshot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contents {
    pub(super) initial: Initial,
    /// Oldest first.
    pub(super) layers: Vec<Rc<Layer>>,
    /// Newer than all the layers.
    pub(super) cells: Cells,
}

impl Contents {
    pub fn new(initial: Initial) -> Contents {
        Contents { initial, layers: Vec::new(), cells: Cells::default() }
    }

    /// Whether no term is in it, so that it may outlive a run.
    pub fn is_plain(&self) -> bool {
        self.layers.is_empty() && self.cells.is_plain()
    }

    /// Whether nothing has been written.
    pub fn is_blank(&self) -> bool {
        self.layers.is_empty() && self.cells.is_empty()
    }

    pub(super) fn push(&mut self, layer: Layer) {
        if !self.cells.is_empty() {
            self.layers.push(Rc::new(Layer::Cells(std::mem::take(&mut self.cells))));
        }
        self.layers.push(Rc::new(layer));
    }

    /// Whether the two hold the same wherever neither program wrote.
    pub fn has_background_of(&self, other: &Contents) -> bool {
        let havocs = |it: &'_ Contents| {
            it.layers
                .iter()
                .filter_map(|layer| {
                    if let Layer::Havoc { touch, salt, .. } = &**layer {
                        Some((touch.when, *salt))
                    } else {
                        None
                    }
                })
                .collect::<Vec<_>>()
        };
        self.initial == other.initial && havocs(self) == havocs(other)
    }

    /// Every span that may have been written, but for what calls did. `cell` makes one of known bytes.
    pub(super) fn spans(&self, cell: impl Fn(u64, u64) -> Span) -> Vec<(Span, Option<Kind>)> {
        let mut spans = Vec::new();
        let known = |cells: &Cells| cells.ranges().into_iter().map(|(at, len)| (cell(at, len), None));
        for layer in &self.layers {
            match &**layer {
                Layer::Cells(cells) => spans.extend(known(cells)),
                Layer::Store(span, bytes) => spans.push((
                    *span,
                    match bytes.first() {
                        Some(Byte::Piece(piece)) if piece.form == Form::Pointer => {
                            Some(Kind::Pointer(piece.of.width()))
                        }
                        Some(Byte::Piece(piece)) if piece.form == Form::Flat => None,
                        _ => Some(Kind::Int(8 * bytes.len() as u32)),
                    },
                )),
                Layer::Fill(span, _) | Layer::Copy { to: span, .. } => spans.push((*span, None)),
                Layer::Havoc { .. } => {}
            }
        }
        spans.extend(known(&self.cells));
        spans
    }
}

impl Span {
    /// Bytes at a known offset, on every path. Its id is left 0.
    #[inline(always)]
    pub fn known(width: u32, at: u64, len: u64) -> Span {
        let (at, len) = (Term::constant(width, at), Term::constant(width, len));
        Span { when: Term::TRUE, id: Term::zero(crate::value::Provenance::BITS), at, len, align: 1 }
    }
}
