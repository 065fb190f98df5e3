//! A module together with the text that it was read from.

use crate::behaviour::counted;
use crate::diagnostic::{Diagnostic, Mark, Style};
use irref_ir::{Instruction, Metadata, Module, Node, Place, Syntax};
use irref_semantics::{Behaviour, Location};

#[derive(Clone, Debug)]
pub struct Document {
    /// What reports call it.
    pub path: String,
    pub text: String,
    pub module: Module,
}

/// A text that is not valid IR.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{path}:{error}")]
pub struct InvalidIr {
    pub path: String,
    pub error: irref_ir::Error,
    text: String,
}

impl InvalidIr {
    /// The error with the line that it is about.
    pub fn text(&self, style: Style) -> String {
        let mark = Mark { path: &self.path, text: &self.text, place: self.error.place, label: "" };
        Diagnostic { title: self.error.message.clone(), marks: vec![mark], notes: Vec::new() }.render(style)
    }
}

impl Document {
    pub fn parse(path: impl Into<String>, text: String) -> Result<Document, InvalidIr> {
        match irref_ir::parse(&text) {
            Ok(module) => Ok(Document { path: path.into(), text, module }),
            Err(error) => Err(InvalidIr { path: path.into(), error, text }),
        }
    }

    /// The document of a module that has no text yet. Locations in `module` hold in it too.
    pub fn printed(path: impl Into<String>, module: &Module, syntax: Syntax) -> Result<Document, InvalidIr> {
        Document::parse(path, module.print(syntax))
    }

    fn instruction(&self, at: &Location) -> Option<&Instruction> {
        self.module.function(&at.function)?.blocks.get(at.block.index())?.instructions.get(at.index)
    }

    /// `None` for an instruction that was added to the module after it was read.
    pub(crate) fn place(&self, at: &Location) -> Option<Place> {
        self.instruction(at).map(|instruction| instruction.place).filter(|place| place.line > 0)
    }

    fn is_added(&self, at: &Location) -> bool {
        self.instruction(at).is_some() && self.place(at).is_none()
    }

    /// Where a behaviour ended in UB or a trap, then the calls that led there. The middle of a deep stack is
    /// left out.
    pub(crate) fn trace(&self, behaviour: &Behaviour) -> Vec<String> {
        const AT_EACH_END: usize = 16;
        let stack: Vec<_> = behaviour
            .notes
            .iter()
            .take(1)
            .map(|note| &note.at)
            .chain(&behaviour.stack)
            .filter(|at| !self.is_added(at))
            .collect();
        let frames = |calls: &[&Location]| calls.iter().flat_map(|at| self.frames(at)).collect::<Vec<_>>();
        match stack.len().saturating_sub(2 * AT_EACH_END) {
            0 => frames(&stack),
            hidden => {
                let gap = vec![format!("... {}", counted(hidden, "more call"))];
                [frames(&stack[..AT_EACH_END]), gap, frames(&stack[AT_EACH_END + hidden..])].concat()
            }
        }
    }

    /// One line for the instruction, or with debug information one for each function inlined there.
    fn frames(&self, at: &Location) -> Vec<String> {
        let text = |node: &Node, label| match node.field(label) {
            Some(Metadata::Text(text) | Metadata::Word(text)) => Some(text.clone()),
            _ => None,
        };
        let frame = |location: &Node| {
            let subprogram =
                self.chain(Some(location), "scope").find(|it| it.kind.as_deref() == Some("DISubprogram"));
            let file = self
                .chain(Some(location), "scope")
                .find_map(|scope| self.module.node(scope.field("file")?))?;
            let (name, path, line) =
                (text(subprogram?, "name")?, text(file, "filename")?, text(location, "line")?);
            let column = text(location, "column").map(|column| format!(":{column}")).unwrap_or_default();
            Some(format!("{name} at {path}:{line}{column}"))
        };
        let location = self.instruction(at).and_then(|it| self.module.node(it.attachment("dbg")?));
        let mut frames: Vec<_> = self.chain(location, "inlinedAt").filter_map(frame).collect();
        if frames.is_empty() {
            frames.push(format!(
                "@{} at {}:{}",
                at.function,
                self.path,
                self.place(at).unwrap_or(at.place).line
            ));
        }
        frames
    }

    /// `first` and the nodes that its field leads to in turn. Metadata may hold cycles, so the chain is cut.
    fn chain<'a>(&'a self, first: Option<&'a Node>, label: &'a str) -> impl Iterator<Item = &'a Node> {
        let nodes = std::iter::successors(first, move |node| self.module.node(node.field(label)?));
        nodes.take(irref_ir::limits::NESTING as usize)
    }
}
