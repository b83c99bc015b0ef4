//! The compiled scroller across.
//!
//! `survey` cuts the map into cells, and `plan` chooses the code for them: `cells` draws one,
//! and `runs` a stretch that repeats. Each band has a table of what to draw in each of its columns.

use tapesmith_source::Result;

use super::cells::{self, Walk};
use super::plan::{Entry, Plan, Planner, Target, bytes_of, runs_for};
use super::runs::{PERIODS, Runs};
use super::survey::Survey;
use super::{Engine, band_lines, divide, line_address};
use crate::codegen::code::ops;
use crate::codegen::scroll::numbering::Sets;
use crate::codegen::scroll::output::{Output, PAGE};
use crate::codegen::scroll::{Job, Scenery, check_size, too_rich};
use crate::codegen::spectrum::code::Code;
use crate::link::Piece;

/// The bytes of a jump.
const JUMP: usize = 3;

/// Fewer bytes than a kind of cell takes for each shift.
const LEAST_CELL: usize = 12;

/// `share` is the percentage of the time that can be saved which is worth the bytes.
pub fn generate<'a>(job: &Job<'a>, share: u32, out: &mut Output) -> Result<Engine<'a>> {
    let scenery = job.scenery;
    let survey = Survey::of(scenery);
    let tables = 2 * survey.bands.len() * scenery.columns;
    check_size(
        job.entry,
        survey.kinds.len() * 8 / scenery.step * LEAST_CELL + tables,
    )?;
    let walk = cells::add_walk(out);
    let runs = PERIODS.map(|period| Runs::add(scenery, period, job.is_listed, out));
    let planner = Planner {
        scenery,
        name: &job.entry.name,
        survey: &survey,
        runs: &runs,
        walk,
    };
    let plan = planner.plan(share);
    let targets = |entries: &Vec<Entry>| entries.iter().map(|it| it.targets.clone()).collect();
    let rows: Vec<_> = plan.bands.iter().map(targets).collect();
    let sets = Sets::new(&rows, Target::Skip, PAGE / JUMP).map_err(|band| {
        let (most, line) = (PAGE / JUMP - 1, band_lines(scenery, band).start);
        let problem =
            format!("has over {most} different pairs of columns of 8 pixels from line {line} down");
        too_rich(job.entry, &problem)
    })?;
    add_routines(&planner, &plan, out);
    add_jumps(&planner, &sets, out);
    add_tables(&survey, &plan, &sets, out);
    let move_time = add_move(scenery, sets.sets.len(), out);
    let starting = add_bands(scenery, &sets, out);

    let uses_stack = plan.routines.keys().any(|it| matches!(it, Target::Run(_)));
    let band_time = move |band: usize, camera: usize| {
        starting + walk_time(scenery, &plan, (band, camera), &walk, &runs)
    };
    Ok(Engine {
        uses_stack,
        covers_all: false,
        joins_bands: false,
        move_time: Box::new(move |_| move_time),
        band_time: Box::new(band_time),
    })
}

/// The cycles of a band from `__scroll_seek` on.
fn walk_time(
    scenery: &Scenery,
    plan: &Plan,
    (band, camera): (usize, usize),
    walk: &Walk,
    runs: &[Runs],
) -> u32 {
    let entries = &plan.bands[band][camera / 8..];
    let lines = band_lines(scenery, band).len();
    let own = |target: &Target| plan.routines[target][camera % 8 / scenery.step].cycles;
    let mut cycles = walk.seek;
    let mut left = scenery.width;
    loop {
        let Entry { targets, length } = &entries[left - 1];
        let (columns, time, onward) = match &targets[0] {
            Target::Skip if *length >= left => return cycles + walk.skip_to_end,
            Target::Skip => (*length, walk.skip, walk.seek),
            cell @ Target::Cell(_) => (1, own(cell), walk.next),
            run @ Target::Run(period) => {
                match runs_for(runs, period).time(*length, left - 1, lines) {
                    Ok((columns, time)) => (columns, time + own(run), walk.seek),
                    Err(time) => (1, time + own(&targets[1]), walk.next),
                }
            }
        };
        left -= columns;
        cycles += time;
        if left == 0 {
            return cycles + walk.end;
        }
        cycles += onward;
    }
}

fn add_routines(planner: &Planner, plan: &Plan, out: &mut Output) {
    for (target, codes) in &plan.routines {
        for code in codes {
            out.own(code.piece().within_page());
        }
        let kind = match target {
            Target::Skip => None,
            Target::Cell(kind) => Some(*kind),
            Target::Run(period) => period[0],
        };
        if let Some(kind) = kind {
            let (columns, lines) = planner.survey.kinds[kind].place.clone();
            out.charge(bytes_of(codes), columns, lines);
        }
    }
}

/// Adds each set's page of jumps for each shift, and a table of those pages.
fn add_jumps(planner: &Planner, sets: &Sets<Target>, out: &mut Output) {
    let step = planner.scenery.step;
    for (number, set) in sets.sets.iter().enumerate() {
        let stem = out.label(&format!("jumps_{number}"));
        for shift in planner.shifts() {
            let mut code = Code::at(&format!("{stem}_shift_{shift}"));
            for target in &set.items {
                ops!(code, "jp {}", planner.label(target, shift));
            }
            out.own(code.piece().aligned(PAGE as u32));
        }
        let page = |shift| format!("{stem}_shift_{}>>8", shift - shift % step);
        out.own(out.bytes(&stem, &Vec::from_iter((0..8).map(page))));
    }
}

fn add_tables(survey: &Survey, plan: &Plan, sets: &Sets<Target>, out: &mut Output) {
    for (band, (_, numbers)) in sets.rows.iter().enumerate() {
        let table = out.label(&format!("cells_{band}"));
        let mut bytes = Vec::new();
        for (column, number) in numbers.iter().enumerate() {
            let pickups = &survey.bands[band][column].pickups;
            out.patch(pickups, &table, bytes.len() + 1, JUMP as i32);
            bytes.extend([plan.bands[band][column].length as u8, (JUMP * number) as u8]);
        }
        // A patch changes a word, so the last entry has a byte after it.
        bytes.push(0);
        out.own(Piece::bytes(table, bytes).aligned(2));
    }
}

/// Adds `NAME__moved` and gives its cycles. This scroller keeps nothing, so the other jobs are none.
fn add_move(scenery: &Scenery, sets: usize, out: &mut Output) -> u32 {
    let name = &out.entry.name;
    let offset = out.variable("_offset", &[0, 0]);
    let pages = out.variable("_pages", &vec![0; sets]);
    let mut code = Code::at(&out.label("moved"));
    ops!(
        code,
        "ld hl,({name}__shown) : ld a,l : and 7 : ld e,a : ld d,0"
    );
    divide(&mut code, scenery.byte_width());
    ops!(code, "add hl,hl : ld ({offset}),hl");
    for set in 0..sets {
        ops!(
            code,
            "ld hl,{name}__jumps_{set} : add hl,de : ld a,(hl) : ld ({pages}+{set}),a"
        );
    }
    code.label(&out.label("rebuild"));
    code.label(&out.label("changed"));
    code.ops("ret");
    out.own(code.piece());
    code.cycles
}

/// Adds the bands' routines, and gives the cycles of each up to `__scroll_seek`.
fn add_bands(scenery: &Scenery, sets: &Sets<Target>, out: &mut Output) -> u32 {
    let name = &out.entry.name;
    let mut cycles = 0;
    for (band, (set, _)) in sets.rows.iter().enumerate() {
        let address = line_address(scenery, band_lines(scenery, band).start);
        let mut code = Code::at(&out.label(&format!("band_{band}")));
        ops!(code, "exx : ld de,${address:04X} : exx");
        ops!(
            code,
            "ld hl,({name}__offset) : ld de,{name}__cells_{band}+1 : add hl,de"
        );
        code.ops("ld c,l : ld a,h : ld (__scroll_high+1),a");
        ops!(code, "ld a,({name}__pages+{set}) : ld h,a");
        ops!(code, "ld a,{} : jp __scroll_seek", scenery.width - 1);
        out.own(code.piece());
        cycles = code.cycles;
    }
    cycles
}
