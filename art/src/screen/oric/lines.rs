//! Encodes a picture line by line, and says why a line cannot be.

use crate::{Image, Rgba};
use tapesmith_source::Result;

use super::search::{LineSearch, Rule, encode_line, first_impossible_pixel};
use super::ula;
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, Shades, WHITE, distinct, joined};
use crate::screen::preview::Preview;

/// What is asked of the screen.
pub(crate) struct Wish {
    pub image: Image,
    /// One for each byte.
    pub rules: Vec<Rule>,
    /// The pixels that may show any colour, in order.
    pub any_colour: Vec<usize>,
}

pub(crate) fn encode(job: &Job, cutting: &Cutting, wish: Wish) -> Result<(Vec<u8>, Preview)> {
    let Wish {
        mut image,
        rules,
        any_colour,
    } = wish;
    let fit = job.fit;
    let columns = image.width / 6;
    let mut pixels: Vec<Option<Rgba>> = image.pixels.iter().copied().map(Some).collect();
    for &at in &any_colour {
        pixels[at] = None;
    }

    let mut bytes = Vec::with_capacity(rules.len());
    let mut faults = Faults::new("lines");
    let mut owed = vec![[0; 3]; columns];
    for (y, (pixels, rules)) in pixels
        .chunks(image.width)
        .zip(rules.chunks(columns))
        .enumerate()
    {
        let is_dithered = fit == Fit::Dither && rules.iter().any(|&rule| rule != Rule::Blank);
        let line = if is_dithered {
            dither_line(pixels, rules, y, &mut owed)
        } else {
            encode_line(pixels, rules, fit, y)
        };
        if let (Some(column), Fit::Exact) = (line.stuck_at, fit) {
            faults.add(|| explain(cutting, pixels, rules, column, y));
            faults.mark(6 * column, y, 6, 1);
            // Further along, the places where even the nearest encoding goes wrong.
            let shown = ula::show(&line.bytes, columns).pixels;
            for x in (6 * column + 6..image.width)
                .filter(|&x| pixels[x].is_some_and(|pixel| pixel != shown[x]))
            {
                faults.mark(x / 6 * 6, y, 6, 1);
            }
        }
        bytes.extend(line.bytes);
    }
    if !faults.is_empty() {
        let help = format!(
            "repaint the marked bytes, or take the nearest picture with {}",
            job.spell("nearest", "true")
        );
        return Err(faults.into_error(job, &image, help));
    }
    let shown = ula::show(&bytes, columns);
    for &at in &any_colour {
        image.pixels[at] = shown.pixels[at];
    }
    Ok((bytes, Preview::new(shown, Some(&image))))
}

/// Each line has its own two colours, so it can make up for what the line above lacked. `owed`
/// holds that for each byte, by channel.
fn dither_line(
    pixels: &[Option<Rgba>],
    rules: &[Rule],
    y: usize,
    owed: &mut [[i32; 3]],
) -> LineSearch {
    let mut aim = pixels.to_vec();
    for (x, pixel) in aim.iter_mut().enumerate() {
        for (level, owed) in pixel.iter_mut().flatten().zip(owed[x / 6]) {
            *level = (i32::from(*level) + owed).clamp(0, 255) as u8;
        }
    }
    let line = encode_line(&aim, rules, Fit::Dither, y);
    let shown = ula::show(&line.bytes, owed.len()).pixels;
    for (column, owed) in owed.iter_mut().enumerate() {
        let lack =
            |x: usize, c: usize| aim[x].map_or(0, |aim| i32::from(aim[c]) - i32::from(shown[x][c]));
        // Three quarters of the mean, so that one bad byte fades and does not run down the screen.
        *owed = [0, 1, 2].map(|c| {
            (6 * column..6 * column + 6)
                .map(|x| lack(x, c))
                .sum::<i32>()
                / 8
        });
    }
    line
}

/// Why line `y` cannot be shown as far as the end of byte `column`.
fn explain(
    cutting: &Cutting,
    pixels: &[Option<Rgba>],
    rules: &[Rule],
    column: usize,
    y: usize,
) -> String {
    let x = first_impossible_pixel(pixels, rules, column);
    let colours = distinct(
        &pixels[6 * column..][..6]
            .iter()
            .flatten()
            .copied()
            .collect::<Vec<_>>(),
    );
    let names = joined(
        &colours
            .iter()
            .map(|&colour| Shades::ORIC.name(colour))
            .collect::<Vec<_>>(),
    );
    let besides = |paper: Rgba| colours.iter().filter(|&&colour| colour != paper).count();
    let unruled = encode_line(
        &pixels[..6 * column + 6],
        &vec![Rule::Free; column + 1],
        Fit::Exact,
        y,
    );
    let why = match rules[column] {
        Rule::Blank => {
            format!("a sentinel needs a byte of bare paper, and this one is {names} (rule 3)")
        }
        Rule::Front if besides(WHITE) > 1 => {
            format!("a foreground byte shows white and one other colour, not {names} (rule 2)")
        }
        Rule::Front => format!(
            "foreground in {names} needs a change of ink, and so a byte of black, or of white foreground, before it (rule 2)"
        ),
        _ if colours.len() > 2 => format!("a byte shows two colours, and this one has {names}"),
        Rule::Behind if besides(BLACK) > 1 => {
            let or = if besides(WHITE) == 1 {
                ", unless it is marked as foreground (rule 2)"
            } else {
                ""
            };
            format!(
                "where sprites go the paper is black, so a byte cannot show both {names} (rule 4){or}"
            )
        }
        Rule::Behind if unruled.stuck_at.is_none() => format!(
            "showing {names} here takes a black byte before it to change the ink, since where sprites go the paper stays black (rule 4) and only foreground is inverse (rule 2)"
        ),
        _ => format!(
            "showing {names} here takes a change of ink or paper, and no byte of one colour before it is free for that"
        ),
    };
    format!(
        "line {}, {}: {why}",
        cutting.origin(x, y).y,
        cutting.describe(x, y)
    )
}
