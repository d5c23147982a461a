//! Plays a perfect game of 4×4 against itself on a Cortex-M0, and prints the cells to the
//! debugger. `cargo run --release` runs it under qemu.

#![no_std]
#![no_main]

use cortex_m_semihosting::debug::{self, EXIT_FAILURE, EXIT_SUCCESS, ExitStatus};
use cortex_m_semihosting::hio;
use retrotab::Cell;
use retrotab::tictactoe::Table;

/// Returns no error, because printing one would link the formatting code of `core`.
fn play() -> Option<()> {
    let mut console = hio::hstdout().ok()?;
    let table = Table::classic_4x4();
    table.verify().ok()?;

    let mut board = table.start();
    while let Some(best) = table.best_move(board).ok()? {
        let Cell { row, column } = best.action;
        let text = [b'0' + row as u8, b',', b'0' + column as u8, b'\n'];
        console.write_all(&text).ok()?;
        board = best.next;
    }
    Some(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    halt(play().map_or(EXIT_FAILURE, |()| EXIT_SUCCESS))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    halt(EXIT_FAILURE)
}

fn halt(status: ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}
