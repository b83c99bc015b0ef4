//! The default sound device of Windows or macOS.

use std::convert::Infallible;
use std::error::Error;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use tapesmith_sound::synthesis::RATES;

use super::speaker::Line;

/// Plays what comes down the line until the command ends. It returns only to say why it cannot.
pub fn play(line: Line) -> Result<Infallible, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or("there is no sound device")?;
    let config = device.default_output_config()?.config();
    let rate = config.sample_rate;
    if !RATES.contains(&rate) {
        let (least, most) = RATES.into_inner();
        return Err(format!("the device runs at {rate} Hz, and not at {least} to {most}").into());
    }
    line.open(rate);
    let channels = usize::from(config.channels);
    let its_line = line.clone();
    // If the device goes away, the queue notices that nothing takes its samples.
    let on_error = move |_| its_line.fade_in();
    let fill = move |buffer: &mut [f32], _: &cpal::OutputCallbackInfo| {
        let mut frames = buffer.chunks_exact_mut(channels);
        line.pull(frames.len(), |sample| {
            if let Some(frame) = frames.next() {
                frame.fill(f32::from(sample) / 32_768.0);
            }
        });
    };
    let stream = device.build_output_stream(config, fill, on_error, None)?;
    stream.play()?;
    loop {
        std::thread::park();
    }
}
