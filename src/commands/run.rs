//! `tapesmith run`, and the loading that `play` shares.

#[cfg_attr(not(feature = "sound"), path = "run/no_recording.rs")]
mod recording;

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::RangedU64ValueParser;
use tapesmith_emulator::{Animation, Bench, Check, Interface, Machine, thousands};
use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Files, Outputs, Result, has_extension};
use tapesmith_tape::{OricDisk, Snapshot, Tape};

use super::build::ProjectArgs;
use crate::testing::{KeyScript, MAX_FRAMES, MAX_GIF_FRAMES, Setup};
use crate::{progress, ui};
use recording::Recording;

/// Five seconds.
const DEFAULT_FRAMES: u64 = 250;
/// Half an hour, or 159 MB.
const MAX_WAV_FRAMES: u64 = 90_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapesmith run examples/bounce --frames 200 --gif bounce.gif
  tapesmith run --keys \"wait 50, p 30, p+space 4\" --profile
  tapesmith run game.tap --screenshot game.png")]
pub struct Args {
    /// A project's folder, a tape (.tap, .tzx, .wav), a disk (.dsk) or a snapshot (.sna, .z80,
    /// .szx)
    #[arg(default_value = ".", value_name = "DIR|TAPE")]
    path: PathBuf,
    /// How many frames to run, from the start of the machine code; with --until, how many to wait
    /// [default: 250, or as long as the keys last]
    #[arg(long, value_name = "N", value_parser = ui::number::<u64>)]
    frames: Option<u64>,
    /// Stop when this label or address is reached
    #[arg(long, value_name = "LABEL")]
    until: Option<String>,
    /// Keys, and for how many frames each is held: "wait 50, right 30, right+space 4"
    #[arg(long, value_name = "SCRIPT")]
    keys: Option<String>,
    /// Write the last picture
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Write every frame, as an animation
    #[arg(long, value_name = "F.gif")]
    gif: Option<PathBuf>,
    /// Put only these frames in the GIF, counting from 0: "100-200,900-950"
    #[arg(long, value_name = "RANGES", requires = "gif", value_delimiter = ',', value_parser = ui::range::<u64>)]
    gif_frames: Vec<RangeInclusive<u64>>,
    /// Take the GIF's picture every Nth frame, for a smaller file that plays at the same speed
    #[arg(long, value_name = "N", requires = "gif", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=50))]
    gif_every: u64,
    /// Enlarge the screenshot and the GIF
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=8))]
    scale: usize,
    /// Write the sound
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
    /// Write the 65,536 bytes that the CPU sees at the end
    #[arg(long, value_name = "F")]
    dump: Option<PathBuf>,
    /// Write the disk as it is at the end, with any saved game
    #[arg(long, value_name = "F.dsk")]
    disk: Option<PathBuf>,
    /// Print the byte and the word at this symbol or address at the end
    #[arg(long, value_name = "SYMBOL")]
    show: Vec<String>,
    /// Print the cycles of each routine and of the worst frame
    #[arg(long)]
    profile: bool,
    /// Write the profile as folded stacks, for a flame graph
    #[arg(long, value_name = "F")]
    folded: Option<PathBuf>,
    /// Watch a tape for crashes too; a project is watched unless told otherwise
    #[arg(long, conflicts_with = "no_checks")]
    checks: bool,
    /// Do not watch for crashes
    #[arg(long)]
    no_checks: bool,
    #[command(flatten)]
    machine: MachineArgs,
}

/// The flags that `run`, `test` and `play` share.
#[derive(clap::Args)]
pub struct MachineArgs {
    /// The machine; a tape gets the smallest that it needs unless told otherwise
    #[arg(long, value_name = "T", value_parser = ui::target(), ignore_case = true)]
    target: Option<Target>,
    /// A ROM image to use in place of the built-in one
    #[arg(long, value_name = "F")]
    rom: Option<PathBuf>,
    /// Play the tape's pulses to the ROM, in place of loading at once
    #[arg(long)]
    pulses: bool,
    /// Boot an Oric's disk on a Jasmin, in place of a Microdisc
    #[arg(long)]
    jasmin: bool,
    /// The line, from 0 to 311, that an Oric's beam is on as the program starts [default: 0]
    #[arg(long, value_name = "LINE", value_parser = ui::number::<u32>)]
    beam_phase: Option<u32>,
    #[command(flatten)]
    pub project: ProjectArgs,
}

impl MachineArgs {
    pub fn setup(&self) -> Setup {
        Setup {
            target: self.target,
            rom: self.rom.clone(),
            pulses: self.pulses,
            beam_phase: self.beam_phase,
            interface: if self.jasmin {
                Interface::Jasmin
            } else {
                Interface::Microdisc
            },
        }
    }
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or("")
}

/// Builds and loads a project, or loads a tape or a snapshot. `files` learns of every input, even
/// on failure.
pub fn load(path: &Path, args: &MachineArgs, files: &Arc<Files>) -> Result<Bench> {
    let setup = args.setup();
    let extension = extension(path);
    if path.is_dir() || extension.eq_ignore_ascii_case("toml") {
        let project = args.project.open(path, files.clone())?;
        return setup.bench(&super::build::opened(&project)?, files);
    }
    args.project.refuse(path)?;
    let file = files.read(path)?;
    if Snapshot::is_extension(extension) {
        let snapshot = Snapshot::read(&file)?;
        let target = setup.target.unwrap_or(snapshot.target());
        let mut machine =
            Machine::from_snapshot(target, &setup.rom_for(target, files)?, &snapshot)?;
        setup.place_beam(&mut machine)?;
        return Ok(machine.into());
    }
    if OricDisk::is_image(file.bytes()) {
        let mut machine = setup.machine(Target::Oric, files)?;
        machine.boot_disk(&OricDisk::read(&file)?, setup.interface)?;
        setup.place_beam(&mut machine)?;
        return Ok(machine.into());
    }
    let mut machine = setup.load_tape(&Tape::read(&file)?, files)?;
    setup.place_beam(&mut machine)?;
    Ok(machine.into())
}

pub fn run(args: Args) -> Result<()> {
    check_extension(&args.screenshot, "screenshot", "png")?;
    check_extension(&args.gif, "gif", "gif")?;
    check_extension(&args.wav, "wav", "wav")?;
    check_extension(&args.disk, "disk", "dsk")?;
    let files = Arc::new(Files::new());
    let mut bench = load(&args.path, &args.machine, &files)?;
    // Flicker is no crash, so it stops a run only when that is asked for.
    bench.set_check(Check::Beam, false);
    if args.checks || args.no_checks {
        bench.set_checks(args.checks);
    }
    if args.profile || args.folded.is_some() {
        bench.start_profile();
    }
    for name in &args.show {
        bench.address(name)?;
    }
    let recording = args.wav.as_ref().map(|_| Recording::start(&mut bench));
    let mut recording = recording.transpose()?;
    let animation = run_frames(&args, &mut bench, &mut recording)?;

    let mut outputs = Outputs::new();
    let profile = bench.profile();
    if let Some(path) = &args.screenshot {
        outputs.add(path, bench.picture().image().enlarged(args.scale).to_png());
    }
    if let Some(path) = &args.gif {
        outputs.add(path, animation.finish());
    }
    if let Some((path, recording)) = args.wav.as_ref().zip(recording) {
        outputs.add(path, recording.to_wav());
    }
    if let Some(path) = &args.disk {
        let none =
            || Diagnostic::error("--disk has nothing to write, as this program is on no disk");
        outputs.add(path, bench.disk().ok_or_else(none)?.bytes().to_vec());
    }
    if let Some(path) = &args.dump {
        outputs.add(path, bench.read(0, 0x10000));
    }
    if let Some((path, profile)) = args.folded.as_ref().zip(profile.as_ref()) {
        outputs.add(path, profile.folded());
    }
    outputs.write(&files)?;
    // A loader may stop later than loading seemed to end, as after a call of machine code.
    if !Snapshot::is_extension(extension(&args.path)) {
        bench.check_basic()?;
    }

    ui::say(format!(
        "ran {} frames on the {}: {}",
        thousands(bench.frame()),
        bench.target(),
        bench.registers()
    ));
    for name in &args.show {
        let byte = bench.byte(name)?;
        let word = bench.word(name)?;
        ui::say(format!(
            "{name}: byte {byte} (${byte:02X}), word {word} (${word:04X})"
        ));
    }
    if let Some(profile) = profile.filter(|_| args.profile) {
        ui::say(format!("\n{profile}"));
    }
    Ok(())
}

fn run_frames(
    args: &Args,
    bench: &mut Bench,
    recording: &mut Option<Recording>,
) -> Result<Animation> {
    let keys = KeyScript::parse(bench.target(), args.keys.as_deref().unwrap_or(""))?;
    let usual = if args.until.is_some() {
        keys.frames() + Machine::TIMEOUT
    } else {
        keys.frames().max(DEFAULT_FRAMES)
    };
    let frames = args.frames.unwrap_or(usual);
    let (limit, of) = if args.gif.is_some() {
        (MAX_GIF_FRAMES, "a GIF")
    } else if args.wav.is_some() {
        (MAX_WAV_FRAMES, "a recording")
    } else {
        (MAX_FRAMES, "a run")
    };
    if frames > limit {
        return Err(Diagnostic::error(format!(
            "{frames} frames is over the limit of {limit} for {of}"
        ))
        .into());
    }
    let end = args.gif_frames.iter().map(|range| *range.end()).max();
    if let Some(end) = end.filter(|&end| end >= frames) {
        let error = Diagnostic::error(format!(
            "--gif-frames goes up to {end}, and the run has {frames} frames"
        ));
        return Err(error
            .help("frames count from 0; give a larger --frames")
            .into());
    }
    let is_filmed =
        |frame| end.is_none() || args.gif_frames.iter().any(|range| range.contains(&frame));
    let mut animation = Animation::new();
    let mut reached = false;
    let mut picture = bench.picture().image();
    let mut filmed = 0;
    progress::counting("running frames", frames);
    for frame in 0..frames.max(1) {
        progress::reached(frame);
        bench.set_keys(keys.at(frame));
        match &args.until {
            _ if frames == 0 => {}
            Some(label) => reached = bench.run_frame_until(label)?,
            None => bench.run_frames(1)?,
        }
        if let Some(recording) = recording {
            recording.add(bench);
        }
        // A run that stops early still gives a picture.
        if args.gif.is_some() && (is_filmed(frame) || reached) {
            if filmed % args.gif_every == 0 || reached {
                picture = bench.picture().image().enlarged(args.scale);
            }
            animation.add(&picture);
            filmed += 1;
        }
        if reached {
            break;
        }
    }
    match &args.until {
        Some(label) if !reached => Err(bench
            .timed_out(&format!("`{label}` was not reached"), frames)
            .into()),
        _ => Ok(animation),
    }
}

fn check_extension(path: &Option<PathBuf>, flag: &str, wanted: &str) -> Result<()> {
    match path {
        Some(path) if !has_extension(path, wanted) => Err(Diagnostic::error(format!(
            "--{flag} writes a .{wanted} file, and {} is not one",
            path.display()
        ))
        .into()),
        _ => Ok(()),
    }
}
