//! Slips in a game with an index.

use retrotab::{Error, Game, Index, Side, Step, Table, TableFile};
use retrotab_build::{Builder, Solvable};

/// Each of six moves takes 1 or 2 into a pot, and the pot is the final score. The index may forget
/// the pot's lowest bit.
#[derive(Clone, Copy)]
struct Pot {
    forgets: bool,
    bonus: i64,
}

impl Game for Pot {
    type Position = (u64, u64);
    type Action = u64;
    type Value = i64;

    const NAME: &'static str = "pot";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        std::iter::empty()
    }

    fn to_move(&self, (ply, _): (u64, u64)) -> Side {
        [Side::Max, Side::Min][ply as usize % 2]
    }

    fn moves(&self, (ply, pot): (u64, u64)) -> impl Iterator<Item = Step<u64, (u64, u64)>> {
        (1..=2).filter(move |_| ply < 6).map(move |action| Step {
            action,
            score: 0,
            next: (ply + 1, pot + action),
        })
    }

    fn final_score(&self, (_, pot): (u64, u64)) -> i64 {
        pot as i64 + self.bonus
    }

    fn value(&self, _: (u64, u64), score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        7
    }

    fn block_len(&self, ply: u64) -> u64 {
        self.index((ply, 2 * ply)).slot + 1
    }

    fn index(&self, (block, pot): (u64, u64)) -> Index {
        let slot = pot >> u32::from(self.forgets);
        Index { block, slot }
    }

    fn position(&self, Index { block, slot }: Index) -> (u64, u64) {
        (block, slot << u32::from(self.forgets))
    }
}

impl Solvable for Pot {}

const SOUND: Pot = Pot {
    forgets: false,
    bonus: 0,
};

#[test]
fn an_index_that_leaves_something_out_shows_both_positions() {
    let forgets = true;
    let error = Builder::new()
        .to_vec(&Pot { forgets, ..SOUND })
        .unwrap_err();
    let expected =
        "at position (6, 11): it shares its slot with position (6, 10), but they are not";
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn changed_rules_do_not_open_the_table() {
    let bytes = Builder::new().to_vec(&SOUND).unwrap();
    let open = |game| Table::new(TableFile::from_bytes(&bytes).unwrap(), game);
    assert_eq!(open(SOUND).unwrap().value((0, 0)).unwrap(), 3 * 2 + 3);
    let changed = open(Pot { bonus: 1, ..SOUND });
    assert!(matches!(changed, Err(Error::ChangedRules { .. })));
}
