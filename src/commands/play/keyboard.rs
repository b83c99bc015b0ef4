//! The host's keys as a machine's.

use minifb::{Key, KeyRepeat, Window};
use tapesmith_emulator::Keys;
use tapesmith_machine::Target;

/// The keys that are down, or were tapped since the last frame.
pub fn read(window: &Window, target: Target) -> Keys {
    let down = window
        .get_keys()
        .into_iter()
        .chain(window.get_keys_pressed(KeyRepeat::No));
    down.filter_map(|key| translate(key, target))
        .fold(Keys::NONE, |all, keys| all | keys)
}

/// The first of a host key's meanings that the machine has.
fn translate(key: Key, target: Target) -> Option<Keys> {
    let own_name = format!("{key:?}").to_lowercase();
    let meanings: &[&str] = match key {
        Key::Left | Key::Right | Key::Up | Key::Down => {
            let has_own_key = target
                .platform()
                .keyboard
                .keys()
                .any(|(name, _, _)| name == own_name);
            let joystick = format!("joy_{own_name}");
            return Keys::parse(
                target,
                &if has_own_key {
                    format!("{own_name}+{joystick}")
                } else {
                    joystick
                },
            )
            .ok();
        }
        Key::LeftAlt | Key::RightAlt => &["joy_fire"],
        Key::LeftShift => &["shift"],
        Key::RightShift => &["right_shift", "shift"],
        Key::LeftCtrl | Key::RightCtrl => &["ctrl", "symbol"],
        Key::Escape => &["escape", "break"],
        Key::Tab => &["funct"],
        Key::Backspace => &["delete"],
        Key::Apostrophe => &["quote"],
        Key::Equal => &["equals"],
        Key::LeftBracket => &["left_bracket"],
        Key::RightBracket => &["right_bracket"],
        // The digits are `Key0` to `Key9`.
        _ => &[own_name.trim_start_matches("key")],
    };
    meanings.iter().find_map(|name| Keys::named(target, name))
}
