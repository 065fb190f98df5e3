//! Prints a generated module: `generate SEED FUNCTIONS [all|integers|builtin] [LLVM_MAJOR]`.

use irref_campaign::generate::{self, Repertoire};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let arg = |index: usize, default: &'static str| args.get(index).map_or(default, String::as_str);
    let repertoire = match arg(2, "all") {
        "all" => Repertoire::ALL,
        "integers" => Repertoire::INTEGERS,
        "builtin" => Repertoire::BUILTIN,
        other => return Err(format!("`{other}` is not `all`, `integers` or `builtin`").into()),
    };
    let llvm = arg(3, "22").parse()?;
    let module =
        generate::module(arg(0, "0").parse()?, arg(1, "1").parse()?, Repertoire { llvm, ..repertoire });
    print!("{}", module.print(irref_ir::Syntax(llvm)));
    Ok(())
}
