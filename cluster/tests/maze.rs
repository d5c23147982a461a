//! A game for the tests, of any size: with cycles, tiers that moves skip, and faults on request.

use retrotab::rules::Rules;
use retrotab::{Side, Step};
use retrotab_build::command::Notation;

struct Maze {
    rooms: u64,
    tiers: u64,
    /// What happens in one room of the last tier.
    trap: Option<String>,
}

type Place = (u64, Side);

impl Maze {
    fn spring_trap(&self) -> bool {
        match self.trap.as_deref() {
            Some("panic") => panic!("the rules are at fault"),
            Some("kill") => std::process::abort(),
            trap => trap == Some("key"),
        }
    }
}

impl Rules for Maze {
    type Position = Place;
    type Action = u64;
    type Key = u64;
    const NAME: &'static str = "maze";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.tiers as i64, (self.rooms / self.tiers) as i64].into_iter()
    }

    fn start(&self) -> Place {
        (1, Side::Max)
    }

    fn to_move(&self, (_, side): Place) -> Side {
        side
    }

    fn moves(&self, (room, side): Place) -> impl Iterator<Item = Step<u64, Place>> {
        let first = self.tier((room, side)) * self.rooms / self.tiers;
        let doors = if room % 7 == 0 { 0 } else { 4 };
        (0..doors).map(move |action| {
            let turn = (4 * room + action).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
            let next = match action {
                0 if room < self.rooms - 1 => room + 1,
                _ => first + turn % (self.rooms - first),
            };
            let next = (next, if turn % 9 == 0 { side } else { !side });
            let score = 0;
            Step {
                action,
                score,
                next,
            }
        })
    }

    fn result(&self, (room, side): Place) -> i64 {
        side.orient((room % 3) as i64 - 1)
    }

    fn key(&self, (room, _): Place) -> u64 {
        room
    }

    fn position(&self, room: u64) -> Place {
        let is_wrong = room == self.rooms - 2 && self.spring_trap();
        (room + u64::from(is_wrong), Side::Max)
    }

    fn tier(&self, (room, _): Place) -> u64 {
        room / (self.rooms / self.tiers)
    }
}

impl Notation<Place, u64> for Maze {
    fn print(&self, (room, _): Place) -> String {
        room.to_string()
    }

    fn print_move(&self, door: u64) -> String {
        door.to_string()
    }
}

fn main() -> std::process::ExitCode {
    let new = |[tiers, rooms_a_tier]: [i64; 2]| {
        Ok(Maze {
            rooms: (tiers * rooms_a_tier) as u64,
            tiers: tiers as u64,
            trap: std::env::var("MAZE_TRAP").ok(),
        })
    };
    let parameters = [("tiers", 4), ("rooms", 100_000)];
    match std::env::var_os("MAZE_ALONE") {
        Some(_) => retrotab_build::command::run_rules(parameters, new),
        None => retrotab_cluster::run_rules(parameters, new),
    }
}
