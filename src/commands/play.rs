//! `tapesmith play`.

mod keyboard;
mod message;
mod watcher;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use minifb::{Key, KeyRepeat, ScaleMode, Window, WindowOptions};
use tapesmith_emulator::Bench;
use tapesmith_source::{Diagnostic, Error, Files, Outputs, Result};

use super::run::MachineArgs;
use crate::testing::KeyScript;
use crate::ui;
use watcher::Watcher;

const IDLE_FRAME: Duration = Duration::from_millis(20);
/// How many frames run for each one shown while F8 is down.
const FAST_FORWARD: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "Keys:
  arrows, Alt   the joystick and its button     F5  restart      F7  one frame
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
    /// Do not watch a project for crashes
    #[arg(long)]
    no_checks: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

/// What the window shows.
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

pub fn run(args: Args) -> Result<()> {
    let options = WindowOptions {
        resize: true,
        scale_mode: ScaleMode::AspectRatioStretch,
        ..WindowOptions::default()
    };
    let title = format!("Tapesmith: {}", args.path.display());
    let mut window = Window::new(&title, 960, 720, options).map_err(|error| {
        Diagnostic::error("there is no display to open a window on")
            .note(error.to_string())
            .help("`tapesmith run --screenshot F.png` and `tapesmith run --gif F.gif` need none")
    })?;
    window.set_target_fps(0);

    let (mut session, error) = Session::start(&args);
    // With nothing to watch, no save could mend it.
    if let Some(error) = error.clone().filter(|_| !session.watcher.sees_a_file()) {
        return Err(error);
    }
    session.show(error);
    let mut paused = false;
    let mut due = Instant::now();
    while window.is_open() && !window.is_key_down(Key::F10) {
        let pressed = |key| window.is_key_pressed(key, KeyRepeat::No);
        if pressed(Key::F5) || session.watcher.saw_a_save() {
            let error;
            (session, error) = Session::start(&args);
            session.show(error);
        }
        paused ^= pressed(Key::F6);
        let frames = if paused {
            window.is_key_pressed(Key::F7, KeyRepeat::Yes).into()
        } else if window.is_key_down(Key::F8) {
            FAST_FORWARD
        } else {
            1
        };
        let mut lasted = None;
        for _ in 0..frames {
            lasted = session.run_frame(&window);
        }
        session.draw(&mut window)?;

        // After a long build or a stall, go on from now instead of racing to catch up.
        let now = Instant::now();
        due = if now > due + 5 * IDLE_FRAME { now } else { due } + lasted.unwrap_or(IDLE_FRAME);
        std::thread::sleep(due.saturating_duration_since(now));
    }
    match (&args.record, &session.bench) {
        (Some(path), Some(bench)) => Outputs::new()
            .add(path, session.keys.to_text(bench.target()))
            .write(&session.files),
        _ => Ok(()),
    }
}

impl Session {
    fn start(args: &Args) -> (Session, Option<Error>) {
        let files = Arc::new(Files::new());
        let started = std::time::SystemTime::now();
        let (mut bench, error) = match super::run::load(&args.path, &args.machine.setup(), &files) {
            Ok(bench) => (Some(bench), None),
            Err(error) => (None, Some(error)),
        };
        if let Some(bench) = &mut bench {
            ui::say(format!(
                "playing {} on the {}",
                args.path.display(),
                bench.target()
            ));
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

    /// Runs a frame, and gives the time that the real machine would have taken.
    fn run_frame(&mut self, window: &Window) -> Option<Duration> {
        let bench = self.bench.as_mut().filter(|_| self.error.is_none())?;
        let keys = keyboard::read(window, bench.target());
        let start = bench.cycles();
        bench.set_keys(keys);
        self.keys.hold(keys, 1);
        let result = bench.run_frames(1);
        let lasted = Duration::from_secs(bench.cycles() - start) / bench.clock();
        self.show(result.err());
        Some(lasted)
    }

    fn draw(&self, window: &mut Window) -> Result<()> {
        let screen = self
            .bench
            .as_ref()
            .filter(|_| self.error.is_none())
            .map(|bench| {
                let screen = bench.screen();
                let colours: Vec<_> = screen
                    .palette
                    .iter()
                    .map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b]))
                    .collect();
                let pixels = screen
                    .pixels
                    .iter()
                    .map(|&pixel| colours[usize::from(pixel)])
                    .collect();
                Picture {
                    width: screen.width,
                    height: screen.height,
                    pixels,
                }
            });
        let Some(Picture {
            width,
            height,
            pixels,
        }) = screen.as_ref().or(self.error.as_ref())
        else {
            return Ok(());
        };
        let drawn = window.update_with_buffer(pixels, *width, *height);
        drawn.map_err(|error| {
            Diagnostic::error(format!("cannot draw in the window: {error}")).into()
        })
    }
}
