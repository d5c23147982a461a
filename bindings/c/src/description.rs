//! What a table says of itself.

use std::ffi::{CString, c_char};
use std::ptr::null;

use retrotab::staircase::Staircase;
use retrotab::{AnyTable, Cell, GridGame, Side};

/// A table's game and file. The table owns it, and all that it points to.
#[repr(C)]
pub struct Description {
    /// "tictactoe", "staircase", or the name of a game that is not built in.
    pub game: *const c_char,
    /// "difference", "classic" or "misere"; empty unless the game is tic-tac-toe.
    pub rule: *const c_char,
    /// "fast" or "small".
    pub encoding: *const c_char,
    /// A staircase's matrix A, row by row; null for any other game.
    pub first_scores: *const i64,
    /// A staircase's matrix B, row by row; null for any other game.
    pub second_scores: *const i64,
    /// The number of positions that the index covers.
    pub positions: u64,
    /// The length of the file.
    pub bytes: u64,
    /// The height of the grid; 0 if the game is not built in.
    pub rows: u32,
    /// The width of the grid; 0 if the game is not built in.
    pub columns: u32,
    /// The cells in a line; 0 unless the game is tic-tac-toe.
    pub line: u32,
    /// The version of the file's format.
    pub format_version: u32,
}

/// A description, with the heap memory that it points to.
pub(crate) struct OwnedDescription {
    pub(crate) description: Description,
    _names: [CString; 3],
    _scores: Option<[Vec<i64>; 2]>,
}

impl OwnedDescription {
    pub(crate) fn of(table: &AnyTable<'_>) -> OwnedDescription {
        let (mut size, mut line, mut rule, mut scores) = ([0; 2], 0, "", None);
        match table {
            AnyTable::TicTacToe(table) => {
                let game = table.game();
                (size, line, rule) = (size_of_grid(game), game.line(), game.rule().name());
            }
            AnyTable::Staircase(table) => {
                let game = table.game();
                size = size_of_grid(game);
                scores = Some([Side::Max, Side::Min].map(|side| matrix(game, side)));
            }
            _ => {}
        }
        let file = table.file();
        let names = [file.game_name(), rule, file.encoding().name()];
        let names = names.map(|name| CString::new(name).unwrap_or_default());
        let [game, rule, encoding] = names.each_ref().map(|name| name.as_ptr());
        let [first_scores, second_scores] = match &scores {
            Some([first, second]) => [first.as_ptr(), second.as_ptr()],
            None => [null(); 2],
        };
        OwnedDescription {
            description: Description {
                game,
                rule,
                encoding,
                first_scores,
                second_scores,
                positions: file.positions(),
                bytes: file.as_bytes().len() as u64,
                rows: size[0],
                columns: size[1],
                line: line as u32,
                format_version: file.format_version(),
            },
            _names: names,
            _scores: scores,
        }
    }
}

fn size_of_grid(game: &impl GridGame) -> [u32; 2] {
    [game.rows() as u32, game.columns() as u32]
}

fn matrix(game: &Staircase<'_>, side: Side) -> Vec<i64> {
    let cells = |row| (0..game.columns()).map(move |column| Cell { row, column });
    let cells = (0..game.rows()).flat_map(cells);
    cells.filter_map(|cell| game.score(side, cell)).collect()
}
