//! Random numbers and scores.

use fastrand::Rng;

use crate::rig::{Rig, TARGETS, project};

/// The last four numbers, with the oldest in the low byte.
fn next(state: u32) -> u32 {
    let [oldest, _, _, newest] = state.to_le_bytes();
    let mixed = oldest ^ oldest << 1;
    state >> 8 | u32::from(newest ^ newest << 3 ^ mixed ^ mixed >> 1) << 24
}

#[test]
fn the_generator_passes_through_every_state_but_zero() {
    // It is linear, so a power of it is known by what it makes of each bit.
    type Power = [u32; 32];
    let apply = |power: &Power, state: u32| {
        let bits = (0..32).filter(|bit| state >> bit & 1 == 1);
        bits.fold(0, |sum, bit| sum ^ power[bit])
    };
    let after = |steps: u32| {
        let mut power: Power = std::array::from_fn(|bit| next(1 << bit));
        let mut state = 1;
        for bit in 0..32 {
            if steps >> bit & 1 == 1 {
                state = apply(&power, state);
            }
            power = power.map(|image| apply(&power, image));
        }
        state
    };
    assert_eq!(after(u32::MAX), 1);
    for factor in [3, 5, 17, 257, 65537] {
        assert_ne!(after(u32::MAX / factor), 1);
    }
}

#[test]
fn a_seed_gives_the_same_numbers_on_both_machines() {
    for target in TARGETS {
        let mut rig = Rig::new(&project(target, &["random_seed", "random_below"], ""));
        let mut state = 0xA7E1_3C5A;
        for seed in [None, Some(0), Some(1), Some(0xFFFF)] {
            if let Some(seed) = seed {
                rig.call("random_seed", &[seed]);
                state = (0..16).fold(0xA7E1_0000 | u32::from(seed), |state, _| next(state));
            }
            let mut numbers = std::iter::repeat_with(|| {
                state = next(state);
                state >> 24
            });
            for limit in [1_u32, 2, 3, 6, 128, 129, 200, 255, 256] {
                let byte = rig.call("random_byte", &[]);
                assert_eq!(Some(byte.into()), numbers.next(), "{target}");
                let mut masked = numbers.by_ref().map(|it| it % limit.next_power_of_two());
                let below = rig.call("random_below", &[limit as u16 & 255]);
                assert_eq!(
                    Some(below.into()),
                    masked.find(|&it| it < limit),
                    "{target}"
                );
            }
        }
    }
}

#[test]
fn scores_add_up_and_stop_at_nines() {
    for target in TARGETS {
        let mut rig = Rig::new(&project(target, &["score_add", "score_beats"], ""));
        let rng = &mut Rng::with_seed(2);
        for round in 0..300 {
            rig.interrupts = round % 16 == 0;
            let digits = rng.usize(1..=8);
            let most = 10_u32.pow(digits as u32) - 1;
            let old = [rng.u32(..=most), most / 10, most - most / 1000, 0][rng.usize(..4)];
            let points =
                [0, 1, 10_000, u16::MAX, rng.u16(..) >> rng.u32(..16)][rng.usize(..7).min(4)];
            let new = most.min(old + u32::from(points));
            let text = |new: u32| format!("{new:0digits$}\0{old:0digits$}");
            let score = rig.text(text(old).as_bytes());
            rig.call("score_add", &[score, points]);
            let found = rig.bench.read(score, 2 * digits + 1);
            assert_eq!(
                String::from_utf8_lossy(&found),
                text(new),
                "{target} +{points}"
            );
            let other = score + digits as u16 + 1;
            assert_eq!(rig.ask("score_beats", &[score, other]), u8::from(new > old));
            assert_eq!(rig.ask("score_beats", &[other, score]), 0);
        }
    }
}
