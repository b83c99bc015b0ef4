//! Samples on their way from the machine, which makes a frame's at a time, to the device.
//!
//! The two have different clocks. No sample is dropped or stretched to make up for that: the queue
//! asks for the next frame a little sooner or later instead. Wherever the sound does break off, it
//! fades out and in.

use std::collections::VecDeque;

/// The seconds of sound that should be left as a frame's arrives: at first, and at most.
const LEAST_MARGIN: f64 = 0.03;
const MOST_MARGIN: f64 = 0.2;
/// A host that lets the queue run dry gets this much more, and gives it back over some seconds.
const MARGIN_STEP: f64 = 0.02;
const MARGIN_RETURN: f64 = 0.000_01;
/// With this many seconds waiting, the device has stopped.
const STALLED: f64 = 2.0 * MOST_MARGIN;
/// The share of the margin's error that each frame puts right, and the most that this may change
/// the frame's length by.
const CORRECTION: f64 = 0.02;
const MOST_CHANGE: f64 = 0.05;
const FRAME: f64 = 0.02;
const FADE: f64 = 0.005;

pub struct Queue {
    rate: u32,
    samples: VecDeque<i16>,
    margin: f64,
    /// Whether more frames are on their way.
    is_fed: bool,
    /// Whether the device is being given samples. If not, the queue is filling.
    is_flowing: bool,
    /// How far the sound has faded in, from 0 to 1.
    gain: f64,
    /// The level at which the sound last broke off, on its way to 0.
    tail: f64,
    /// What the device was last given.
    level: f64,
}

impl Queue {
    pub fn new(rate: u32) -> Queue {
        Queue {
            rate,
            samples: VecDeque::new(),
            margin: LEAST_MARGIN,
            is_fed: false,
            is_flowing: false,
            gain: 0.0,
            tail: 0.0,
            level: 0.0,
        }
    }

    /// Samples in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    /// Adds a frame's samples, and gives what to multiply the wait for the next frame by.
    pub fn push(&mut self, samples: &[i16]) -> f64 {
        if self.seconds() > STALLED {
            self.break_off();
        }
        let excess = self.seconds() - self.margin;
        self.is_fed = true;
        self.margin = (self.margin - MARGIN_RETURN).max(LEAST_MARGIN);
        self.samples.extend(samples);
        if self.is_flowing {
            return 1.0 + (excess * CORRECTION / FRAME).clamp(-MOST_CHANGE, MOST_CHANGE);
        }
        // A device that starts late must not stay behind the picture.
        let stale = (excess - 2.0 * FRAME).max(0.0) * f64::from(self.rate);
        self.samples.drain(..stale as usize);
        1.0
    }

    /// Lets what is waiting play to its end, since no more is coming for now.
    pub fn finish(&mut self) {
        self.is_fed = false;
    }

    /// Drops what is waiting.
    pub fn clear(&mut self) {
        self.finish();
        self.samples.clear();
        self.break_off();
    }

    /// Goes on from silence.
    pub fn fade_in(&mut self) {
        self.gain = 0.0;
        self.tail = 0.0;
    }

    fn break_off(&mut self) {
        self.is_flowing = false;
        self.gain = 0.0;
        self.tail = self.level;
    }

    /// The device's next sample, which is silence if there is nothing to play.
    pub fn pull(&mut self) -> i16 {
        if !self.is_flowing {
            let is_full = self.seconds() >= self.margin + FRAME;
            self.is_flowing = is_full || !self.is_fed && !self.samples.is_empty();
        } else if self.samples.is_empty() {
            self.break_off();
            if self.is_fed {
                self.margin = (self.margin + MARGIN_STEP).min(MOST_MARGIN);
            }
        }
        let step = 1.0 / (FADE * f64::from(self.rate));
        self.tail *= 1.0 - step;
        if self.tail.abs() < 0.5 {
            self.tail = 0.0;
        }
        self.level = self.tail;
        if self.is_flowing {
            self.gain = (self.gain + step).min(1.0);
            self.level += self.gain * f64::from(self.samples.pop_front().unwrap_or(0));
        }
        self.level.round() as i16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: u32 = 48_000;
    /// The wave below moves by 131 at most, and a fade adds up to 10,000 in 240 samples.
    const SMOOTH: u16 = 220;

    fn wave(index: usize) -> i16 {
        (10_000.0 * (index as f64 * 100.3 * std::f64::consts::TAU / 48_000.0).sin()) as i16
    }

    /// A machine and a device, each with a clock of its own.
    struct Host {
        queue: Queue,
        rng: fastrand::Rng,
        /// The device's speed, and how many samples it takes at a time.
        speed: f64,
        burst: usize,
        /// The most that a frame comes late by.
        lateness: f64,
        now: f64,
        due: f64,
        made: usize,
        heard: Vec<i16>,
    }

    impl Host {
        fn new(speed: f64, burst: usize) -> Host {
            Host {
                queue: Queue::new(RATE),
                rng: fastrand::Rng::with_seed(1),
                speed,
                burst,
                lateness: 0.008,
                now: 0.0,
                due: 0.0,
                made: 0,
                heard: Vec::new(),
            }
        }

        fn listen_until(&mut self, time: f64) {
            while self.now < time {
                self.heard
                    .extend((0..self.burst).map(|_| self.queue.pull()));
                self.now += self.burst as f64 / f64::from(RATE) / self.speed;
            }
        }

        fn frames(&mut self, count: usize) {
            for _ in 0..count {
                let late = self.rng.f64() * self.lateness;
                self.listen_until(self.due + late);
                let samples: Vec<_> = (self.made..self.made + 960).map(wave).collect();
                self.made += 960;
                self.due += FRAME * self.queue.push(&samples);
            }
        }

        fn wait(&mut self, seconds: f64) {
            self.due += seconds;
            self.listen_until(self.due);
        }

        /// Whether the last `count` samples heard are the machine's own, with none lost or added.
        fn is_exact(&self, count: usize) -> bool {
            let played = self.made - self.queue.samples.len();
            let wanted = (played - count..played).map(wave);
            wanted.eq(self.heard[self.heard.len() - count..].iter().copied())
        }

        fn largest_step(&self) -> u16 {
            let steps = self.heard.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
            steps.max().unwrap()
        }
    }

    #[test]
    fn the_machine_keeps_to_a_fast_or_slow_device() {
        for (speed, burst) in [(1.005, 480), (0.995, 1024)] {
            let mut host = Host::new(speed, burst);
            host.frames(1500);
            assert!(host.is_exact(1490 * 960), "{speed}");
            assert!(host.queue.seconds() < 0.08, "{speed}");
            assert!((host.due * speed - 30.0).abs() < 0.03, "{speed}");
        }
    }

    #[test]
    fn a_busy_host_or_a_greedy_device_gets_a_longer_queue() {
        for (lateness, burst) in [(0.06, 480), (0.0, 4096)] {
            let mut host = Host::new(1.0, burst);
            host.lateness = lateness;
            host.frames(500);
            assert!(host.is_exact(300 * 960), "{burst}");
            assert!(host.largest_step() < SMOOTH, "{burst}");
        }
    }

    #[test]
    fn every_break_fades() {
        let mut host = Host::new(1.0, 480);
        for round in 0..30 {
            host.frames([1, 7, 12, 3][round % 4]);
            match round % 3 {
                0 => host.queue.finish(),
                1 => host.queue.clear(),
                _ => {}
            }
            // A host that merely stalls goes on where it was. The other breaks skip some sound.
            host.made += if round % 3 == 2 { 0 } else { 1234 };
            host.wait(if round % 6 == 1 { 0.0 } else { 0.3 });
        }
        assert!(host.largest_step() < SMOOTH, "{}", host.largest_step());
        assert_eq!(host.heard.last(), Some(&0));
    }

    #[test]
    fn a_single_frame_is_heard() {
        let mut host = Host::new(1.0, 480);
        host.frames(1);
        host.queue.finish();
        host.wait(0.1);
        assert!(host.heard.iter().any(|&sample| sample > 9_900));
    }

    #[test]
    fn a_device_that_stops_does_not_slow_the_machine() {
        let mut host = Host::new(1.0, 480);
        host.frames(50);
        let paces: Vec<_> = (0..100).map(|_| host.queue.push(&[0; 960])).collect();
        assert_eq!(paces[30..], [1.0; 70]);
        assert!(host.queue.seconds() < 0.1);
    }
}
