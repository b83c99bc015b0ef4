//! Putting pixels in a window on Windows and macOS.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::PhysicalSize;
use winit::window::Window;

pub struct Canvas(Surface<Rc<Window>, Rc<Window>>);

impl Canvas {
    pub fn new(window: Rc<Window>) -> Result<Canvas, Box<dyn Error>> {
        let context = Context::new(Rc::clone(&window))?;
        Ok(Canvas(Surface::new(&context, window)?))
    }

    /// `0x00RRGGBB` as `show` takes it.
    pub fn pixel(colour: u32) -> u32 {
        colour
    }

    /// Shows rows of pixels.
    pub fn show(&mut self, size: PhysicalSize<u32>, pixels: &[u32]) -> Result<(), Box<dyn Error>> {
        let width = NonZeroU32::try_from(size.width)?;
        self.0.resize(width, NonZeroU32::try_from(size.height)?)?;
        let mut buffer = self.0.buffer_mut()?;
        buffer.copy_from_slice(pixels);
        Ok(buffer.present()?)
    }
}
