//! Reading the files that the user names.

use super::options::LlvmArgs;
use anyhow::{Context, Result, bail, ensure};
use irref_ir::{Module, limits};
use irref_report::Document;
use irref_semantics::Subject;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The bytes of a file, or of standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = limits::TEXT_BYTES as u64;
    let read = || -> Result<Vec<u8>> {
        let (reader, size): (Box<dyn Read>, _) = if path == "-" {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        let mut bytes = Vec::new();
        if size <= LIMIT {
            bytes.reserve_exact(size as usize + 1);
            reader.take(LIMIT + 1).read_to_end(&mut bytes)?;
        }
        ensure!(size.max(bytes.len() as u64) <= LIMIT, "it is larger than the limit of {} MiB", LIMIT >> 20);
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", name(path)))
}

/// A module, from text or bitcode. Only bitcode needs a libLLVM.
pub fn document(path: &Path, llvm: &LlvmArgs) -> Result<Document> {
    const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
    let bytes = read(path)?;
    let text = if BITCODE.iter().any(|magic| bytes.starts_with(magic)) {
        llvm.open()
            .and_then(|llvm| llvm.to_text(&bytes))
            .with_context(|| format!("cannot read the bitcode in {}", name(path)))?
    } else {
        irref_ir::decode(bytes)
    };
    Ok(Document::parse(name(path), text)?)
}

fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

/// The definition that the user names, with or without its `@`.
pub fn subject<'d>(document: &'d Document, name: &str) -> Result<Subject<'d>> {
    let Document { path, module, .. } = document;
    let bare = name.strip_prefix('@').unwrap_or(name);
    match Subject::named(module, name).or_else(|| Subject::named(module, bare)) {
        Some(subject) => Ok(subject),
        None => bail!("{path} does not define `@{bare}`; {}", definitions(module)),
    }
}

/// What the user could have named, such as "it defines @f, @g".
pub fn definitions(module: &Module) -> String {
    const SHOWN: usize = 8;
    let names: Vec<_> = module.definitions().map(|function| format!("@{}", function.name())).collect();
    match names.len() {
        0 => "it defines no function".into(),
        1..=SHOWN => format!("it defines {}", names.join(", ")),
        count => format!("it defines {} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    }
}
