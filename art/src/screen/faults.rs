//! Gathers what is wrong with a picture into one error, with a picture that marks every place.

use crate::colour::CLEAR;
use crate::{Image, settings::Rect};
use tapesmith_source::Error;

use crate::screen::job::Job;
use crate::screen::preview;

/// How many faults are put into words. The picture shows them all.
const LISTED: usize = 8;

/// A picture is not made for more places than a screen has pixels. It would be slow, and all marks.
const MAX_MARKS: usize = 1 << 16;

pub(crate) struct Faults {
    /// What is counted, in the plural.
    noun: &'static str,
    count: usize,
    messages: Vec<String>,
    /// The places, as runs of pixels and as boxes.
    marks: Vec<Rect>,
}

impl Faults {
    pub fn new(noun: &'static str) -> Faults {
        Faults {
            noun,
            count: 0,
            messages: Vec::new(),
            marks: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Counts a fault. Its message is made only if it will be shown.
    pub fn add(&mut self, message: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= LISTED {
            self.messages.push(message());
        }
    }

    pub fn mark(&mut self, x: usize, y: usize, width: usize, height: usize) {
        match self.marks.last_mut() {
            Some(last)
                if height == 1 && (last.x + last.width, last.y, last.height) == (x, y, 1) =>
            {
                last.width += width
            }
            _ => self.marks.push(Rect {
                x,
                y,
                width,
                height,
            }),
        }
    }

    pub fn into_error(self, job: &Job, image: &Image, help: String) -> Error {
        let mut messages = self.messages.into_iter();
        let first = messages.next().unwrap_or_default();
        let mut error = job
            .error(format!("{}: {first}", job.path().display()))
            .help(help);
        error.notes.extend(messages);
        if self.count > LISTED {
            error.notes.push(format!(
                "there are {} such {} in all",
                self.count, self.noun
            ));
        }
        if self.marks.len() > MAX_MARKS || self.count > MAX_MARKS {
            return error.into();
        }
        let mut marks = Image::new(image.width, image.height, CLEAR);
        for Rect {
            x,
            y,
            width,
            height,
        } in self.marks
        {
            for y in y..y + height {
                marks.pixels[y * image.width + x..][..width].fill(preview::FAULT);
            }
        }
        let name = job.path().file_stem().unwrap_or_default().to_string_lossy();
        Error::from(error).attach(
            format!("{name}-faults.png"),
            preview::outlined(image, &marks).to_png(),
        )
    }
}
