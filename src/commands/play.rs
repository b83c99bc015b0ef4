//! `tapesmith play`.

#[cfg_attr(all(unix, not(target_os = "macos")), path = "play/canvas_x11.rs")]
mod canvas;
#[cfg_attr(all(unix, not(target_os = "macos")), path = "play/device_pulse.rs")]
mod device;
mod keyboard;
mod message;
mod queue;
mod speaker;
mod watcher;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tapesmith_emulator::{Bench, Check};
use tapesmith_source::{Error, Files, Outputs, Result};

use super::run::MachineArgs;
use crate::testing::KeyScript;
use crate::ui;
use keyboard::Keyboard;
use speaker::Speaker;
use watcher::Watcher;
use window::Display;

const IDLE_FRAME: Duration = Duration::from_millis(20);
/// How many frames run for each one shown while F8 is down.
const FAST_FORWARD: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "Keys:
  arrows, Alt   the joystick and its button     F5  restart      F7  one frame            F9  mute
  Shift, Ctrl   Caps Shift and Symbol Shift     F6  pause        F8  fast, while held     F10  quit

Example:
  tapesmith play examples/bounce")]
pub struct Args {
    /// A project's folder, a tape (.tap, .tzx, .wav) or a snapshot (.sna, .z80)
    #[arg(default_value = ".", value_name = "DIR|TAPE")]
    path: PathBuf,
    /// On quitting, write the keys pressed since the last restart, as a script for a test's `keys`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Start with the sound off
    #[arg(long)]
    mute: bool,
    /// Do not watch a project for crashes
    #[arg(long)]
    no_checks: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

/// What the window shows.
#[derive(Clone)]
struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
}

/// One build, from its start until a restart.
struct Session {
    files: Arc<Files>,
    watcher: Watcher,
    /// The machine, if the build worked.
    bench: Option<Bench>,
    /// The error on show, which stops the machine.
    error: Option<Picture>,
    keys: KeyScript,
}

/// The machine and its clock, from one build to the next.
struct Player<'a> {
    args: &'a Args,
    session: Session,
    speaker: Speaker,
    is_muted: bool,
    is_paused: bool,
    /// Whether to run one frame, though paused.
    must_step: bool,
    /// When the next frame is to be shown.
    due: Instant,
}

pub fn run(args: Args) -> Result<()> {
    let display = Display::new()?;
    let (mut session, error) = Session::start(&args);
    // With nothing to watch, no save could mend it.
    if let Some(error) = error.clone().filter(|_| !session.watcher.sees_a_file()) {
        return Err(error);
    }
    session.show(error);
    let mut player = Player {
        args: &args,
        session,
        speaker: Speaker::default(),
        is_muted: args.mute,
        is_paused: false,
        must_step: false,
        due: Instant::now(),
    };
    display.show(format!("Tapesmith: {}", args.path.display()), &mut player)?;
    let session = player.session;
    match (&args.record, &session.bench) {
        (Some(path), Some(bench)) => Outputs::new()
            .add(path, session.keys.to_text(bench.target()))
            .write(&session.files),
        _ => Ok(()),
    }
}

impl Player<'_> {
    fn restart(&mut self) {
        if let Some(bench) = &mut self.session.bench {
            self.speaker.stop(bench);
        }
        let error;
        (self.session, error) = Session::start(self.args);
        self.session.show(error);
    }

    /// Runs what comes before the next picture, and sets when the one after is due.
    fn advance(&mut self, keyboard: &mut Keyboard, is_fast: bool) {
        if self.session.watcher.saw_a_save() {
            self.restart();
        }
        let must_step = std::mem::take(&mut self.must_step);
        let frames = match (self.is_paused, is_fast) {
            (true, _) => must_step.into(),
            (false, true) => FAST_FORWARD,
            (false, false) => 1,
        };
        let is_heard = !self.is_muted && frames != FAST_FORWARD;
        let mut lasted = None;
        for _ in 0..frames {
            lasted = self.run_frame(keyboard, is_heard);
        }
        if lasted.is_none() || self.is_paused {
            self.speaker.pause();
        }
        if lasted.is_none() {
            keyboard.forget_taps();
        }
        // After a long build or a stall, go on from now instead of racing to catch up.
        let now = Instant::now();
        if now > self.due + 10 * IDLE_FRAME {
            self.due = now;
        }
        self.due += lasted.unwrap_or(IDLE_FRAME);
    }

    /// Runs a frame, and gives the time to wait for the next: what the real machine would have
    /// taken, by the sound device's clock.
    fn run_frame(&mut self, keyboard: &mut Keyboard, is_heard: bool) -> Option<Duration> {
        let session = &mut self.session;
        let bench = session.bench.as_mut().filter(|_| session.error.is_none())?;
        if is_heard {
            self.speaker.listen(bench);
        } else {
            self.speaker.stop(bench);
        }
        let keys = keyboard.take(bench.target());
        let start = bench.cycles();
        bench.set_keys(keys);
        session.keys.hold(keys, 1);
        let result = bench.run_frames(1);
        let lasted = Duration::from_secs(bench.cycles() - start) / bench.clock();
        let pace = self.speaker.play(bench);
        session.show(result.err());
        Some(lasted.mul_f64(pace))
    }

    fn picture(&self) -> Option<Picture> {
        if self.session.error.is_some() {
            return self.session.error.clone();
        }
        let screen = self.session.bench.as_ref()?.screen();
        let palette = screen.palette.iter();
        let colours: Vec<_> = palette
            .map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b]))
            .collect();
        let pixels = screen
            .pixels
            .iter()
            .map(|&pixel| colours[usize::from(pixel)]);
        Some(Picture {
            width: screen.width,
            height: screen.height,
            pixels: pixels.collect(),
        })
    }
}

impl Session {
    fn start(args: &Args) -> (Session, Option<Error>) {
        let files = Arc::new(Files::new());
        let started = std::time::SystemTime::now();
        let (mut bench, error) = match super::run::load(&args.path, &args.machine, &files) {
            Ok(bench) => (Some(bench), None),
            Err(error) => (None, Some(error)),
        };
        if let Some(bench) = &mut bench {
            ui::say(format!(
                "playing {} on the {}",
                args.path.display(),
                bench.target()
            ));
            // Flicker is no crash, and the player can see it.
            bench.set_check(Check::Beam, false);
            if args.no_checks {
                bench.set_checks(false);
            }
        }
        let watcher = Watcher::new(files.inputs(), started);
        (
            Session {
                files,
                watcher,
                bench,
                error: None,
                keys: KeyScript::default(),
            },
            error,
        )
    }

    fn show(&mut self, error: Option<Error>) {
        self.error = error.map(|error| {
            ui::warn(&error.diagnostics);
            message::draw(&error.render(false))
        });
    }
}
