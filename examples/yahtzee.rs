//! Yahtzee for one player. A value is the mean of the points that are still to come.
//!
//! The table holds only the score cards between turns. The thousand or so positions within a turn
//! are transient, and a probe works them out.
//!
//! With `--joker 1`, five alike after the Yahtzee box is filled earn 100 more if that box has 50.
//! They must then go in their own upper box, or else in a lower box, where they count as any
//! pattern. `--open` has a bit for each box that is open at the start, with the ones as bit 0.
//!
//! ```sh
//! cargo run --release --example yahtzee -- build -o yahtzee.rtab
//! cargo run --release --example yahtzee -- show yahtzee.rtab 12255
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::kit::{Fields, places};
use retrotab::rules::{Chance, Rules, Scoring};
use retrotab::{Notation, Side, Step};

const BOXES: &str = "ones twos threes fours fives sixes three-alike four-alike full-house \
                     small-straight large-straight yahtzee chance";
const YAHTZEE: usize = 11;
const UPPER: u16 = 0b11_1111;
/// The upper boxes earn a bonus once they have so many points.
const UPPER_GOAL: u8 = 63;
/// The hand, the throws, the open boxes, whether the Yahtzee box has 50, and the upper points.
const KEY: Fields<5> = Fields::new([9, 2, 13, 1, 6]);

/// The rules, with what each set of dice can lead to.
pub struct Yahtzee {
    has_joker: bool,
    open: u16,
    hands: Vec<Hand>,
}

/// Up to five dice. Elsewhere a hand is known by its place in the list, where no dice come first.
#[derive(Default)]
struct Hand {
    /// How many dice show each face.
    counts: [u8; 6],
    /// With fewer than five dice: each hand that a throw of the rest can make, and in how many ways.
    throws: Vec<(u16, u32)>,
    /// With five: each smaller hand that can be kept, and the points in each box.
    keeps: Vec<u16>,
    points: [u8; 13],
}

/// A position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Card {
    open: u16,
    /// The points of the upper boxes, as far as they count towards the bonus.
    upper: u8,
    /// Whether further Yahtzees earn 100.
    has_fifty: bool,
    /// The throws made in this turn.
    throws: u8,
    hand: u16,
}

/// What happens in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The dice now show this hand.
    Throw(u16),
    /// The player keeps this hand, and throws the other dice.
    Keep(u16),
    /// The player fills this box.
    Fill(usize),
}

fn points(counts: [u8; 6], is_joker: bool) -> [u8; 13] {
    let sum = counts
        .iter()
        .zip(1..)
        .map(|(count, face)| count * face)
        .sum();
    let alike = |least| counts.iter().any(|&count| count >= least);
    let straight = |len| is_joker || counts.windows(len).any(|run| !run.contains(&0));
    std::array::from_fn(|nth| match nth {
        0..6 => counts[nth] * (nth as u8 + 1),
        6 if alike(3) => sum,
        7 if alike(4) => sum,
        8 if is_joker || counts.contains(&2) && counts.contains(&3) => 25,
        9 if straight(4) => 30,
        10 if straight(5) => 40,
        YAHTZEE if alike(5) => 50,
        12 => sum,
        _ => 0,
    })
}

impl Yahtzee {
    /// Lists the 462 hands.
    pub fn new([joker, open]: [i64; 2]) -> Result<Self, String> {
        if !(0..=1).contains(&joker) || !(1..1 << 13).contains(&open) {
            return Err("expected a joker of 0 or 1, and open boxes from 1 to 8191".into());
        }
        let digits =
            |number: u32| [0, 1, 2, 3, 4, 5].map(|nth| (number / 6_u32.pow(nth) % 6) as u8);
        let size = |counts: [u8; 6]| counts.iter().sum::<u8>();
        let all = (0..6_u32.pow(6)).map(digits).filter(|&it| size(it) <= 5);
        let mut hands = Vec::from_iter(all.map(|counts| Hand {
            counts,
            ..Hand::default()
        }));
        let factorial = |count: u8| (1..=u32::from(count)).product::<u32>();
        for (five, kept) in (0..462).flat_map(|five| (0..462).map(move |kept| (five, kept))) {
            let (all, part) = (hands[five].counts, hands[kept].counts);
            if size(all) == 5 && size(part) < 5 && (0..6).all(|face| part[face] <= all[face]) {
                let orders: u32 = (0..6)
                    .map(|face| factorial(all[face] - part[face]))
                    .product();
                hands[kept]
                    .throws
                    .push((five as u16, factorial(5 - size(part)) / orders));
                hands[five].keeps.push(kept as u16);
            }
        }
        hands
            .iter_mut()
            .for_each(|it| it.points = points(it.counts, false));
        Ok(Yahtzee {
            has_joker: joker == 1,
            open: open as u16,
            hands,
        })
    }

    /// The boxes that the hand may go in, its points in each, and its bonus as a further Yahtzee.
    fn choices(&self, card: Card) -> (u16, [u8; 13], i64) {
        let hand = &self.hands[usize::from(card.hand)];
        if !self.has_joker || hand.points[YAHTZEE] == 0 || card.open >> YAHTZEE & 1 == 1 {
            return (card.open, hand.points, 0);
        }
        let own_box = (0..6)
            .map(|face| u16::from(hand.counts[face] == 5) << face)
            .sum();
        let allowed = [own_box, !UPPER, UPPER].map(|boxes| boxes & card.open);
        let allowed = allowed.into_iter().find(|&boxes| boxes != 0).unwrap_or(0);
        (
            allowed,
            points(hand.counts, true),
            100 * i64::from(card.has_fifty),
        )
    }

    fn fill(&self, card: Card, nth: usize, points: u8, bonus: i64) -> Step<Action, Card> {
        let next = Card {
            open: card.open & !(1 << nth),
            upper: UPPER_GOAL.min(card.upper + if nth < 6 { points } else { 0 }),
            has_fifty: card.has_fifty || self.has_joker && nth == YAHTZEE && points > 0,
            throws: 0,
            hand: 0,
        };
        let reaches_goal = card.upper < UPPER_GOAL && next.upper == UPPER_GOAL;
        let score = i64::from(points) + bonus + 35 * i64::from(reaches_goal);
        Step {
            action: Action::Fill(nth),
            score,
            next,
        }
    }

    fn dice(&self, hand: u16) -> String {
        let faces = self.hands[usize::from(hand)].counts.into_iter().zip(1..);
        faces
            .map(|(count, face)| face.to_string().repeat(count.into()))
            .collect()
    }
}

impl Rules for Yahtzee {
    type Position = Card;
    type Action = Action;
    type Key = u32;

    const NAME: &'static str = "yahtzee";
    const SCORING: Scoring = Scoring::Expected;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.has_joker.into(), self.open.into()].into_iter()
    }

    fn start(&self) -> Card {
        self.position(u32::from(self.open) << 7)
    }

    fn to_move(&self, _: Card) -> Side {
        Side::Max
    }

    fn chances(&self, card: Card) -> impl Iterator<Item = Chance<Action, Card>> {
        let throws = &self.hands[usize::from(card.hand)].throws[..];
        let throws = if card.open == 0 { &[] } else { throws };
        throws.iter().map(move |&(hand, weight)| Chance {
            action: Action::Throw(hand),
            weight,
            next: Card {
                hand,
                throws: card.throws + 1,
                ..card
            },
        })
    }

    fn moves(&self, card: Card) -> impl Iterator<Item = Step<Action, Card>> {
        let (boxes, points, bonus) = self.choices(card);
        let fills = places(boxes.into()).map(|nth| nth as usize);
        let keeps = &self.hands[usize::from(card.hand)].keeps[..];
        let keeps = if card.throws == 3 { &[] } else { keeps };
        let keeps = keeps.iter().map(move |&hand| Step {
            action: Action::Keep(hand),
            score: 0,
            next: Card { hand, ..card },
        });
        fills
            .map(move |nth| self.fill(card, nth, points[nth], bonus))
            .chain(keeps)
    }

    fn result(&self, _: Card) -> i64 {
        0
    }

    fn key(&self, card: Card) -> u32 {
        let (throws, fifty, upper) = (card.throws.into(), card.has_fifty.into(), card.upper.into());
        KEY.pack([card.hand, throws, card.open, fifty, upper].map(u64::from))
    }

    fn position(&self, key: u32) -> Card {
        let [hand, throws, open, has_fifty, upper] = KEY.unpack(key);
        Card {
            open: open as u16,
            upper: upper as u8,
            has_fifty: has_fifty == 1,
            throws: throws as u8,
            hand: hand as u16,
        }
    }

    fn tier(&self, card: Card) -> u64 {
        card.open.count_zeros().into()
    }

    fn is_transient(&self, card: Card) -> bool {
        card.throws > 0
    }
}

impl Notation<Card, Action> for Yahtzee {
    fn print(&self, card: Card) -> String {
        let name = |nth| self.print_move(Action::Fill(nth as usize));
        let open = Vec::from_iter(places(card.open.into()).map(name)).join(",");
        let fifty = if card.has_fifty { "+50" } else { "" };
        let (upper, throws, dice) = (card.upper, card.throws, self.dice(card.hand));
        format!("open={open};upper={upper}{fifty};throws={throws};dice={dice}")
    }

    fn print_move(&self, action: Action) -> String {
        match action {
            Action::Throw(hand) => self.dice(hand),
            Action::Keep(hand) => format!("keep{}", self.dice(hand)),
            Action::Fill(nth) => BOXES.split(' ').nth(nth).into_iter().collect(),
        }
    }
}

const PARAMETERS: [(&str, i64); 2] = [("joker", 1), ("open", 8191)];

retrotab::export_rules!(PARAMETERS, Yahtzee::new);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules(PARAMETERS, Yahtzee::new)
}
