//! `export --format c`: a table as one source file. It has the values in the plainest order, so
//! that its accessor is a few lines and no second reader of the format.

use anyhow::{Result, ensure};
use retrotab::built_in::{BuiltIn, Form};
use retrotab::{Error, Table, Worth};

use crate::ByteCount;
use crate::command::shared::exit::tell;

const MOST_BYTES: u64 = 1_000_000;
/// What most online judges take.
const CONTEST_BYTES: usize = 64 << 10;
/// A digit is a character from `0` to `o`.
const DIGIT_BITS: u32 = 6;
/// The digits in a string. Compilers need not take a long one.
const LINE: usize = 96;

const BOARD: &str = "\
/* The value of a string of {width} cells in reading order, such as \"{example}\", with 'O' or 'X'
   to move. It is from O's side. For anything that is not in the table, it is LLONG_MIN. */
long long {name}_value(const char *cells, char to_move) {
    int cell, mover = to_move | 32;
    long at = 0;
    if (mover != 'o' && mover != 'x') return LLONG_MIN;
    for (cell = 0; cell < {width}; cell++) {
        int mark = cells[cell] | 32;
        if (cells[cell] != '.' && mark != 'o' && mark != 'x') return LLONG_MIN;
        at = 3 * at + (mark == '.' ? 0 : mark == mover ? 1 : 2);
    }
    if (cells[cell] && cells[cell] != '\\n' && cells[cell] != '\\r') return LLONG_MIN;
    return {name}_stored(at, mover == 'o' ? 1 : -1);
}
";

const STAIRCASE: &str = "\
/* What the first player has yet to score minus what the second has, given the taken cells of all
   {width} rows from the top. If those make no staircase, it is LLONG_MIN. */
long long {name}_value(const int *lengths) {
    int row, step;
    long at = 0;
    for (row = 0; row < {width}; row++) {
        long long earlier = lengths[row] > 0;
        if (lengths[row] < 0 || lengths[row] > (row ? lengths[row - 1] : {columns})) return LLONG_MIN;
        for (step = 1; step < lengths[row]; step++) earlier = earlier * ({width} - row + step) / step;
        at += (long)earlier;
    }
    return {name}_stored(at, 1);
}
";

const VALUES: &str = "\
/* {title}, solved by retrotab. This is C99 and C++. */
#include <limits.h>

static const char {name}_digits[][{line} + 1] = {
{digits}};

static long long {name}_stored(long at, int sign) {
    long long code = 0;
    long digit;
    for (digit = at * {each}; digit < (at + 1) * {each}; digit++)
        code = 64 * code + ({name}_digits[digit / {line}][digit % {line}] - '0');
    return code ? sign * (code + ({below}LL)) : LLONG_MIN;
}

";

pub fn prefix(text: &str) -> Result<String, &'static str> {
    let is_name = text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
    let name = is_name.then(|| text.to_owned());
    name.ok_or("expected a C name: letters, digits and _, and no digit first")
}

pub fn source<G: BuiltIn>(table: &Table<'_, G>, name: &str) -> Result<String> {
    let game = table.game();
    let (rows, columns) = (game.rows(), game.columns());
    let width = G::FORM.width(rows, columns);
    let (accessor, count) = match G::FORM {
        Form::Cells => (BOARD, game.positions() / 2),
        Form::RowLengths => (STAIRCASE, game.positions()),
    };
    check_size(count)?;
    let values = values(table)?;
    let below = values.iter().flatten().min().map_or(0, |least| least - 1);
    let code = |value: &Option<i64>| value.map_or(0, |value| value - below);
    let each = values.iter().map(code).fold(1, i64::max).ilog2() / DIGIT_BITS + 1;
    check_size(count * u64::from(each))?;

    let rule = game.line_and_rule();
    let rule = rule.map(|(line, rule)| format!(", {line} in a line, rule {rule}"));
    let title = format!("{} {rows}x{columns}{}", G::NAME, rule.unwrap_or_default());
    let fields = [
        ("{title}", title),
        ("{name}", name.into()),
        ("{example}", format!("{:.<width$}", "X")),
        ("{width}", width.to_string()),
        ("{columns}", columns.to_string()),
        ("{line}", LINE.to_string()),
        ("{each}", each.to_string()),
        ("{below}", below.to_string()),
        // Last, as digits can spell the name of a field.
        ("{digits}", strings(values.iter().map(code), each)),
    ];
    let fill = |text: String, (field, value): &(&str, String)| text.replace(field, value);
    let source = fields.iter().fold(VALUES.to_owned() + accessor, fill);
    if source.len() > CONTEST_BYTES {
        let len = ByteCount(source.len() as u64);
        tell(format_args!(
            "warning: the source has {len}, and many judges take only 64 kB"
        ));
    }
    Ok(source)
}

fn check_size(digits: u64) -> Result<()> {
    ensure!(
        digits <= MOST_BYTES,
        "as C source the values would take at least {}, and the limit is {}; open the table \
         with the C library, in bindings/c, instead",
        ByteCount(digits),
        ByteCount(MOST_BYTES)
    );
    Ok(())
}

/// In the dictionary order of the positions' numbers. On a board O is to move, and a cell is a
/// digit: 0 if empty, then O, then X.
fn values<G: BuiltIn>(table: &Table<'_, G>) -> Result<Vec<Option<i64>>, Error> {
    let (game, mut values) = (table.game(), Vec::new());
    let mut numbers = vec![0_i8; G::FORM.width(game.rows(), game.columns())];
    loop {
        let position = game.read(&numbers, Some(1)).ok();
        values.push(match position.map(|position| table.value(position)) {
            None | Some(Err(Error::Position(_))) => None,
            Some(value) => Some(Into::<Worth>::into(value?).number()),
        });
        let following = |at: usize| match (G::FORM, numbers[at]) {
            (Form::Cells, 0) => Some(1),
            (Form::Cells, mark) => (mark == 1).then_some(-1),
            (Form::RowLengths, length) => {
                let above = numbers[..at].last().copied();
                (length < above.unwrap_or(game.columns() as i8)).then(|| length + 1)
            }
        };
        let mut places = (0..numbers.len()).rev();
        let Some((at, number)) = places.find_map(|at| Some((at, following(at)?))) else {
            return Ok(values);
        };
        numbers[at..].fill(0);
        numbers[at] = number;
    }
}

/// The lines of an array of strings, with so many digits for each code.
fn strings(codes: impl Iterator<Item = i64>, each: u32) -> String {
    let digit = |code: i64, nth| char::from(b'0' + (code >> (nth * DIGIT_BITS)) as u8 % 64);
    let digits = codes.flat_map(|code| (0..each).rev().map(move |nth| digit(code, nth)));
    let line = |digits: &[char]| {
        // Two question marks would start a trigraph.
        let digits = String::from_iter(digits).replace('\\', r"\\");
        format!("\"{}\",\n", digits.replace('?', r"\?"))
    };
    Vec::from_iter(digits).chunks(LINE).map(line).collect()
}
