//! `bind WASM FOLDER` writes the module's JavaScript side and its types, as `wasm-bindgen --target web` does.

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let [_, wasm, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: bind WASM FOLDER")
    };
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .omit_default_module_path(true);
    bindgen.generate(folder)
}
