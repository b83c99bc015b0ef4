//! The window, which shows a picture and hears the keyboard.

use std::rc::Rc;
use std::time::Instant;

use tapesmith_source::{Diagnostic, Error, Result};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use super::canvas::Canvas;
use super::keyboard::Keyboard;
use super::{Picture, Player};

/// The most pictures in a row that a slow host leaves out.
const MOST_MISSED: u32 = 9;

/// The host's display, before a window is open on it.
pub struct Display(EventLoop<()>);

struct Application<'a, 'b> {
    title: String,
    player: &'a mut Player<'b>,
    canvas: Option<(Canvas, Rc<Window>)>,
    keyboard: Keyboard,
    /// How many frames have run since one was shown.
    missed: u32,
    result: Result<()>,
}

impl Display {
    pub fn new() -> Result<Display> {
        EventLoop::new().map(Display).map_err(|_| {
            Diagnostic::error("there is no display to open a window on")
                .help(
                    "`tapesmith run --screenshot F.png` and `tapesmith run --gif F.gif` need none",
                )
                .into()
        })
    }

    /// Shows the player's frames until the user quits.
    pub fn show(self, title: String, player: &mut Player) -> Result<()> {
        let mut application = Application {
            title,
            player,
            canvas: None,
            keyboard: Keyboard::default(),
            missed: 0,
            result: Ok(()),
        };
        self.0.run_app(&mut application).map_err(failed)?;
        application.result
    }
}

impl Application<'_, '_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes()
            .with_title(&self.title)
            .with_inner_size(LogicalSize::new(960, 720));
        let window = Rc::new(events.create_window(attributes).map_err(failed)?);
        let canvas = Canvas::new(Rc::clone(&window)).map_err(failed)?;
        self.canvas = Some((canvas, window));
        Ok(())
    }

    fn show_picture(&mut self) -> Result<()> {
        match self.canvas.as_mut().zip(self.player.picture()) {
            Some(((canvas, window), picture)) => draw(canvas, window.inner_size(), &picture),
            None => Ok(()),
        }
    }

    fn stop_on_error(&mut self, result: Result<()>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for Application<'_, '_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let result = self.open(events);
        self.stop_on_error(result, events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            // Another window hears of their release.
            WindowEvent::Focused(false) => self.keyboard = Keyboard::default(),
            // A synthetic press is of a key that was down as the focus came, such as Alt+Tab's.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => {
                self.keyboard.note(&event);
                match event.physical_key {
                    _ if !event.state.is_pressed() => {}
                    PhysicalKey::Code(KeyCode::F10) => events.exit(),
                    PhysicalKey::Code(KeyCode::F5) if !event.repeat => self.player.restart(),
                    PhysicalKey::Code(KeyCode::F6) if !event.repeat => {
                        self.player.is_paused ^= true
                    }
                    PhysicalKey::Code(KeyCode::F9) if !event.repeat => self.player.is_muted ^= true,
                    PhysicalKey::Code(KeyCode::F7) => self.player.must_step = true,
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if Instant::now() >= self.player.due {
            let is_fast = self.keyboard.is_down(KeyCode::F8);
            self.player.advance(&mut self.keyboard, is_fast);
            // A gap in the sound is worse than a missed picture, so a late machine catches up first.
            let is_late = Instant::now() >= self.player.due;
            if is_late && !is_fast && self.missed < MOST_MISSED {
                self.missed += 1;
            } else {
                self.missed = 0;
                let result = self.show_picture();
                self.stop_on_error(result, events);
            }
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.player.due));
    }
}

/// Shows a picture as large as fits, in its own proportions.
fn draw(canvas: &mut Canvas, size: PhysicalSize<u32>, picture: &Picture) -> Result<()> {
    if size.width == 0 || size.height == 0 {
        return Ok(());
    }
    let width = size.width as usize;
    let height = size.height as usize;
    let shown_width = width.min(height * picture.width / picture.height);
    let shown_height = height.min(width * picture.height / picture.width);
    let left = (width - shown_width) / 2;
    let top = (height - shown_height) / 2;
    let columns: Vec<_> = (0..shown_width)
        .map(|x| x * picture.width / shown_width)
        .collect();
    let mut buffer = vec![Canvas::pixel(0); width * height];
    let row_at = |y: usize| y * picture.height / shown_height;
    for y in 0..shown_height {
        let start = (top + y) * width + left;
        if y > 0 && row_at(y) == row_at(y - 1) {
            buffer.copy_within(start - width..start - width + shown_width, start);
            continue;
        }
        let source = &picture.pixels[row_at(y) * picture.width..];
        for (pixel, &column) in buffer[start..].iter_mut().zip(&columns) {
            *pixel = Canvas::pixel(source[column]);
        }
    }
    canvas.show(size, &buffer).map_err(failed)
}

fn failed(error: impl std::fmt::Display) -> Error {
    Diagnostic::error(format!("cannot show the window: {error}")).into()
}
