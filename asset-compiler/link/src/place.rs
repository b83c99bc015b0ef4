//! Giving each piece an address.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use tapesmith_program::Region;
use tapesmith_source::{Diagnostic, Place, Result};

use crate::memory::{Span, overlap, ram, show};
use crate::{Body, Memory, Object, Objects, Piece};

/// A piece at its address.
#[derive(Clone, Debug)]
pub struct Placed {
    /// The piece.
    pub object: Arc<Object>,
    /// Where the CPU sees it.
    pub address: u16,
    /// Its bank, if one was chosen.
    pub bank: Option<u8>,
    /// Whether the manifest or the runtime chose the address, as against the linker.
    pub is_fixed: bool,
}

/// Every piece at its address.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// By bank, then by address.
    pub pieces: Vec<Placed>,
    /// The address and bank of each label and alias.
    pub labels: HashMap<String, (u16, Option<u8>)>,
}

/// The pieces for one bank, or for none, did not fit.
#[derive(Clone, Debug)]
pub struct Shortfall {
    /// The bank.
    pub bank: Option<u8>,
    /// The bytes that they need.
    pub needed: u32,
    /// The ranges that they could have used.
    pub gaps: Vec<std::ops::Range<u32>>,
}

/// Pieces of a lower rank are placed first.
type Rank<'a> = &'a dyn Fn(&Object) -> u32;

/// Memory that is spoken for, with the words and the place for an error about it.
struct Claim {
    span: Span,
    name: String,
    place: Option<Place>,
}

impl Memory {
    /// Places `objects` around the program's own regions. A fault in a fixed address is an error;
    /// a lack of room is a [`Shortfall`], which another choice of blitters may mend.
    pub fn place(&self, objects: &Objects, program: &[Region]) -> Result<Result<Layout, Shortfall>> {
        let (fixed, loose): (Vec<_>, Vec<_>) = objects.objects.iter().partition(|object| {
            object.piece.fixed.is_some()
                || object.piece.owner.as_ref().is_some_and(|owner| owner.at.is_some())
        });
        let mut pieces = self.place_fixed(fixed)?;
        self.check_overlaps(&pieces, program)?;
        let own: Vec<_> =
            program.iter().map(|region| self.span(region.address, region.bank, region.size)).collect();
        // Page zero and the screen are below any program, and would put every gap "after" it.
        let start =
            own.iter().map(|span| span.start).find(|&start| start >= ram(self.target).start).unwrap_or(0);
        let bank_of = |object: &Object| object.piece.owner.as_ref().and_then(|owner| owner.bank);
        // Banks first: two of them are part of the unbanked memory, which has more choice.
        for bank in loose.iter().map(|object| bank_of(object)).collect::<BTreeSet<_>>().into_iter().rev() {
            let group: Vec<_> = loose.iter().copied().filter(|object| bank_of(object) == bank).collect();
            let taken: Vec<_> =
                own.iter().cloned().chain(pieces.iter().map(|piece| self.span_of(piece))).collect();
            let gaps = self.gaps(bank, &taken);
            let Some(addresses) = self.pack(&group, &gaps, start) else {
                return Ok(Err(Shortfall {
                    bank,
                    needed: group.iter().map(|object| object.size).sum(),
                    gaps,
                }));
            };
            pieces.extend(addresses.into_iter().map(|(object, linear)| {
                let address = if bank.is_some() { linear as u16 | 0xC000 } else { linear as u16 };
                Placed { object: Arc::clone(object), address, bank, is_fixed: false }
            }));
        }
        Ok(Ok(Layout::new(pieces, objects)))
    }

    /// An entry's pieces follow each other from its `at`, its own table first.
    fn place_fixed(&self, mut objects: Vec<&Arc<Object>>) -> Result<Vec<Placed>> {
        objects.sort_by_key(|object| {
            let piece = &object.piece;
            !piece
                .owner
                .as_ref()
                .is_some_and(|owner| piece.name == owner.name || piece.name == owner.symbol("data"))
        });
        let mut next = HashMap::new();
        let mut placed = Vec::new();
        for object in objects {
            let (start, bank) = match (object.piece.fixed, &object.piece.owner) {
                (Some((address, bank)), _) => (address.into(), bank),
                (None, Some(owner)) => {
                    let next = next.entry(&owner.name).or_insert(u32::from(owner.at.unwrap_or(0)));
                    let start = first_address(object, *next);
                    *next = start + object.size;
                    (start, owner.bank)
                }
                (None, None) => unreachable!("a fixed piece has an address or an owner"),
            };
            let (claim, ram) = (claim(object, start..start + object.size), ram(self.target));
            if claim.span.start < ram.start || claim.span.end > ram.end {
                let message = format!(
                    "{} would lie outside RAM, with {} bytes at ${start:04X}",
                    claim.name, object.size
                );
                return Err(Diagnostic::error(message)
                    .at(claim.place)
                    .help(format!("keep it within {}", show(&ram)))
                    .into());
            }
            placed.push(Placed { object: Arc::clone(object), address: start as u16, bank, is_fixed: true });
        }
        Ok(placed)
    }

    /// Refuses pieces that lie on each other or on the program, naming both parties.
    pub fn check_overlaps(&self, pieces: &[Placed], program: &[Region]) -> Result<()> {
        let own = |region: &Region| Claim {
            span: self.span(region.address, region.bank, region.size),
            name: format!("the {}", region.name),
            place: None,
        };
        let mut claims: Vec<_> = program.iter().map(own).collect();
        for piece in pieces {
            let new = claim(&piece.object, self.span_of(piece));
            if let Some(old) = claims.iter().find(|old| !overlap(&old.span, &new.span).is_empty()) {
                let bank = piece.bank.map_or(String::new(), |bank| format!(" of bank {bank}"));
                let message = format!(
                    "{} at {}{bank} overlaps {} at {}",
                    new.name,
                    show(&new.span),
                    old.name,
                    show(&old.span)
                );
                let help = if piece.is_fixed {
                    "move one of them"
                } else {
                    "leave the program's memory out of `free`"
                };
                return Err(Diagnostic::error(message)
                    .at(new.place)
                    .also(old.place.clone(), "the other one")
                    .help(help)
                    .into());
            }
            claims.push(new);
        }
        Ok(())
    }

    pub(crate) fn span_of(&self, piece: &Placed) -> Span {
        self.span(piece.address, piece.bank, piece.object.size)
    }

    /// Linear addresses for `objects`, from the first of a few orders that fits.
    fn pack<'a>(
        &self,
        objects: &[&'a Arc<Object>],
        gaps: &[Span],
        program: u32,
    ) -> Option<Vec<(&'a Arc<Object>, u32)>> {
        let [fast, slow] = self.by_speed(gaps).map(|mut gaps| {
            gaps.sort_by_key(|gap| gap.start < program);
            gaps
        });
        let is_space = |object: &Object| matches!(object.piece.body, Body::Space(_));
        let heat = |object: &Object| 2 * u32::from(object.piece.cold) + u32::from(is_space(object));
        // All that the tape loads in one run; or else the hottest first; or else the cold pieces first, in
        // slow memory, since a large one that comes last finds only scraps; or else the most awkward first.
        let attempts: [(&[Span], bool, Rank<'_>); 4] = [
            (&[], false, &|object| is_space(object).into()),
            (&slow, false, &heat),
            (&slow, true, &|object| {
                if object.piece.cold { 0x10000 - object.size.min(0x10000) } else { u32::MAX }
            }),
            (&slow, false, &|object| u32::MAX - object.size.max(object.piece.align)),
        ];
        attempts.iter().find_map(|&(slow, cold_in_slow, rank)| {
            let mut objects = objects.to_vec();
            objects.sort_by_key(|object| {
                let Piece { align, within_page, owner, .. } = &object.piece;
                // What can go anywhere stays with its entry, for a map that reads well.
                let entry = owner.as_ref().filter(|_| *align == 1 && !within_page).map(|owner| &owner.name);
                (rank(object), Reverse((*align, *within_page)), entry, Reverse(object.size))
            });
            let mut gaps = [fast.clone(), slow.to_vec()];
            let place = |object: &'a Arc<Object>| {
                let first = usize::from(cold_in_slow && object.piece.cold);
                let address =
                    [first, 1 - first].iter().find_map(|&kind| take_first_fit(object, &mut gaps[kind]));
                Some((object, address?))
            };
            objects.into_iter().map(place).collect()
        })
    }
}

fn take_first_fit(object: &Object, gaps: &mut Vec<Span>) -> Option<u32> {
    let index = gaps.iter().position(|gap| first_address(object, gap.start) + object.size <= gap.end)?;
    let (gap, start) = (gaps[index].clone(), first_address(object, gaps[index].start));
    gaps.splice(
        index..=index,
        [gap.start..start, start + object.size..gap.end].into_iter().filter(|side| !side.is_empty()),
    );
    Some(start)
}

/// The lowest address from `from` on that suits the piece.
fn first_address(object: &Object, from: u32) -> u32 {
    let start = from.next_multiple_of(object.piece.align.max(1));
    if object.piece.within_page && start % 256 + object.size > 256 {
        start.next_multiple_of(256)
    } else {
        start
    }
}

fn claim(object: &Object, span: Span) -> Claim {
    let place = object.piece.owner.as_ref().and_then(|owner| owner.place.clone());
    Claim { span, name: format!("`{}`", object.piece.title()), place }
}

impl Layout {
    fn new(mut pieces: Vec<Placed>, objects: &Objects) -> Layout {
        pieces.sort_by_key(|piece| (piece.bank, piece.address));
        let mut labels = HashMap::new();
        for piece in &pieces {
            for (label, offset) in &piece.object.labels {
                labels.entry(label.clone()).or_insert((piece.address.wrapping_add(*offset), piece.bank));
            }
        }
        for alias in objects.aliases.keys() {
            let chain = std::iter::successors(Some(alias), |&name| objects.aliases.get(name));
            if let Some(&home) =
                chain.take(objects.aliases.len() + 1).last().and_then(|label| labels.get(label))
            {
                labels.insert(alias.clone(), home);
            }
        }
        Layout { pieces, labels }
    }
}
