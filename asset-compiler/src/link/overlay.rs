//! Placing parts, which share memory. Each is laid out from 0, and the area of those that share is
//! then placed like any other space.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use tapesmith_machine::{Address, Bank, RangeSet};
use tapesmith_program::{Region, RegionKind};
use tapesmith_source::Result;

use super::place::first_address;
use super::{Body, Layout, Memory, Object, Objects, Piece, Placed, Shortfall};

/// Packed bytes that unpack in place must end a little past the unpacked ones.
const UNPACKING_ROOM: u32 = 8;

/// The parts, as the linker sees them.
#[derive(Clone, Debug, Default)]
pub struct Overlays {
    pub parts: Vec<Overlay>,
    /// Labels whose pieces stay in memory, though their entries are in parts.
    pub resident: Vec<String>,
}

/// One part.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// What its entries call it.
    pub name: String,
    /// The label of its area.
    pub area: String,
    /// The bytes of its own source, which start the area.
    pub code: u32,
}

impl Overlays {
    /// The index of the part that `object` lies in. Variables that must always be in view stay
    /// out of the parts, since the shared routines may write to them at any time.
    fn part_of(&self, object: &Object) -> Option<usize> {
        let piece = &object.piece;
        let name = piece.owner.as_ref()?.part.as_ref()?;
        let mut labels = object.labels.iter().map(|(label, _)| label);
        let is_variable = piece.kind == RegionKind::Buffer && matches!(piece.body, Body::Bytes(_));
        if piece.in_view && is_variable || labels.any(|label| self.resident.contains(label)) {
            return None;
        }
        self.parts.iter().position(|part| part.name == *name)
    }
}

impl Memory {
    /// As [`Memory::place`], for a program with parts.
    pub(super) fn place_overlaid(
        &self,
        overlays: &Overlays,
        objects: &Objects,
        program: &[Region],
    ) -> Result<Result<Layout, Shortfall>> {
        let mut resident = objects.clone();
        let mut members = vec![Vec::new(); overlays.parts.len()];
        resident.objects.retain(|object| {
            let part = overlays.part_of(object);
            part.map(|part| members[part].push(Arc::clone(object)))
                .is_none()
        });
        let laid_out: Vec<_> = (overlays.parts.iter().zip(members))
            .map(|(part, members)| lay_out(members, part.code))
            .collect();

        let mut areas = BTreeMap::new();
        for (part, pieces) in overlays.parts.iter().zip(&laid_out) {
            let area = areas.entry(&part.area).or_insert_with(|| self.area(part));
            area.size = area.size.max(part.code + UNPACKING_ROOM);
            for (object, offset) in pieces {
                area.size = area.size.max(offset + object.size + UNPACKING_ROOM);
                area.piece.align = area.piece.align.max(object.piece.align);
                area.piece.uncontended |= object.piece.uncontended;
            }
            area.piece.body = Body::Space(area.size);
        }
        resident.objects.extend(areas.into_values().map(Arc::new));
        let layout = match self.place_all(&resident, program)? {
            Ok(layout) => layout,
            shortfall => return Ok(shortfall),
        };

        let in_area = |(part, pieces): (&Overlay, Vec<(Arc<Object>, u32)>)| {
            let start = layout.labels[&part.area].cpu;
            let placed = |(object, offset)| Placed {
                object,
                at: Address::plain(start + offset as u16),
                is_fixed: false,
            };
            pieces.into_iter().map(placed).collect::<Vec<_>>()
        };
        let parts: Vec<_> = overlays.parts.iter().zip(laid_out).map(in_area).collect();
        let all = layout.pieces.iter().chain(parts.iter().flatten());
        Ok(Ok(Layout {
            labels: Layout::new(all.cloned().collect(), objects).labels,
            pieces: layout.pieces,
            parts,
        }))
    }

    /// The area of `part`, with no size yet.
    fn area(&self, part: &Overlay) -> Object {
        let mut piece = Piece::space(&part.area, 0).aligned(256);
        // A part is fetched into whatever bank the program has in.
        piece.in_view = !self.is_borrowed();
        Object {
            piece,
            size: 0,
            is_public: false,
            labels: vec![(part.area.clone(), 0)],
            imports: Vec::new(),
            constants: Vec::new(),
            clash: None,
        }
    }

    /// The first address of the free run that ends `bank`, which is out of view at the start.
    pub fn top_of_bank(&self, bank: Bank, used: &[Region]) -> Option<u32> {
        let banks = self.target.banks()?;
        let taken = used.iter().map(|it| self.span(it.at(), it.size));
        let last = self.gaps(Some(bank), taken).ranges().last()?.clone();
        (last.end == banks.span_of(bank).end).then(|| banks.window.end - last.len() as u32)
    }
}

/// Each piece's distance from the start of its area, in order. Space comes last, as it need not be
/// stored.
fn lay_out(mut objects: Vec<Arc<Object>>, start: u32) -> Vec<(Arc<Object>, u32)> {
    objects.sort_by_cached_key(|object| {
        let piece = &object.piece;
        (
            matches!(piece.body, Body::Space(_)),
            Reverse((piece.align, piece.within_page)),
            piece.title().to_owned(),
            Reverse(object.size),
        )
    });
    let mut gaps = RangeSet::from(start..u32::MAX / 2);
    let mut placed = Vec::new();
    for object in objects {
        let fit = gaps.ranges().iter().find_map(|gap| {
            let at = first_address(&object, gap.start);
            (at + object.size <= gap.end).then_some(at)
        });
        let at = fit.expect("the last gap has no end");
        gaps = gaps.without(std::iter::once(at..at + object.size));
        placed.push((object, at));
    }
    placed.sort_by_key(|&(_, at)| at);
    placed
}
