//! Putting pixels in a window on X11. softbuffer is not used here, since it would load Xlib as every
//! command starts, which takes as long as a small assembly does.

use std::borrow::Cow;
use std::error::Error;
use std::rc::Rc;

use winit::dpi::PhysicalSize;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, ScanlinePad};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;

pub struct Canvas {
    connection: RustConnection,
    window: u32,
    context: u32,
    depth: u8,
}

impl Canvas {
    pub fn new(window: Rc<Window>) -> Result<Canvas, Box<dyn Error>> {
        let RawWindowHandle::Xlib(handle) = window.window_handle()?.as_raw() else {
            return Err("it is not on an X11 display".into());
        };
        let window = handle.window as u32;
        let (connection, _) = RustConnection::connect(None)?;
        let depth = connection.get_geometry(window)?.reply()?.depth;
        let context = connection.generate_id()?;
        connection
            .create_gc(context, window, &Default::default())?
            .check()?;
        Ok(Canvas {
            connection,
            window,
            context,
            depth,
        })
    }

    /// `0x00RRGGBB` as `show` takes it.
    pub fn pixel(colour: u32) -> [u8; 4] {
        colour.to_le_bytes()
    }

    /// Shows rows of pixels.
    pub fn show(
        &mut self,
        size: PhysicalSize<u32>,
        pixels: &[[u8; 4]],
    ) -> Result<(), Box<dyn Error>> {
        let image = Image::new(
            size.width.try_into()?,
            size.height.try_into()?,
            ScanlinePad::Pad32,
            self.depth,
            BitsPerPixel::B32,
            ImageOrder::LsbFirst,
            Cow::Borrowed(pixels.as_flattened()),
        )?;
        for request in image.put(&self.connection, self.window, self.context, 0, 0)? {
            request.check()?;
        }
        Ok(())
    }
}
