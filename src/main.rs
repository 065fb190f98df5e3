/// It takes memory in huge pages, where faulting in small ones is a third of the time to read a large module.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    irref::cli::main()
}
