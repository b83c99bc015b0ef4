//! The check for flicker, against the frames themselves.

use super::*;

#[test]
fn the_check_for_flicker_agrees_with_the_frames_at_any_load() {
    let rng = &mut seeded(53);
    let mut verdicts = [0; 2];
    for _ in 0..16 {
        let count = rng.usize(6..20);
        let coloured = Species {
            colour: Some((0xF8, 2)),
            ..kind(rng, 12)
        };
        let size = rng.usize(16..30);
        let sprites = vec![("", kind(rng, size)), ("colour = 'red'", coloured)];
        let runtime = format!("list_length = {count}");
        let mut watcher = game(rng, Target::Zx48, "nop", 0, &runtime, sprites, WHOLE);
        // They all stay where they are, so a frame is right only if it shows them all whole.
        let gap = rng.i32(1..8);
        let place = |n: usize| Some((n % 2, 0, 13 * n as i32, 10 + gap * n as i32));
        let slots: Vec<_> = (0..count).map(place).collect();
        watcher.bench.set_check(Check::Beam, false);
        watcher.play(6, || slots.clone());
        let mut checked = watcher.bench.clone();
        checked.set_check(Check::Beam, true);
        let is_reported = checked.run_frames(24).is_err();
        let (torn, _) = watcher.play(24, || slots.clone());
        assert_eq!(
            is_reported,
            torn > 0,
            "{count} of {size}, {gap} lines apart"
        );
        verdicts[usize::from(is_reported)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
}

#[test]
fn what_the_program_and_its_handler_draw_is_not_taken_for_flicker() {
    // Each changes the screen under the sprite, before the beam gets there and after.
    let source = " org $8000\nstart: ld hl,music : call interrupts_start : call background_capture\n\
        ld hl,s_sprite : ld (sprite_list),hl\n\
        frame: call sprite_list_update : ld hl,$4100 : inc (hl) : ld hl,sprite_list+slot_frame : ld a,(hl) : xor 1 : ld (hl),a : jr frame\n\
        music: ld hl,$5800 : inc (hl) : ld b,8\n.wait: ld c,180\n.more: dec c : jr nz,.more : djnz .wait : ld hl,$5821 : inc (hl) : ret\n";
    let folder = Folder::project(Target::Zx48, source, "[sprites.s]\nsource = 's.sprite'\n");
    folder.write("s.sprite", model::text(&kind(&mut seeded(54), 16).frames));
    let build = folder.build().unwrap();
    let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
    bench.run_frames(100).unwrap();
}

#[test]
fn any_mixture_within_the_documented_cycles_is_whole() {
    let rng = &mut seeded(55);
    let mut heaviest = 0;
    for _ in 0..24 {
        let machine =
            [Target::Zx48, Target::Zx128, Target::Plus3, Target::Pentagon][rng.usize(..4)];
        let sizes = [rng.usize(8..25), rng.usize(8..49)];
        let keys = [(); 2].map(|()| ["step = 2", "blitter = 'shifting'"][rng.usize(..2)]);
        let sprites = (0..2).map(|n| (keys[n], kind(rng, sizes[n]))).collect();
        let source = source(
            OWN_INTERRUPT,
            rng.usize(..12_000),
            "call sprite_list_update",
        );
        let targets = [Target::Zx48, machine];
        let mut bench = load(rng, targets, &source, "list_length = 12", sprites, WHOLE).bench;
        let top = rng.i32(-10..170);
        let spread = [1, 20, 150][rng.usize(..3)];
        let mut slots = Vec::new();
        // One more sprite each time, until they are too many.
        for count in 0..12 {
            let sprite = format!("s{}_sprite", u8::from(count == 0 || rng.u8(..4) == 0));
            let x = if rng.u8(..4) == 0 {
                -3
            } else {
                rng.i32(0..200)
            };
            let y = (top + rng.i32(0..spread)) % 185;
            let slot = [bench.address(&sprite).unwrap(), y as u16, x as u16, 0];
            slots.extend(slot.into_iter().flat_map(u16::to_le_bytes));
            bench.run_until("frame").unwrap();
            bench.set_bytes("sprite_list", &slots).unwrap();
            let mut timed = bench.clone();
            timed.set_check(Check::Beam, false);
            timed.start_profile();
            timed.run_frames(6).unwrap();
            let work = timed.profile().unwrap().work.unwrap().worst;
            if work > 50_000 {
                break;
            }
            heaviest = heaviest.max(work);
            if let Err(error) = bench.run_frames(30) {
                panic!("{work} T of {keys:?} {sizes:?} on the {machine}, {slots:?}: {error}");
            }
        }
    }
    assert!(heaviest > 48_000);
}

#[test]
fn a_sprite_that_misses_a_frame_between_two_places_is_reported() {
    let rng = &mut seeded(57);
    let sprites = vec![("", kind(rng, 8))];
    let mut bench = game(
        rng,
        Target::Zx48,
        "nop",
        0,
        "list_length = 1",
        sprites,
        WHOLE,
    )
    .bench;
    let [low, high] = bench.address("s0_sprite").unwrap().to_le_bytes();
    bench.set_bytes("sprite_list", &[low, high, 80]).unwrap();
    bench.run_frames(3).unwrap();
    bench.run_until("frame").unwrap();
    bench.set_bytes("sprite_list+slot_x", &[100]).unwrap();
    // A frame is lost between the erasing and the drawing.
    bench.run_until("s0_draw").unwrap();
    let draw = bench.pc();
    let delay = [0x76, 0x76, 0x06, 0, 0x10, 0xFE, 0xC3]; // halt : halt : ld b,0 : djnz $ : jp
    bench.write(0x5B00, &[&delay[..], &draw.to_le_bytes()].concat());
    bench.set_check(Check::Data, false);
    bench.set(Register::PC, 0x5B00);
    let report = bench.run_frames(4).unwrap_err().to_string();
    assert_says(&report, &["the beam showed `s0` nowhere", "at x 100, y 80"]);
}
