//! The plain objects that JavaScript receives. `lib/types.ts` documents each field.

use retrotab::any::{Kind, Label, NamedMove, Position, Written, printable};
use retrotab::built_in::{BuiltInGame, Form};
use retrotab::internal::shards::{MODULE, RECORD};
use retrotab::{AnyTable, Cell, Diagram, Look, Point, Side, Worth};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

use crate::error::{Failure, Result};

pub fn to_js(record: impl Serialize) -> Result<JsValue> {
    let value = record.serialize(&Serializer::json_compatible());
    value.map_err(|error| Failure::Thrown(error.into()))
}

#[derive(Serialize)]
pub struct Matrices {
    first: Vec<Vec<i64>>,
    second: Vec<Vec<i64>>,
}

impl Matrices {
    pub fn new(columns: usize, matrix: impl Fn(Side) -> Option<Vec<i64>>) -> Option<Matrices> {
        Some(Matrices {
            first: rows(&matrix(Side::Max)?, columns),
            second: rows(&matrix(Side::Min)?, columns),
        })
    }
}

fn rows<T: Clone>(cells: &[T], columns: usize) -> Vec<Vec<T>> {
    cells.chunks(columns).map(Vec::from).collect()
}

/// The form in which a table carries its rules.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Carried {
    Module,
    Record,
}

impl Carried {
    fn of(table: &AnyTable<'_>) -> Option<Carried> {
        let forms = [(MODULE, Carried::Module), (RECORD, Carried::Record)];
        let is_there = |name| matches!(table.source().optional_section(name), Ok(Some(_)));
        forms
            .into_iter()
            .find_map(|(name, form)| is_there(name).then_some(form))
    }
}

pub fn description(table: &AnyTable<'_>) -> Result<JsValue> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Description<'f> {
        #[serde(flatten)]
        game: Game<'f>,
        maximiser: &'static str,
        minimiser: &'static str,
        positions: f64,
        encoding: &'static str,
        bytes: usize,
        format_version: u32,
    }
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Game<'f> {
        BuiltIn {
            game: &'f str,
            rows: usize,
            columns: usize,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<usize>,
            #[serde(skip_serializing_if = "Option::is_none")]
            rule: Option<&'static str>,
            #[serde(flatten)]
            matrices: Option<Matrices>,
        },
        Rules {
            game: &'static str,
            name: &'f str,
            /// An `i128` becomes a bigint, where an `i64` past 2^53 would be refused.
            parameters: Vec<i128>,
            scoring: &'static str,
            error: f64,
            rules: Option<Carried>,
        },
    }
    let file = table.file();
    let game = match table.built_in().map(|game| (game, game.grid())) {
        Ok((game, grid)) => Game::BuiltIn {
            game: file.game_name(),
            rows: grid.rows,
            columns: grid.columns,
            line: grid.line,
            rule: grid.rule,
            matrices: Matrices::new(grid.columns, |side| game.matrix(side)),
        },
        Err(_) => Game::Rules {
            game: "rules",
            name: file.game_name(),
            parameters: file.parameters().map(i128::from).collect(),
            scoring: table.scoring().name(),
            error: table.by_key()?.summary().error,
            rules: Carried::of(table),
        },
    };
    to_js(Description {
        game,
        maximiser: table.side_name(Side::Max),
        minimiser: table.side_name(Side::Min),
        positions: file.positions() as f64,
        encoding: file.encoding().name(),
        bytes: file.as_bytes().len(),
        format_version: file.format_version(),
    })
}

pub fn state(table: &AnyTable<'_>, at: &Written) -> Result<JsValue> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct State<'t> {
        position: &'t str,
        to_move: &'static str,
        #[serde(flatten)]
        outcome: Outcome,
        #[serde(flatten)]
        details: Details,
    }
    #[derive(Serialize)]
    #[serde(untagged)]
    enum Details {
        Cells {
            cells: Vec<Vec<Option<&'static str>>>,
            lines: Lines,
        },
        Rows {
            lengths: Vec<i8>,
        },
        Rules {
            kind: &'static str,
        },
    }
    #[derive(Serialize)]
    #[serde(rename_all = "UPPERCASE")]
    struct Lines {
        o: usize,
        x: usize,
    }
    let Written { position, text, .. } = at;
    let details = match table.built_in() {
        Ok(game) if game.grid().form == Form::Cells => {
            let marks = owners(game, position)?.map(|side| side.map(|it| game.side_name(it)));
            Details::Cells {
                cells: rows(&Vec::from_iter(marks), game.grid().columns),
                lines: Lines {
                    o: game.lines_of(Side::Max, position)?,
                    x: game.lines_of(Side::Min, position)?,
                },
            }
        }
        Ok(game) => Details::Rows {
            lengths: game.numbers(position)?,
        },
        Err(_) => Details::Rules {
            kind: match position.node().kind {
                Kind::Choice => "choice",
                Kind::Chance => "chance",
                Kind::Finished => "finished",
                Kind::Goal => "goal",
            },
        },
    };
    to_js(State {
        position: text,
        to_move: table.side_name(position.node().mover),
        outcome: Outcome::new(table, table.value(position.clone())?),
        details,
    })
}

/// Whose mark is in each cell, in reading order. A staircase's position does not say.
fn owners(game: &BuiltInGame<'_>, at: &Position) -> Result<impl Iterator<Item = Option<Side>>> {
    let grid = game.grid();
    let signs = match grid.form {
        Form::Cells => game.numbers(at)?,
        Form::RowLengths => vec![0; grid.rows * grid.columns],
    };
    let owner = |sign: i8| [Some(Side::Min), None, Some(Side::Max)][(sign + 1) as usize];
    Ok(signs.into_iter().map(owner))
}

pub fn diagram(table: &AnyTable<'_>, position: &Position) -> Result<JsValue> {
    #[derive(Serialize)]
    struct Board {
        look: &'static str,
        points: Vec<Spot>,
        lines: Vec<[usize; 2]>,
    }
    #[derive(Serialize)]
    struct Spot {
        x: u8,
        y: u8,
        owner: Option<&'static str>,
        label: String,
    }
    let diagram = match table.built_in() {
        Ok(game) => Some(grid_diagram(game, position)?),
        Err(_) => table.rules().diagram(position)?,
    };
    let spot = |point: Point| Spot {
        x: point.x,
        y: point.y,
        owner: point.owner.map(|side| table.side_name(side)),
        label: printable(&point.label),
    };
    to_js(diagram.map(|diagram| Board {
        look: match diagram.look {
            Look::Squares => "squares",
            Look::Holes => "holes",
            Look::Dots => "dots",
        },
        points: diagram.points.into_iter().map(spot).collect(),
        lines: diagram.lines,
    }))
}

fn grid_diagram(game: &BuiltInGame<'_>, position: &Position) -> Result<Diagram> {
    let columns = game.grid().columns;
    let points = owners(game, position)?
        .enumerate()
        .map(|(place, owner)| Point {
            x: (place % columns) as u8,
            y: (place / columns) as u8,
            owner,
            label: String::new(),
        });
    Ok(Diagram {
        points: points.collect(),
        ..Diagram::default()
    })
}

#[derive(Serialize)]
pub struct Place {
    row: usize,
    column: usize,
}

impl From<Cell> for Place {
    fn from(Cell { row, column }: Cell) -> Place {
        Place { row, column }
    }
}

#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    cell: Option<Place>,
    #[serde(rename = "move")]
    name: String,
    side: &'static str,
    points: Vec<usize>,
    score: f64,
    next: String,
}

impl Step {
    pub fn new(
        table: &AnyTable<'_>,
        from: &Position,
        label: Label,
        score: i64,
        next: Written,
    ) -> Step {
        let columns = table.built_in().ok().map(|game| game.grid().columns);
        Step {
            cell: columns
                .zip(label.points.first())
                .map(|(columns, point)| Place {
                    row: point / columns,
                    column: point % columns,
                }),
            name: label.name,
            side: table.side_name(from.node().mover),
            points: label.points,
            score: score as f64,
            next: next.text,
        }
    }
}

#[derive(Serialize)]
pub struct ValuedMove {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    outcome: Outcome,
    best: bool,
    probability: Option<f64>,
}

pub fn valued_move(table: &AnyTable<'_>, from: &Position, named: NamedMove) -> ValuedMove {
    let NamedMove { name, points, .. } = named;
    ValuedMove {
        step: Step::new(table, from, Label { name, points }, named.score, named.next),
        outcome: Outcome::new(table, named.value),
        best: named.best,
        probability: named.probability,
    }
}

#[derive(Serialize)]
struct Outcome {
    value: f64,
    winner: Option<&'static str>,
    plies: Option<u32>,
}

impl Outcome {
    fn new(table: &AnyTable<'_>, worth: Worth) -> Outcome {
        Outcome {
            value: worth.real(),
            winner: worth.winner().map(|side| table.side_name(side)),
            plies: worth.plies(),
        }
    }
}
