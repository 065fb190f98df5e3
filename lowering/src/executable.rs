//! Compiles and links some functions of a module.

use crate::abi::Signature;
use crate::backend::lacking;
use crate::harness::{Door, Harness, symbol};
use crate::link::{Extern, Image};
use crate::runtime::Import;
use crate::{Backend, CompileError, Target};
use irref_ir::{Function, Module, Name};
use irref_semantics::Unsupported;
use rustc_hash::FxHashMap;

/// The size given to a declared variable whose type does not tell.
const OPEN_SIZE: u64 = 256;

pub struct Executable {
    pub target: Target,
    pub image: Image,
    /// What each stub of the image does.
    pub imports: Vec<Import>,
    entries: FxHashMap<Name, Door>,
    omitted: FxHashMap<Name, Unsupported>,
}

/// Where a function is called, and how.
#[derive(Clone, Copy)]
pub struct Entry<'e> {
    pub address: u64,
    pub signature: &'e Signature,
}

/// Why a function cannot be called.
pub enum NoEntry {
    Omitted(Unsupported),
    /// The back end left it out, and did not say so.
    Missing,
}

impl Executable {
    pub fn build(backend: &dyn Backend, source: &Module, names: &[&str]) -> Result<Executable, CompileError> {
        let target = backend.target();
        let Harness { module, entries, mut exits } =
            Harness::new(target, source, names).map_err(CompileError::Unsupported)?;
        let object = backend.compile(&module)?;

        let layout = source.layout();
        let variables = source.globals.iter().filter(|global| global.initializer.is_none()).map(|global| {
            let sized = Some(&global.ty).filter(|ty| ty.is_sized());
            let size = sized.map(|ty| layout.alloc_size(ty)).filter(|&size| size > 0).unwrap_or(OPEN_SIZE);
            let align = global.symbol.align.or(sized.map(|ty| layout.preferred_align(ty))).unwrap_or(1);
            Extern { name: symbol(&global.symbol.name), size, align }
        });
        let declared =
            source.functions.iter().filter(|it| it.is_declaration() && !it.name().starts_with("llvm."));
        let image = Image::link(target, &object, variables, declared.map(|it| symbol(it.name())))?;

        let import = |name: &Name| match (exits.remove(name), object.omitted.get(name)) {
            (Some(door), _) => Import::Unknown(door),
            (None, Some(omitted)) => Import::Missing(omitted.clone()),
            (None, None) => Import::of_the_runtime(target, name).unwrap_or_else(|| {
                let place = source.function(name).map(|it| it.symbol.place).unwrap_or_default();
                Import::Missing(lacking(format!("machine code that calls `{name}`"), place))
            }),
        };
        let imports = image.imports.iter().map(import).collect();
        Ok(Executable { target, image, imports, entries, omitted: object.omitted })
    }

    /// The address of a global of the source.
    pub fn address(&self, name: &str) -> Option<u64> {
        self.image.symbols.get(&symbol(name)).copied()
    }

    /// The entry of one of the functions that it was built for.
    pub fn entry(&self, function: &Function) -> Result<Entry<'_>, NoEntry> {
        let Door { name, signature } = &self.entries[function.name()];
        if let Some(omitted) = [function.name(), name].into_iter().find_map(|name| self.omitted.get(name)) {
            return Err(NoEntry::Omitted(omitted.clone()));
        }
        let address = self.image.symbols.get(name).filter(|_| !self.image.imports.contains(name));
        let address = *address.ok_or(NoEntry::Missing)?;
        Ok(Entry { address, signature })
    }
}
