//! Scrollers: the code that moves a map through the window, and what each step of it costs.
//!
//! A map first becomes [`Scenery`], which is its picture in screen bytes. Every scroller cuts that
//! into pieces of its own size, so none depends on the size of the map's tiles. A scroller works
//! from the top of the window down, in bands of [`BAND`] lines, so that the sprite list can draw
//! between the bands.
//!
//! Each family's module has what its scrollers share, such as following the camera.

mod numbering;
mod oric;
mod output;
mod pickups;
mod scenery;
mod spectrum;

use tapesmith_machine::Family;
use tapesmith_source::{Diagnostic, Result};

use self::output::Output;
pub(crate) use self::scenery::{Pickup, Scenery};
pub(crate) use self::spectrum::Colours;
use super::Timing;
use super::cost::Cycles;
use crate::link::{Entry, Library};
use crate::manifest::ScrollerChoice;

/// The lines that a scroller draws in one go.
const BAND: usize = 16;

/// What `NAME__shown` holds while nothing is drawn. It is far from any camera.
const NOWHERE: u16 = 0x8000;

/// No scroller can be larger than the CPU's memory.
const LARGEST: usize = 0xC000;

/// The file in `runtime/FAMILY/generated` with the headers of a scroller's routines.
pub(crate) const HEADERS: &str = "scroll";

/// What one map's scroller costs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScrollReport {
    /// The map's symbol.
    pub name: String,
    /// Which scroller it has: never `Auto`.
    pub scroller: ScrollerChoice,
    /// The pixels of a step.
    pub step: usize,
    /// Its code, tables and buffers, with the map's flags and objects.
    pub bytes: u32,
    /// The uncontended cycles of `_scroll` with interrupts on, over every step from the map's start
    /// to its end and back.
    pub cycles: Timing,
    /// The camera after the slowest of those steps.
    pub worst_camera: usize,
    /// The tiles that take the most memory, the dearest first.
    pub costly_tiles: Vec<TileCost>,
    /// The fastest scroller, if the build took another for lack of room. Its `bytes` are not known.
    pub passed_over: Option<Box<ScrollReport>>,
}

/// The memory that a scroller takes on account of one tile.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TileCost {
    /// The column of the first cell that has the tile, from 0.
    pub column: usize,
    /// That cell's row.
    pub row: usize,
    /// The bytes.
    pub bytes: usize,
}

/// One way to scroll a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Code for the map's own tiles. Across the Spectrum's screen it spends only the bytes that
    /// bring this percentage of the time that can be saved.
    Compiled(u32),
    General,
    /// The same across the Spectrum's screen in less memory, with one copy of the window.
    Shifting,
}

impl Method {
    /// The methods that there are for some scenery.
    pub fn all(scenery: &Scenery) -> Vec<Method> {
        if scenery.family != Family::Spectrum || !scenery.is_across {
            return vec![Method::Compiled(100), Method::General];
        }
        let mut methods = [100, 97, 90, 70, 0].map(Method::Compiled).to_vec();
        methods.push(Method::General);
        methods.extend((scenery.step <= 2).then_some(Method::Shifting));
        methods
    }

    pub fn scroller(self) -> ScrollerChoice {
        match self {
            Method::Compiled(_) => ScrollerChoice::Compiled,
            Method::General | Method::Shifting => ScrollerChoice::General,
        }
    }
}

/// A map to make a scroller for.
pub(crate) struct Job<'a> {
    pub entry: &'a Entry,
    pub scenery: &'a Scenery,
    /// The Spectrum's attributes.
    pub colours: Option<&'a Colours>,
    /// Whether the sprite list scrolls it.
    pub is_listed: bool,
    /// The cycles that the beam takes for a line.
    pub line_cycles: u32,
}

/// A move of the camera by one step.
#[derive(Clone, Copy)]
struct Step {
    /// Where it arrives.
    camera: usize,
    is_forward: bool,
}

impl Scenery {
    /// Every step from the map's start to its end, and every step back.
    fn steps(&self) -> impl Iterator<Item = Step> {
        let between = |from: usize| [(from + self.step, true), (from, false)];
        let moves = (0..self.last_camera()).step_by(self.step).flat_map(between);
        moves.map(|(camera, is_forward)| Step { camera, is_forward })
    }
}

/// The cycles of something that depends on the step.
type StepTime<'a> = Box<dyn Fn(Step) -> u32 + 'a>;

/// A scroller's pieces, and its report with only the bytes of the buffers that maps share.
pub(crate) fn generate(job: &Job, method: Method) -> Result<(Library, ScrollReport)> {
    let scenery = job.scenery;
    let mut out = Output::new(job.entry, scenery);
    let time = match job.colours {
        Some(colours) => spectrum::generate(job, colours, method, &mut out)?,
        None => oric::generate(job, method, &mut out)?,
    };
    pickups::add(scenery, &mut out);

    let timed = |step: Step| (time(step), step.camera);
    let steps: Vec<_> = scenery.steps().map(timed).collect();
    let slowest = steps.iter().rev().max_by_key(|(cycles, _)| cycles);
    let cases = steps.iter().map(|&(time, _)| (Cycles::exactly(time), 1));
    let report = ScrollReport {
        name: job.entry.name.clone(),
        scroller: method.scroller(),
        step: scenery.step,
        bytes: out.buffer_bytes,
        cycles: Timing::over(cases),
        worst_camera: slowest.map_or(0, |&(_, camera)| camera),
        costly_tiles: out.costly_tiles(),
        passed_over: None,
    };
    Ok((out.library, report))
}

/// Refuses a scroller that cannot be placed, before the time is spent on making it.
fn check_size(entry: &Entry, least_bytes: usize) -> Result<()> {
    if least_bytes <= LARGEST {
        return Ok(());
    }
    let problem = format!("would take over {least_bytes} bytes");
    Err(too_rich(entry, &problem).into())
}

fn too_rich(entry: &Entry, problem: &str) -> Diagnostic {
    Diagnostic::error(format!("the scroller of `{}` {problem}", entry.name))
        .at(entry.place.clone())
        .help("use fewer different tiles, leave out `scroller`, or cut the map with `rect`")
}
