#!/bin/sh
# Builds the package into dist/lib, and the explorer round it: dist/ is the whole site.
# Needs Node and Rust, and fetches the rest. Its messages go to standard error, as `npm pack` prints
# its own answer on standard output.

set -eu
cd "$(dirname "$0")"
exec >&2

wasm=wasm32-unknown-unknown
tools=$PWD/target/tools

has_wasm_target() {
    [ -d "$(rustc --print target-libdir --target $wasm 2>/dev/null)" ]
}

# Where rustup cannot add the target, conda-forge has a toolchain that includes it.
use_conda_toolchain() {
    if [ ! -d "$tools/rust/lib/rustlib/$wasm" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "build.sh: Rust lacks the target $wasm; install rustup or micromamba to get it"
            exit 1
        fi
        micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge \
            rust=1.94.0 rust-std-$wasm=1.94.0
    fi
    PATH=$tools/rust/bin:$PATH
}

bindgen=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
PATH=$tools/bin:$PATH
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    # From another folder, or .cargo/config.toml would make the tool itself WebAssembly.
    (cd / && unset CARGO_TARGET_DIR &&
        cargo install --debug --root "$tools" --bin wasm-bindgen "wasm-bindgen-cli@$bindgen")
fi
has_wasm_target || rustup target add $wasm || use_conda_toolchain
[ -x node_modules/.bin/tsc ] || npm ci --include=dev --no-dry-run

rm -rf dist
# lib/load.ts says what each build is for. All but the first are features of the crate.
for build in reader engine solver; do
    # The generator asks for Rust 1.95 only on behalf of a feature that is off here.
    cargo build --profile web --locked --ignore-rust-version --target-dir target \
        --no-default-features --features "${build#reader}"
    wasm-bindgen --target web --omit-default-module-path --remove-name-section \
        --out-dir dist/lib/wasm --out-name $build target/$wasm/web/retrotab_js.wasm
    node scripts/embed.js $build
done
node_modules/.bin/tsc
chmod +x dist/site/main.js

cp explorer/index.html ../../LICENSE-* dist/
cp explorer/*.css explorer/*.svg dist/explorer/
mkdir dist/tables
for table in tictactoe-classic tictactoe-classic-4x4 tapatan connect-four-5x4; do
    cp ../../tables/$table.rtab dist/tables/
done
