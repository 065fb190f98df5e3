//! The jobs that a worker does with its library.
//!
//! Safety: every reference given to LLVM came from LLVM and is still alive. A module lives as long as the
//! `Module` that holds its context, and a target machine as long as it is in `Session::machines`.

use crate::api::{Api, Library, Message, Ref};
use crate::protocol::{INVALID_OUTPUT, REJECTED, USAGE};
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int};
use std::ptr::null_mut;

/// The tag of a reply, and a message.
type Failure = (&'static [u8], String);
pub type Reply = Result<Vec<u8>, Failure>;

/// Target machines take about a megabyte each, and a campaign may ask for any number.
const MAX_MACHINES: usize = 32;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Machine {
    pub triple: CString,
    pub cpu: CString,
    pub features: CString,
    pub level: c_int,
    pub relocation: c_int,
    /// Options that every request to compile sets anew.
    pub options: Vec<CString>,
}

pub struct Session {
    library: Library,
    api: &'static Api,
    machines: HashMap<Machine, Ref>,
}

impl Session {
    pub fn open(path: &CStr, options: &[CString]) -> Result<Session, String> {
        let library = Library::open(path)?;
        let api = Box::leak(Box::new(Api::load(library)?));
        library.initialize_targets();
        let session = Session { library, api, machines: HashMap::new() };
        session.set_options(options);
        Ok(session)
    }

    pub fn version(&self) -> String {
        self.library.version().unwrap_or_default()
    }

    fn set_options(&self, options: &[CString]) {
        if !options.is_empty() {
            let mut words = vec![c"LLVM".as_ptr()];
            words.extend(options.iter().map(|option| option.as_ptr()));
            unsafe { (self.api.ParseCommandLineOptions)(words.len() as c_int, words.as_ptr(), c"".as_ptr()) };
        }
    }

    pub fn optimize(&mut self, ir: &[u8], pipeline: &CStr) -> Reply {
        let api = self.api;
        let module = Module::parse(api, ir)?;
        if !pipeline.is_empty() {
            let triple = unsafe { CStr::from_ptr((api.GetTarget)(module.module)) }.to_owned();
            // As in `opt`, a triple without a back end only costs the passes their knowledge of the target.
            let machine = self.machine(Machine { triple, level: 2, ..Machine::default() });
            unsafe {
                let options = (api.CreatePassBuilderOptions)();
                let machine = machine.unwrap_or(null_mut());
                let error = (api.RunPasses)(module.module, pipeline.as_ptr(), machine, options);
                (api.DisposePassBuilderOptions)(options);
                if !error.is_null() {
                    let message = (api.GetErrorMessage)(error);
                    let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                    (api.DisposeErrorMessage)(message);
                    return Err((USAGE, text));
                }
            }
            module.verify(INVALID_OUTPUT)?;
        }
        Ok(unsafe { take(api, (api.PrintModuleToString)(module.module)) }.into_bytes())
    }

    pub fn compile(&mut self, ir: &[u8], machine: Machine) -> Reply {
        const OBJECT_FILE: c_int = 1;
        let api = self.api;
        let module = Module::parse(api, ir)?;
        self.set_options(&machine.options);
        unsafe {
            (api.SetTarget)(module.module, machine.triple.as_ptr());
            let machine = self.machine(machine)?;
            let layout = (api.CreateTargetDataLayout)(machine);
            (api.SetModuleDataLayout)(module.module, layout);
            (api.DisposeTargetData)(layout);
            let mut buffer = null_mut();
            attempt(api, REJECTED, |message| {
                (api.TargetMachineEmitToMemoryBuffer)(
                    machine,
                    module.module,
                    OBJECT_FILE,
                    message,
                    &mut buffer,
                )
            })?;
            let object =
                std::slice::from_raw_parts((api.GetBufferStart)(buffer), (api.GetBufferSize)(buffer));
            let object = object.to_vec();
            (api.DisposeMemoryBuffer)(buffer);
            Ok(object)
        }
    }

    pub fn disassemble(&self, triple: &CStr, code: &[u8]) -> Reply {
        let (api, none) = (self.api, null_mut());
        let is_aarch64 = triple.to_bytes().starts_with(b"aarch64");
        let (features, unit) = if is_aarch64 { (c"+all", 4) } else { (c"", 1) };
        let (triple, cpu, features) = (triple.as_ptr(), c"".as_ptr(), features.as_ptr());
        let decoder = unsafe { (api.CreateDisasmCPUFeatures)(triple, cpu, features, none, 0, none, none) };
        if decoder.is_null() {
            return Err((USAGE, "this LLVM has no disassembler for the target".into()));
        }
        let (mut lines, mut offset, mut text) = (String::new(), 0, [0; 256]);
        while let rest @ [_, ..] = &code[offset..] {
            let (left, at) = (rest.len() as u64, offset as u64);
            let (length, text) = unsafe {
                match (api.DisasmInstruction)(decoder, rest.as_ptr(), left, at, text.as_mut_ptr(), text.len())
                {
                    0 => (rest.len().min(unit), c"(unknown)"),
                    length => (length, CStr::from_ptr(text.as_ptr())),
                }
            };
            lines += &format!("{length} {}\n", text.to_string_lossy().trim().replace(['\t', '\n'], " "));
            offset += length;
        }
        unsafe { (api.DisasmDispose)(decoder) };
        Ok(lines.into_bytes())
    }

    fn machine(&mut self, key: Machine) -> Result<Ref, Failure> {
        const DEFAULT_CODE_MODEL: c_int = 0;
        let api = self.api;
        if let Some(&machine) = self.machines.get(&key) {
            return Ok(machine);
        }
        if self.machines.len() == MAX_MACHINES {
            self.machines.drain().for_each(|(_, machine)| unsafe { (api.DisposeTargetMachine)(machine) });
        }
        let (triple, cpu, features) = (key.triple.as_ptr(), key.cpu.as_ptr(), key.features.as_ptr());
        let mut target = null_mut();
        let machine = unsafe {
            attempt(api, USAGE, |message| (api.GetTargetFromTriple)(triple, &mut target, message))?;
            (api.CreateTargetMachine)(
                target,
                triple,
                cpu,
                features,
                key.level,
                key.relocation,
                DEFAULT_CODE_MODEL,
            )
        };
        self.machines.insert(key, machine);
        Ok(machine)
    }
}

/// A module in a context of its own, so that nothing piles up from one request to the next.
struct Module {
    api: &'static Api,
    context: Ref,
    module: Ref,
}

impl Module {
    fn parse(api: &'static Api, ir: &[u8]) -> Result<Module, Failure> {
        unsafe {
            let mut this = Module { api, context: (api.ContextCreate)(), module: null_mut() };
            // The parser takes over the buffer.
            let buffer =
                (api.CreateMemoryBufferWithMemoryRangeCopy)(ir.as_ptr(), ir.len(), c"input".as_ptr());
            attempt(api, REJECTED, |message| {
                (api.ParseIRInContext)(this.context, buffer, &mut this.module, message)
            })?;
            this.verify(REJECTED)?;
            Ok(this)
        }
    }

    fn verify(&self, tag: &'static [u8]) -> Result<(), Failure> {
        const RETURN_STATUS: c_int = 2;
        unsafe {
            attempt(self.api, tag, |message| (self.api.VerifyModule)(self.module, RETURN_STATUS, message))
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // A context owns its modules.
        unsafe { (self.api.ContextDispose)(self.context) };
    }
}

/// Makes a call that fails by returning nonzero and leaving a message.
unsafe fn attempt(
    api: &Api,
    tag: &'static [u8],
    call: impl FnOnce(*mut Message) -> c_int,
) -> Result<(), Failure> {
    let mut message = null_mut();
    let failed = call(&mut message) != 0;
    let message = unsafe { take(api, message) };
    if failed { Err((tag, message)) } else { Ok(()) }
}

unsafe fn take(api: &Api, message: Message) -> String {
    if message.is_null() {
        return String::new();
    }
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        (api.DisposeMessage)(message);
        text
    }
}
