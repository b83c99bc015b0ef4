//! The Oric's tiles. Black and white need no attributes, so such tiles can stand anywhere. So can
//! tiles that all have room to set their own inks. Otherwise a tile's colours depend on what is to
//! its left, and they are found for a whole line of a room at once.

use tapesmith_source::Result;

use super::describe;
use crate::colour::oric_number;
use crate::map::flatten::{Flat, Numbering, too_many_tiles};
use crate::map::plan::Plan;
use crate::map::{MAX_TILES, Tile};
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::oric::lines::{self, Wish};
use crate::screen::oric::search::{MAX_WIDTH, Rule};
use crate::screen::oric::ula::{BLANK, INVERSE};
use crate::screen::palette::{BLACK, Shades, WHITE};
use crate::settings::Size;
use crate::{Cell, Image, Picture};

/// The most pixels in the different rows of a coloured map's rooms.
const MAX_COLOURED_PIXELS: usize = 2048 * 2048;

/// A cell in the Oric's own shades, and the rule for each of its bytes.
struct Wanted {
    image: Image,
    rules: Vec<Rule>,
}

pub fn encode(
    plan: &Plan,
    flat: &Flat,
    job: &Job,
    cutting: &Cutting,
) -> Result<(Vec<Tile>, Vec<u16>)> {
    let sheet = cutting.wanted(job, cutting.image(), BLACK, Shades::ORIC)?;
    let Size(width, height) = plan.tile_size;
    let cut = |index: usize| {
        let (left, top) = cutting.corner(index);
        Wanted {
            image: Image::from_fn(width, height, |x, y| sheet.get(left + x, top + y)),
            rules: vec![Rule::Free; width / 6 * height],
        }
    };
    let mut wanted: Vec<_> = (0..flat.pictures.len()).map(cut).collect();
    if plan.settings.is_split_line() {
        split(plan, flat, job, cutting, &mut wanted)?;
    }
    let mut pixels = wanted.iter().flat_map(|tile| &tile.image.pixels);
    if pixels.all(|&pixel| pixel == BLACK || pixel == WHITE) {
        return Ok((wanted.into_iter().map(plain).collect(), flat.cells.clone()));
    }
    match wanted.iter().map(self_contained).collect() {
        Some(tiles) => Ok((tiles, flat.cells.clone())),
        None => coloured(plan, flat, job, &wanted),
    }
}

/// Leaves the even lines to sprites, and makes foreground of whole bytes.
fn split(
    plan: &Plan,
    flat: &Flat,
    job: &Job,
    cutting: &Cutting,
    tiles: &mut [Wanted],
) -> Result<()> {
    let Size(width, _) = plan.tile_size;
    let mut painted = Faults::new("bytes");
    let mut ragged = Faults::new("bytes");
    for (index, (tile, art)) in tiles.iter_mut().zip(&flat.pictures).enumerate() {
        let (left, top) = cutting.corner(index);
        let bytes = tile.image.pixels.chunks_mut(6).zip(&mut tile.rules);
        for (at, (pixels, rule)) in bytes.enumerate() {
            let (x, y) = (6 * at % width, 6 * at / width);
            let place = |within: usize| cutting.describe(left + x + within, top + y);
            if y.is_multiple_of(2) {
                let ink = pixels.iter().position(|&pixel| pixel != BLACK);
                if let Some(ink) = ink.filter(|_| !plan.settings.thin) {
                    let why = "but where sprites go only odd lines hold graphics (rule 1)";
                    painted.add(|| format!("{} is not black, {why}", place(ink)));
                    painted.mark(left + x, top + y, 6, 1);
                }
                pixels.fill(BLACK);
                *rule = Rule::Blank;
                continue;
            }
            let is_front = |within: &usize| art.is_front(x + within, y, width, plan.scale);
            let front = (0..6).filter(is_front).count();
            if let Some(gap) = (0..6).find(|within| front > 0 && !is_front(within)) {
                let why = "but foreground must fill whole bytes of 6 pixels (rule 2)";
                ragged.add(|| format!("{} is not foreground, {why}", place(gap)));
                ragged.mark(left + x, top + y, 6, 1);
            }
            *rule = if front >= 3 {
                Rule::Front
            } else {
                Rule::Behind
            };
        }
    }
    let (faults, help) = if painted.is_empty() {
        let nearest = job.spell("nearest", "true");
        (
            ragged,
            format!("move its edges to multiples of 6, or round them with {nearest}"),
        )
    } else {
        (
            painted,
            format!("blank the even lines with {}", job.spell("thin", "true")),
        )
    };
    if job.fit != Fit::Exact || faults.is_empty() {
        return Ok(());
    }
    Err(faults.into_error(job, &cutting.image(), help))
}

fn plain(Wanted { image, rules }: Wanted) -> Tile {
    let byte = |(pixels, rule): (&[crate::Rgba], Rule)| {
        let white = pixels
            .iter()
            .fold(0, |bits, &pixel| bits << 1 | u8::from(pixel == WHITE));
        match rule {
            Rule::Front => INVERSE | BLANK | (white ^ 0x3F),
            _ => BLANK | white,
        }
    };
    oric_tile(image.pixels.chunks(6).zip(rules).map(byte).collect(), image)
}

/// A tile that sets each ink before it uses it, if its lines have bytes to spare for that.
fn self_contained(Wanted { image, rules }: &Wanted) -> Option<Tile> {
    let mut bytes = Vec::new();
    for (line, rules) in image
        .pixels
        .chunks(image.width)
        .zip(rules.chunks(image.width / 6))
    {
        let mut ink = None;
        let mut spare: Option<usize> = None;
        for (pixels, &rule) in line.chunks(6).zip(rules) {
            let (paper, inverse, flip) = if rule == Rule::Front {
                (WHITE, INVERSE, 7)
            } else {
                (BLACK, 0, 0)
            };
            let mut inked = pixels.iter().filter(|&&pixel| pixel != paper);
            match inked.next() {
                None => spare = Some(bytes.len()),
                Some(colour) if inked.any(|other| other != colour) => return None,
                Some(&colour) => {
                    let wanted = oric_number(colour)? ^ flip;
                    let spare = spare.take();
                    if ink.replace(wanted) != Some(wanted) {
                        bytes[spare?] = bytes[spare?] & INVERSE | wanted;
                    }
                }
            }
            let bits = pixels
                .iter()
                .fold(0, |bits, &pixel| bits << 1 | u8::from(pixel != paper));
            bytes.push(inverse | BLANK | bits);
        }
    }
    Some(oric_tile(bytes, image.clone()))
}

fn oric_tile(bytes: Vec<u8>, shown: Image) -> Tile {
    Tile {
        bytes,
        attributes: Vec::new(),
        foreground: Vec::new(),
        shown,
    }
}

fn coloured(
    plan: &Plan,
    flat: &Flat,
    job: &Job,
    tiles: &[Wanted],
) -> Result<(Vec<Tile>, Vec<u16>)> {
    let Size(width, height) = plan.tile_size;
    let (span, across) = (width / 6, plan.room_size.0);
    let mut known = Numbering::new();
    let numbers: Vec<_> = flat
        .cells
        .chunks(across)
        .map(|row| known.number(row))
        .collect();
    let rows = known.into_values();
    if across * width > MAX_WIDTH || rows.len() * across * width * height > MAX_COLOURED_PIXELS {
        let message = format!(
            "in colour, the Oric's limit is rooms {MAX_WIDTH} pixels wide, and 2048x2048 pixels in \
             all their different rows"
        );
        let help = format!(
            "split the map, or drop its colours with {}",
            job.spell("ink", "light")
        );
        return Err(plan.document.error(message).help(help).into());
    }

    let tile = |row: &[u16], column: usize| &tiles[usize::from(row[column])];
    let mut frames = Vec::new();
    let mut rules = Vec::new();
    for row in &rows {
        let pixel = |x: usize, y| tile(row, x / width).image.get(x % width, y);
        frames.push(Image::from_fn(across * width, height, pixel));
        for (y, column) in (0..height).flat_map(|y| (0..across).map(move |column| (y, column))) {
            rules.extend(&tile(row, column).rules[y * span..][..span]);
        }
    }
    let picture = Picture::new(frames);
    let describe = |at: Cell| {
        let row = numbers
            .iter()
            .position(|&number| number == at.image)
            .unwrap_or(0);
        describe(plan, row * across + at.x / width, at.x % width, at.y)
    };
    let cutting = Cutting::frames(&picture, 1, &describe);
    let wish = Wish {
        image: cutting.image(),
        rules,
        any_colour: Vec::new(),
    };
    let (bytes, preview) = lines::encode(job, &cutting, wish)?;

    let mut known = Numbering::new();
    let mut tiles = Vec::new();
    let mut encoded = Vec::new();
    for (row, column) in (0..rows.len()).flat_map(|row| (0..across).map(move |at| (row, at))) {
        let line = |y: usize| &bytes[((row * height + y) * across + column) * span..][..span];
        let bytes: Vec<u8> = (0..height).flat_map(line).copied().collect();
        let number = known.number(bytes.clone());
        if number == MAX_TILES {
            return Err(too_many_tiles(plan, MAX_TILES));
        }
        if number == tiles.len() {
            let pixel = |x, y| preview.picture().get(column * width + x, row * height + y);
            let shown = Image::from_fn(width, height, pixel);
            tiles.push(oric_tile(bytes, shown));
        }
        encoded.push(number as u16);
    }
    let cells = numbers
        .iter()
        .flat_map(|row| &encoded[row * across..][..across]);
    Ok((tiles, cells.copied().collect()))
}
