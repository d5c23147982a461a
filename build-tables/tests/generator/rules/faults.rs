//! Faulty rules get an error that shows the position.

use retrotab::rules::{Keyed, Rules};
use retrotab::{Encoding, MAX_VALUE, Side, Step};
use retrotab_build::{BuildError, Buildable, Builder, Fault};

use crate::common::graph::{OutcomeGraph, SumGraph};

#[track_caller]
fn refusal(game: &impl Buildable) -> (Fault, String) {
    let error = Builder::new().to_vec(game).unwrap_err();
    let message = error.to_string();
    match error {
        BuildError::BrokenGame { fault, .. } => (fault, message),
        _ => panic!("{message}"),
    }
}

/// Counts from 0 to 9, with a slip in its keys.
struct Count {
    key: fn(u8) -> u8,
    position: fn(u8) -> u8,
    tier: fn(u8) -> u64,
}

impl Rules for Count {
    type Position = u8;
    type Action = ();
    type Key = u8;

    const NAME: &'static str = "count";

    fn start(&self) -> u8 {
        0
    }

    fn to_move(&self, _: u8) -> Side {
        Side::Max
    }

    fn moves(&self, at: u8) -> impl Iterator<Item = Step<(), u8>> {
        (at + 1..10).take(1).map(|next| Step {
            action: (),
            score: 0,
            next,
        })
    }

    fn result(&self, _: u8) -> i64 {
        1
    }

    fn key(&self, at: u8) -> u8 {
        (self.key)(at)
    }

    fn position(&self, key: u8) -> u8 {
        (self.position)(key)
    }

    fn tier(&self, at: u8) -> u64 {
        (self.tier)(at)
    }
}

const SOUND: Count = Count {
    key: |at| at,
    position: |key| key,
    tier: |_| 0,
};

#[test]
fn a_key_that_does_not_round_trip() {
    let (_, message) = refusal(&Keyed(Count {
        position: |key| key % 4,
        ..SOUND
    }));
    assert_eq!(
        message,
        "at position 0: it is the position of key 4, but its key is 0"
    );
}

#[test]
fn a_key_that_two_tiers_share() {
    let game = Count {
        key: |at| at % 4,
        tier: u64::from,
        ..SOUND
    };
    let (expected, found) = (4, 0);
    assert_eq!(
        refusal(&Keyed(game)).0,
        Fault::TierMismatch { expected, found }
    );
}

#[test]
fn a_key_that_a_finished_and_an_unfinished_position_share() {
    let game = Count {
        key: |at| if at == 5 { 9 } else { at },
        ..SOUND
    };
    let expected = "at position 5: it shares its key with position 9, but they are not the same \
                    game to their movers: the first has moves, and the second is finished";
    assert_eq!(refusal(&Keyed(game)).1, expected);
}

#[test]
fn a_tier_that_falls() {
    let (_, message) = refusal(&Keyed(Count {
        tier: |at| u64::from(at % 7),
        ..SOUND
    }));
    assert_eq!(
        message,
        "at position 6: a move lowers the tier, from 6 to 7 in tier 0"
    );
}

#[test]
fn a_cycle_under_sum() {
    let (_, message) = refusal(&Keyed(SumGraph::of_edges(&[
        &[1],
        &[5, 2],
        &[3],
        &[4, 5],
        &[2],
        &[],
    ])));
    let expected = "at position (2, Max): under `sum` play may not come back to a position, but it \
                    does so in 3 moves, through (3, Max), then (4, Max)";
    assert_eq!(message, expected);
    let (_, message) = refusal(&Keyed(SumGraph::of_edges(&[&[1], &[1, 2], &[]])));
    assert!(message.starts_with("at position (1, Max)") && message.ends_with("in one move"));
}

#[test]
fn a_score_a_result_or_a_sum_past_the_limit() {
    let line = |scores: [i64; 2], result| {
        let mut graph = SumGraph::of_edges(&[&[1], &[2], &[]]);
        graph.nodes[0].edges[0].score = scores[0];
        graph.nodes[1].edges[0].score = scores[1];
        graph.nodes[2].result = result;
        Keyed(graph)
    };
    Builder::new().to_vec(&line([MAX_VALUE, 0], 0)).unwrap();
    for (game, at) in [
        (line([MAX_VALUE, -1], 0), 0),
        (line([0, i64::MIN], 0), 1),
        (line([0, 0], MAX_VALUE + 1), 2),
    ] {
        let (fault, message) = refusal(&game);
        assert!(fault == Fault::ValueTooLarge && message.contains(&format!("({at}, Max)")));
    }
}

#[test]
fn small_is_not_for_rules() {
    let game = Keyed(OutcomeGraph::of_edges(&[&[]]));
    let error = Builder::new().encoding(Encoding::Small).to_vec(&game);
    assert_eq!(
        error.unwrap_err().to_string(),
        "graph has no `small` encoding; use `tiny`"
    );
}
