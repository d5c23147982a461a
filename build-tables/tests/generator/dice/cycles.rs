//! Values and refusals in games whose play can go round.

use retrotab::Side::{Max, Min};
use retrotab_build::{BuildError, Builder, Fault};

use super::exact::{self, Total};
use super::network::{Network, choice, end, throw, transient};
use super::{assert_value, build, error_of, prove, proved};

fn refusal(network: Network) -> (String, Fault) {
    match build(Builder::new(), network).map(drop) {
        Err(BuildError::BrokenGame { position, fault }) => (position, fault),
        other => panic!("{other:?}"),
    }
}

/// Returns how many of the games have values, and how many have a sum without limit.
fn check_random_games(seeds: std::ops::Range<u64>, scored_in: u64) -> (u32, u32) {
    let (mut solved, mut refused) = (0, 0);
    for seed in seeds {
        let network = Network::random(seed, scored_in);
        let Some(totals) = exact::values(&network) else {
            continue;
        };
        let finite = |total: &Total| match total {
            Total::Finite(value) => Some(value.real()),
            _ => None,
        };
        let Some(values) = totals.iter().map(finite).collect::<Option<Vec<_>>>() else {
            let (position, fault) = refusal(network);
            assert_eq!(fault, Fault::EndlessGain, "seed {seed}");
            assert_eq!(
                finite(&totals[position.parse::<usize>().unwrap()]),
                None,
                "seed {seed}"
            );
            refused += 1;
            continue;
        };
        let table = build(Builder::new().threads(1), network.clone());
        let table = table.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        prove(&table).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let spread = |a: &f64| values.iter().map(|b| a - b).fold(1.0, f64::max);
        let error = error_of(table.file());
        assert!(
            error <= 1e-7 * values.iter().map(spread).fold(1.0, f64::max),
            "seed {seed}"
        );
        for (at, &value) in values.iter().enumerate() {
            assert_value(&table, at, value);
        }

        // Whoever always plays the table's best move gets the value, whatever the other side does.
        let best = |at| table.best_move(at).unwrap().map_or(0, |best| best.action);
        let strategy = Vec::from_iter((0..values.len()).map(best));
        for side in [Max, Min] {
            let totals = exact::against_best(&network, side, &strategy).unwrap();
            for (total, value) in totals.iter().zip(&values) {
                let is_kept = finite(total).is_some_and(|it| (it - value).abs() < 100.0 * error);
                assert!(is_kept, "seed {seed}: {side:?} gets {total:?} for {value}");
            }
        }
        solved += 1;
    }
    (solved, refused)
}

#[test]
fn random_games_that_score_only_at_the_end() {
    assert_eq!(check_random_games(0..600, u64::MAX), (600, 0));
}

#[test]
fn random_games_with_scores() {
    let (solved, refused) = check_random_games(1000..1900, 3);
    assert!(solved > 400 && refused > 50, "{solved}, {refused}");
}

#[test]
fn a_player_who_may_pass_does_so_only_to_avoid_a_loss() {
    for (odds, value, best) in [(2, 1.0 / 3.0, 1), (0, 0.0, 0)] {
        let gamble = throw(&[(odds.max(1), 2), (if odds == 0 { 2 } else { 1 }, 3)]);
        let table = proved(Network::of([
            choice(Max, &[(0, 0), (0, 1)]),
            gamble,
            end(1),
            end(-1),
        ]));
        assert_value(&table, 0, value);
        assert_eq!(
            Vec::from_iter(table.best_moves(0).unwrap().map(|it| it.action)),
            [best]
        );
    }
}

/// Any count of sweeps from 0 sees the gain of 5 and not the loss that follows it.
#[test]
fn a_gain_that_must_be_paid_back_is_not_put_off() {
    let spots = [
        choice(Max, &[(0, 0), (5, 1)]),
        throw(&[(1, 2), (1, 0)]),
        end(-12),
    ];
    assert_value(&proved(Network::of(spots)), 0, 0.0);
}

/// Each sweep changes these values by less than a millionth.
#[test]
fn a_game_of_a_million_throws() {
    let rare = Network::of([
        throw(&[(1, 2), (2_000_000, 1), (2, 3)]),
        throw(&[(1, 0)]),
        end(1),
        end(-1),
    ]);
    assert_value(&proved(rare), 0, -1.0 / 3.0);
    let costly = Network::of([
        choice(Max, &[(-1, 0), (-1, 1)]),
        throw(&[(999_999, 0), (1, 2)]),
        end(0),
    ]);
    assert_value(&proved(costly), 0, -1e6);
}

#[test]
fn the_gamblers_ruin() {
    let step = |at: usize| throw(&[(1, at - 1), (1, at + 1)]);
    let table = proved(Network::of(
        [end(0)]
            .into_iter()
            .chain((1..100).map(step))
            .chain([end(1)]),
    ));
    (0..=100).for_each(|at| assert_value(&table, at, at as f64 / 100.0));
}

#[test]
fn a_long_chain_in_one_tier() {
    let steps = (0..50_000).map(|at| match at % 2 {
        0 => choice(Min, &[(3, at + 1)]),
        _ => throw(&[(2, at), (1, at + 1)]),
    });
    assert_value(&proved(Network::of(steps.chain([end(1)]))), 0, 75_001.0);
}

#[test]
fn a_sum_without_limit_is_refused() {
    let gains = [
        choice(Max, &[(0, 1)]),
        choice(Max, &[(0, 3), (1, 2)]),
        throw(&[(1, 1)]),
        end(9),
    ];
    assert_eq!(
        refusal(Network::of(gains)),
        ("1".into(), Fault::EndlessGain)
    );
    let swings = [choice(Max, &[(1, 1)]), transient(choice(Max, &[(-1, 0)]))];
    assert_eq!(refusal(Network::of(swings)), ("0".into(), Fault::Unsettled));
}

#[test]
fn a_cycle_of_transient_positions_is_refused() {
    let spots = [
        throw(&[(1, 1)]),
        transient(throw(&[(1, 1), (1, 2)])),
        end(1),
    ];
    assert_eq!(
        refusal(Network::of(spots)),
        ("1".into(), Fault::TransientCycle)
    );
}

#[test]
fn numbers_at_and_past_their_limits() {
    let heavy = i64::from(u32::MAX);
    let table = proved(Network::of([
        throw(&[(heavy, 1), (heavy, 0), (heavy, 2)]),
        end(1 << 53 >> 1),
        end(0),
    ]));
    assert_value(&table, 0, (1_u64 << 51) as f64);
    let weightless = [throw(&[(0, 1), (1, 1)]), end(1)];
    assert_eq!(
        refusal(Network::of(weightless)).1,
        Fault::BadWeight { weight: 0 }
    );
    let huge = [choice(Max, &[(1 << 31, 1)]), end(1)];
    assert_eq!(refusal(Network::of(huge)).1, Fault::ScoreTooLargeForDice);
}
