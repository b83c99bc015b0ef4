//! Tries every pair of values of some settings, in few builds.
//!
//! A test includes this with `#[path = "../common/pairs.rs"] mod pairs;`.

use std::collections::BTreeSet;
use std::fmt;

use fastrand::Rng;

/// A setting's name and its values.
pub type Setting = (&'static str, &'static [&'static str]);

/// A setting and one of its values, by their places.
type Choice = (usize, usize);

/// Two choices, the earlier setting first.
type Pair = [Choice; 2];

/// A value for each setting: `row["blitter"]`.
pub struct Row<'a> {
    settings: &'a [Setting],
    values: Vec<usize>,
}

/// What became of a row. A wrong picture or an unclear error is for the test to panic on.
pub enum Outcome {
    /// It gave the model's picture.
    Right,
    /// The values of these two settings were refused with a clear error. The row's other pairs are
    /// then tried in other rows.
    Refused([&'static str; 2]),
}

/// Calls `attempt` until each pair of values has been right or refused. Returns the pairs that were
/// refused, in order, as `blitter=automask step=1`.
pub fn try_all(
    settings: &[Setting],
    seed: u64,
    mut attempt: impl FnMut(&Row) -> Outcome,
) -> Vec<String> {
    let mut rng = Rng::with_seed(seed);
    let choices =
        |setting: usize| (0..settings[setting].1.len()).map(move |value| (setting, value));
    let all: Vec<_> = (0..settings.len()).flat_map(choices).collect();
    let mut untried: BTreeSet<_> = pairs_of(&all).collect();
    let mut refused = BTreeSet::new();
    while let Some(&first) = untried.first() {
        let rows = (0..40).filter_map(|_| fill(settings, first, &untried, &refused, &mut rng));
        let news = |row: &Vec<Choice>| pairs_of(row).filter(|pair| untried.contains(pair)).count();
        let Some(row) = rows.max_by_key(news) else {
            // Each value of some third setting is refused with one of these two.
            untried.remove(&first);
            refused.insert(first);
            continue;
        };
        let values = row.iter().map(|&(_, value)| value).collect();
        match attempt(&Row { settings, values }) {
            Outcome::Right => pairs_of(&row).for_each(|pair| _ = untried.remove(&pair)),
            Outcome::Refused(names) => {
                let [one, other] = names.map(|name| row[place_of(settings, name)]);
                untried.remove(&pair(one, other));
                refused.insert(pair(one, other));
            }
        }
    }
    let show = |(setting, value): Choice| {
        let (name, values) = settings[setting];
        format!("{name}={}", values[value])
    };
    let show_pair = |pair: Pair| pair.map(show).join(" ");
    refused.into_iter().map(show_pair).collect()
}

/// A row with `first`, no refused pair, and many untried ones.
fn fill(
    settings: &[Setting],
    first: Pair,
    untried: &BTreeSet<Pair>,
    refused: &BTreeSet<Pair>,
    rng: &mut Rng,
) -> Option<Vec<Choice>> {
    let mut row = first.to_vec();
    let mut open: Vec<_> = (0..settings.len()).collect();
    open.retain(|&setting| first.iter().all(|choice| choice.0 != setting));
    rng.shuffle(&mut open);
    for setting in open {
        let count_in = |set: &BTreeSet<Pair>, value: usize| {
            let is_in = |&&other: &&Choice| set.contains(&pair(other, (setting, value)));
            row.iter().filter(is_in).count()
        };
        let mut values: Vec<_> = (0..settings[setting].1.len()).collect();
        values.retain(|&value| count_in(refused, value) == 0);
        rng.shuffle(&mut values);
        let best = values
            .into_iter()
            .max_by_key(|&value| count_in(untried, value))?;
        row.push((setting, best));
    }
    row.sort_unstable();
    Some(row)
}

fn pair(one: Choice, other: Choice) -> Pair {
    [one.min(other), one.max(other)]
}

fn pairs_of(choices: &[Choice]) -> impl Iterator<Item = Pair> {
    let all = choices
        .iter()
        .flat_map(|&one| choices.iter().map(move |&other| [one, other]));
    all.filter(|[one, other]| one.0 < other.0)
}

fn place_of(settings: &[Setting], name: &str) -> usize {
    let place = settings.iter().position(|setting| setting.0 == name);
    place.unwrap_or_else(|| panic!("there is no setting `{name}`"))
}

impl std::ops::Index<&str> for Row<'_> {
    type Output = &'static str;

    fn index(&self, name: &str) -> &&'static str {
        let place = place_of(self.settings, name);
        &self.settings[place].1[self.values[place]]
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in self.settings {
            write!(f, "{name}={} ", self[name])?;
        }
        Ok(())
    }
}
