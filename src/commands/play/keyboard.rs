//! The host's keys as a machine's.

use minifb::{Key, KeyRepeat, Window};
use tapesmith_emulator::Keys;
use tapesmith_program::Target;

/// The keys that are down, or were tapped since the last frame.
pub fn read(window: &Window, target: Target) -> Keys {
    let down = window.get_keys().into_iter().chain(window.get_keys_pressed(KeyRepeat::No));
    down.filter_map(|key| translate(key, target)).fold(Keys::NONE, |all, keys| all | keys)
}

fn translate(key: Key, target: Target) -> Option<Keys> {
    let is_oric = target == Target::Oric;
    let own_name = format!("{key:?}").to_lowercase();
    let names = match key {
        Key::Left | Key::Right | Key::Up | Key::Down if is_oric => &format!("{own_name}+joy_{own_name}"),
        Key::Left | Key::Right | Key::Up | Key::Down => &format!("joy_{own_name}"),
        Key::LeftAlt | Key::RightAlt => "joy_fire",
        Key::RightShift if is_oric => "right_shift",
        Key::LeftShift | Key::RightShift => "shift",
        Key::LeftCtrl | Key::RightCtrl if is_oric => "ctrl",
        Key::LeftCtrl | Key::RightCtrl => "symbol",
        Key::Escape if !is_oric => "break",
        Key::Tab => "funct",
        Key::Backspace => "delete",
        Key::Apostrophe => "quote",
        Key::Equal => "equals",
        Key::LeftBracket => "left_bracket",
        Key::RightBracket => "right_bracket",
        // The digits are `Key0` to `Key9`.
        _ => own_name.trim_start_matches("key"),
    };
    Keys::parse(target, names).ok()
}
