//! Sound from the runtime's handlers, beside a program that is busy.

use tapesmith_asset_compiler::Target;

use crate::common::Folder;
use crate::rig::{Rig, TUNE, assert_sounds_as, tune};

/// Runs the program, which starts the tune and reaches `stop` once after each interrupt.
fn listen(folder: &Folder, frames: usize, mut each_frame: impl FnMut(&mut Rig)) {
    let mut rig = Rig::new(folder.write("tune.psg", tune(11, 3).to_psg()));
    for (index, wanted) in rig.scaled(&tune(11, 3)).played().take(frames).enumerate() {
        assert_sounds_as(&rig.heard(), wanted, index);
        each_frame(&mut rig);
        rig.bench.step().unwrap();
        rig.bench
            .run_until("stop")
            .unwrap_or_else(|it| panic!("{it}"));
    }
}

#[test]
fn the_spectrums_handler_plays_one_frame_and_keeps_every_register() {
    // With no routine of the program's, with one, and with one that plays the sound itself.
    for handler in ["0", "nothing", "sound_tick"] {
        let source = format!(
            " org $8000\n ld hl,{handler}\n call interrupts_start\n halt\n call tune_play\n\
              ld bc,$1122\n ld de,$3344\n ld hl,$5566\n xor a\n\
             again: halt\nstop: jr again\nnothing: ret\n"
        );
        listen(&Folder::project(Target::Zx128, &source, TUNE), 100, |rig| {
            use tapesmith_emulator::Register::*;
            let registers = [BC, DE, HL, AF].map(|it| rig.bench.get(it));
            assert_eq!(registers, [0x1122, 0x3344, 0x5566, 0x0044]);
        });
    }
}

#[test]
fn a_tune_in_a_bank_plays_while_the_sprite_list_pages_another() {
    let source = " org $8000\n ld bc,$7FFD\n ld a,$13\n out (c),a\n call background_capture\n\
                  ld hl,ball_sprite\n ld (sprite_list),hl\n ld hl,0\n call interrupts_start\n\
                  halt\n call tune_play\n halt\n\
                  stop: call sprite_list_update\n jr stop\n";
    let tables = format!("{TUNE}bank = 6\n[sprites.ball]\nsource = 'ball.sprite'\nbank = 4\n");
    let folder = Folder::project(Target::Zx128, source, &tables);
    folder.write("ball.sprite", "##..##..\n".repeat(8));
    listen(&folder, 60, |rig| assert_eq!(rig.bench.paging(), 0x13));
}

#[test]
fn the_orics_handler_plays_while_the_program_reads_keys() {
    let source = " *= $600\n jsr hires_enter\n cli\n jsr frame_wait\n jsr tune_play\n\
                  again lda frame_ticks\n sta seen\n\
                  read jsr keys_read\n cmp wanted\n beq right\n inc wrong\n\
                  right jsr joystick_read\n lda frame_ticks\n cmp seen\n beq read\n\
                  stop jmp again\nseen .byt 0\nwanted .byt 0\nwrong .byt 0\n";
    listen(&Folder::project(Target::Oric, source, TUNE), 200, |rig| {
        assert_eq!(rig.bench.byte("wrong").unwrap(), 0);
        rig.bench.press("space").unwrap();
        rig.bench.set_bytes("wanted", &[16]).unwrap();
    });
}
