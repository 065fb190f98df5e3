//! The part of LLVM's C API that the worker calls. LLVM 15 to 22 declare all of it alike.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::mem::transmute;

/// Any of LLVM's opaque references.
pub type Ref = *mut c_void;
pub type Text = *const c_char;
/// A string that the caller must dispose of.
pub type Message = *mut c_char;

unsafe extern "C" {
    fn dlopen(path: Text, flags: c_int) -> Ref;
    fn dlsym(library: Ref, name: Text) -> Ref;
    fn dlerror() -> Text;
}

#[derive(Clone, Copy)]
pub struct Library(Ref);

impl Library {
    pub fn open(path: &CStr) -> Result<Library, String> {
        const RTLD_LAZY: c_int = 1;
        // SAFETY: loading runs the library's initializers, and containing those is this process's job.
        unsafe {
            let handle = dlopen(path.as_ptr(), RTLD_LAZY);
            if handle.is_null() {
                return Err(CStr::from_ptr(dlerror()).to_string_lossy().into_owned());
            }
            Ok(Library(handle))
        }
    }

    fn symbol(self, name: &str) -> Option<Ref> {
        let name = CString::new(name).ok()?;
        // SAFETY: the library is never closed.
        Some(unsafe { dlsym(self.0, name.as_ptr()) }).filter(|address| !address.is_null())
    }

    /// `None` before LLVM 16.
    pub fn version(self) -> Option<String> {
        type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
        let [mut major, mut minor, mut patch] = [0; 3];
        let address = self.symbol("LLVMGetVersion")?;
        // SAFETY: this is the type that llvm-c/Core.h declares.
        unsafe { transmute::<Ref, GetVersion>(address)(&mut major, &mut minor, &mut patch) };
        Some(format!("{major}.{minor}.{patch}"))
    }

    /// Registers each back end that the library was built with.
    pub fn initialize_targets(self) {
        const TARGETS: &str = "X86 AArch64 ARM RISCV PowerPC SystemZ Mips LoongArch Sparc WebAssembly AMDGPU \
                               NVPTX Hexagon BPF AVR MSP430";
        for target in TARGETS.split(' ') {
            for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser", "Disassembler"] {
                if let Some(address) = self.symbol(&format!("LLVMInitialize{target}{part}")) {
                    // SAFETY: this is the type that llvm-c/Target.h declares.
                    unsafe { transmute::<Ref, unsafe extern "C" fn()>(address)() };
                }
            }
        }
    }
}

macro_rules! api {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// Each field is the function of that name with `LLVM` before it.
        #[allow(non_snake_case)]
        pub struct Api { $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)* }

        impl Api {
            pub fn load(library: Library) -> Result<Api, String> {
                Ok(Api { $($name: {
                    let name = concat!("LLVM", stringify!($name));
                    let address = library.symbol(name).ok_or_else(|| format!("it lacks {name}"))?;
                    // SAFETY: the types below are those of the llvm-c headers.
                    unsafe { transmute::<Ref, unsafe extern "C" fn($($parameter),*) $(-> $result)?>(address) }
                },)* })
            }
        }
    };
}

api! {
    ParseCommandLineOptions(c_int, *const Text, Text);
    DisposeMessage(Message);
    GetErrorMessage(Ref) -> Message;
    DisposeErrorMessage(Message);
    ContextCreate() -> Ref;
    ContextDispose(Ref);
    CreateMemoryBufferWithMemoryRangeCopy(*const u8, usize, Text) -> Ref;
    GetBufferStart(Ref) -> *const u8;
    GetBufferSize(Ref) -> usize;
    DisposeMemoryBuffer(Ref);
    ParseIRInContext(Ref, Ref, *mut Ref, *mut Message) -> c_int;
    VerifyModule(Ref, c_int, *mut Message) -> c_int;
    PrintModuleToString(Ref) -> Message;
    GetTarget(Ref) -> Text;
    SetTarget(Ref, Text);
    SetModuleDataLayout(Ref, Ref);
    CreatePassBuilderOptions() -> Ref;
    DisposePassBuilderOptions(Ref);
    RunPasses(Ref, Text, Ref, Ref) -> Ref;
    GetTargetFromTriple(Text, *mut Ref, *mut Message) -> c_int;
    CreateTargetMachine(Ref, Text, Text, Text, c_int, c_int, c_int) -> Ref;
    DisposeTargetMachine(Ref);
    CreateTargetDataLayout(Ref) -> Ref;
    DisposeTargetData(Ref);
    TargetMachineEmitToMemoryBuffer(Ref, Ref, c_int, *mut Message, *mut Ref) -> c_int;
    CreateDisasmCPUFeatures(Text, Text, Text, Ref, c_int, Ref, Ref) -> Ref;
    DisasmInstruction(Ref, *const u8, u64, u64, *mut c_char, usize) -> usize;
    DisasmDispose(Ref);
}
