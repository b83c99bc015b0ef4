//! Choosing a blitter for each sprite, so that all fits and the total time is least.

use std::fmt::Write;

use tapesmith_link::{Body, Cost, Layout, Linker, Memory, Objects, Runtime, Shortfall, Sprite, Used, show};
use tapesmith_program::{Region, Target};
use tapesmith_source::{Diagnostic, Error, Place, Result, in_parallel};

use crate::sprites::Wanted;

/// Up to this many combinations of blitters, each is tried. Past it, only those that no smaller one beats.
const EXHAUSTIVE: usize = 256;
/// How many sprites an error gives advice for.
const ADVISED: usize = 6;

/// One sprite with one blitter.
#[derive(Clone)]
pub(crate) struct Variant<Style> {
    pub sprite: Sprite<Style>,
    pub cost: Cost,
    objects: Objects,
}

/// The choice, and where it went.
pub(crate) struct Chosen<Style> {
    pub variants: Vec<Variant<Style>>,
    pub objects: Objects,
    pub layout: Layout,
}

/// All that the choice depends on.
pub(crate) struct Chooser<'a, R: Runtime> {
    pub runtime: &'a R,
    pub linker: &'a Linker,
    pub memory: &'a Memory,
    pub budget: Option<(u32, Option<Place>)>,
    pub sprites: &'a [Wanted<R::Style>],
    /// The pieces that are no sprite's.
    pub common: Objects,
    pub used: &'a Used,
    /// The labels that must be there.
    pub roots: Vec<&'a str>,
    pub program: &'a [Region],
}

/// A blitter for each sprite so far, by its index among that sprite's variants.
#[derive(Clone, Default)]
struct Combination {
    picks: Vec<usize>,
    /// Each sprite's own bytes. Shared routines come on top.
    bytes: u32,
    cycles: u64,
}

enum Misfit {
    OverBudget(u32),
    NoRoom(Shortfall),
}

impl<R: Runtime> Chooser<'_, R> {
    pub fn choose(&self) -> Result<Chosen<R::Style>> {
        let variants = self.variants()?;
        let pick = |combination: &Combination| {
            combination.picks.iter().zip(&variants).map(|(&pick, of)| &of[pick]).collect::<Vec<_>>()
        };
        let combinations = self.combinations(&variants)?;
        let mut room = self.budget.as_ref().map_or(u32::MAX, |(budget, _)| *budget);
        for combination in &combinations {
            if combination.bytes > room {
                continue;
            }
            match self.fit(&pick(combination))? {
                Ok(chosen) => return Ok(chosen),
                Err(Misfit::NoRoom(Shortfall { bank: None, gaps, .. })) if !self.uses_banks() => {
                    room = room.min(gaps.iter().map(|gap| gap.len() as u32).sum());
                }
                Err(_) => {}
            }
        }
        let smallest =
            combinations.iter().min_by_key(|combination| combination.bytes).map(pick).unwrap_or_default();
        self.fit(&smallest)?.map_err(|misfit| self.explain(&smallest, &misfit).unwrap_or_else(|error| error))
    }

    /// Each sprite with each blitter that it may have. One that cannot draw it is an error only if all are.
    fn variants(&self) -> Result<Vec<Vec<Variant<R::Style>>>> {
        let options: Vec<_> = self.sprites.iter().flat_map(|wanted| &wanted.options).collect();
        let mut results = in_parallel(&options, |sprite| self.generate(sprite)).into_iter();
        let of_one = |wanted: &Wanted<R::Style>| {
            let results: Vec<_> = results.by_ref().take(wanted.options.len()).collect();
            if results.iter().any(Result::is_ok) {
                Ok(results.into_iter().flatten().collect())
            } else {
                results.into_iter().collect()
            }
        };
        self.sprites.iter().map(of_one).collect()
    }

    fn uses_banks(&self) -> bool {
        self.sprites
            .iter()
            .any(|wanted| wanted.options[0].entry.bank.is_some() || wanted.options[0].entry.at.is_some())
    }

    fn generate(&self, sprite: &Sprite<R::Style>) -> Result<Variant<R::Style>> {
        let located = |error: Error| error.or_at(sprite.entry.place.clone());
        let (library, cost) = self.runtime.sprite(sprite, self.used).map_err(located)?;
        Ok(Variant { sprite: sprite.clone(), cost, objects: self.linker.measure(library)? })
    }

    /// The combinations worth trying, the fastest first.
    fn combinations(&self, variants: &[Vec<Variant<R::Style>>]) -> Result<Vec<Combination>> {
        let mut trial: Vec<_> = variants.iter().map(|of| &of[0]).collect();
        let mut combinations = vec![Combination::default()];
        for (index, (of, wanted)) in variants.iter().zip(self.sprites).enumerate() {
            let mut grown = Vec::new();
            for (pick, variant) in of.iter().enumerate() {
                trial[index] = variant;
                let bytes = if of.len() > 1 { own_bytes(&self.reach(&trial)?, &variant.sprite) } else { 0 };
                let cycles =
                    u64::from(variant.cost.draw.mean + variant.cost.erase.mean) * u64::from(wanted.weight);
                grown.extend(combinations.iter().map(|old| Combination {
                    picks: [&old.picks[..], &[pick]].concat(),
                    bytes: old.bytes + bytes,
                    cycles: old.cycles + cycles,
                }));
            }
            grown.sort_by_key(|combination| (combination.cycles, combination.bytes));
            if grown.len() > EXHAUSTIVE {
                let mut least = u32::MAX;
                grown.retain(|combination| {
                    combination.bytes < least && {
                        least = combination.bytes;
                        true
                    }
                });
            }
            combinations = grown;
        }
        Ok(combinations)
    }

    fn reach(&self, variants: &[&Variant<R::Style>]) -> Result<Objects> {
        let mut all = self.common.clone();
        variants.iter().for_each(|variant| all.extend(&variant.objects));
        all.reach(self.roots.iter().copied())
    }

    fn fit(&self, variants: &[&Variant<R::Style>]) -> Result<Result<Chosen<R::Style>, Misfit>> {
        let objects = self.reach(variants)?;
        let bytes = budgeted_bytes(&objects, variants);
        if self.budget.as_ref().is_some_and(|(budget, _)| bytes > *budget) {
            return Ok(Err(Misfit::OverBudget(bytes)));
        }
        let layout = self.memory.place(&objects, self.program)?.map_err(Misfit::NoRoom);
        Ok(layout.map(|layout| Chosen {
            variants: variants.iter().map(|&variant| variant.clone()).collect(),
            objects,
            layout,
        }))
    }

    /// The error for a choice that does not fit: the sizes, and what each other setting would save.
    fn explain(&self, variants: &[&Variant<R::Style>], misfit: &Misfit) -> Result<Error> {
        let objects = self.reach(variants)?;
        let mut error = match (misfit, &self.budget) {
            (Misfit::OverBudget(bytes), Some((budget, place))) => Diagnostic::error(format!(
                "the sprites and routines take {bytes} bytes, and the budget is {budget}"
            ))
            .at(place.clone()),
            (Misfit::OverBudget(_), None) => unreachable!("there is a budget to be over"),
            (Misfit::NoRoom(shortfall), _) => no_room(shortfall),
        };
        let bank = if let Misfit::NoRoom(shortfall) = misfit { Some(shortfall.bank) } else { None };
        error = error.note(sizes(&objects, self.program, |its| bank.is_none_or(|bank| bank == its)));
        let mut largest: Vec<_> = (0..variants.len()).collect();
        largest.sort_by_key(|&index| std::cmp::Reverse(own_bytes(&objects, &variants[index].sprite)));
        let mut advice = String::new();
        for &index in largest.iter().take(ADVISED) {
            let sprite = &variants[index].sprite;
            let blitters = R::BLITTERS.iter().filter(|&&blitter| blitter != sprite.blitter);
            let steps = R::STEPS.iter().filter(|&&step| step > sprite.step);
            let others = (blitters
                .map(|&blitter| (format!("blitter = \"{blitter}\""), Sprite { blitter, ..sprite.clone() })))
            .chain(steps.map(|&step| (format!("step = {step}"), Sprite { step, ..sprite.clone() })));
            for (setting, other) in others.filter(|(_, other)| self.runtime.check(other).is_ok()) {
                let Ok(other) = self.generate(&other) else { continue };
                let mut trial = variants.to_vec();
                trial[index] = &other;
                let saved = objects.size(|_| true).saturating_sub(self.reach(&trial)?.size(|_| true));
                if saved > 0 {
                    _ = write!(advice, "\n  {}: {setting} saves {saved} bytes", sprite.entry.name);
                }
            }
        }
        let room = match misfit {
            Misfit::OverBudget(_) => "raise `budget`, or leave something out",
            Misfit::NoRoom(Shortfall { bank: None, .. })
                if !self.memory.is_given() && self.memory.target == Target::Zx48 =>
            {
                "take nearly all the RAM with `free = \"$5E00-$FFFF\"` under [memory], or leave something out"
            }
            Misfit::NoRoom(_) => {
                "give the build more room under [memory], move the program, or leave something out"
            }
        };
        Ok(error
            .help(if advice.is_empty() {
                room.to_owned()
            } else {
                format!("{room}; or change a sprite:{advice}")
            })
            .into())
    }
}

pub(crate) fn own_bytes<Style>(objects: &Objects, sprite: &Sprite<Style>) -> u32 {
    objects.size(|piece| piece.owner.as_ref().is_some_and(|owner| owner.name == sprite.entry.name))
}

/// What `budget` limits: the sprites and the shared routines, but no data entry or shared buffer.
fn budgeted_bytes<Style>(objects: &Objects, variants: &[&Variant<Style>]) -> u32 {
    let shared = objects.size(|piece| piece.owner.is_none() && !matches!(piece.body, Body::Space(_)));
    shared + variants.iter().map(|variant| own_bytes(objects, &variant.sprite)).sum::<u32>()
}

fn no_room(Shortfall { bank, needed, gaps }: &Shortfall) -> Diagnostic {
    let free: u32 = gaps.iter().map(|gap| gap.len() as u32).sum();
    let memory = bank.map_or("memory".into(), |bank| format!("bank {bank}"));
    let why = match needed.checked_sub(free) {
        Some(over @ 1..) => format!("{over} too many"),
        _ => "but not in ranges that are long enough, or aligned".into(),
    };
    let error = Diagnostic::error(format!(
        "the build does not fit in {memory}: it adds {needed} bytes and {free} are free, {why}"
    ));
    if gaps.is_empty() {
        error
    } else {
        error.note(format!("free: {}", gaps.iter().map(show).collect::<Vec<_>>().join(", ")))
    }
}

/// What lies in the banks that count, the largest first.
fn sizes(objects: &Objects, program: &[Region], counts: impl Fn(Option<u8>) -> bool) -> String {
    let own = program.iter().filter(|region| counts(region.bank)).map(|region| region.size).sum::<u32>();
    let mut rows = vec![("the program".to_owned(), own)];
    for object in objects
        .objects
        .iter()
        .filter(|object| counts(object.piece.owner.as_ref().and_then(|owner| owner.bank)))
    {
        let piece = &object.piece;
        let is_named = piece.owner.is_some() || matches!(piece.body, Body::Space(_));
        let name = if is_named { piece.title() } else { "shared routines" };
        match rows.iter_mut().find(|(old, _)| old == name) {
            Some((_, size)) => *size += object.size,
            None => rows.push((name.to_owned(), object.size)),
        }
    }
    rows.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    rows.iter().fold("in bytes:".to_owned(), |text, (name, size)| format!("{text}\n{size:>7}  {name}"))
}
