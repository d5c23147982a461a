//! Connect Four on the ranks of an MPI job, over the rules of the example for one machine:
//!
//! ```sh
//! cargo build --release --manifest-path cluster/Cargo.toml --example connect_four
//! mpirun -n 3 cluster/target/release/examples/connect_four build --columns 6 --rows 4 -o four.rtab
//! ```

#[path = "../../examples/connect_four.rs"]
#[allow(dead_code, reason = "its main")]
mod game;

fn main() -> std::process::ExitCode {
    retrotab_cluster::run_rules([("columns", 5), ("rows", 4)], game::ConnectFour::new)
}
