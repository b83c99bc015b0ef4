//! The WD179x family of disk controllers, with one drive.
//!
//! Modelled: restoring and seeking, and reading and writing one sector at a byte every 32 cycles,
//! with lost bytes and CRCs. Left out: the time that the head and the disk take to get into place,
//! interrupts, write protection and the other commands, which find no record.

use std::sync::Arc;

use tapesmith_tape::{OricDisk, Sector};

const BUSY: u8 = 0x01;
const REQUEST: u8 = 0x02;
const LOST_DATA: u8 = 0x04;
const BAD_CRC: u8 = 0x08;
const NOT_FOUND: u8 = 0x10;

const BYTE_CYCLES: u64 = 32;
/// From a command to its first byte: about the gap between a sector's ID and its data.
const SEARCH_CYCLES: u64 = 32 * BYTE_CYCLES;

#[derive(Clone)]
pub struct Controller {
    /// Shared between copies of a machine until one of them writes.
    pub disk: Arc<OricDisk>,
    pub side: u8,
    /// The track that the head is on.
    head: u8,
    status: u8,
    track: u8,
    sector: u8,
    data: u8,
    transfer: Option<Transfer>,
}

#[derive(Clone, Copy)]
struct Transfer {
    sector: Sector,
    is_write: bool,
    /// How many bytes have passed the head.
    done: usize,
    /// When the next one does.
    due: u64,
}

impl Controller {
    pub fn new(disk: OricDisk) -> Controller {
        Controller {
            disk: Arc::new(disk),
            side: 0,
            head: 0,
            status: 0,
            track: 0,
            sector: 1,
            data: 0,
            transfer: None,
        }
    }

    /// Whether it waits for its data register to be read or written.
    pub fn requests_data(&mut self, t: u64) -> bool {
        self.advance(t);
        self.status & REQUEST != 0
    }

    pub fn read(&mut self, t: u64, register: u16) -> u8 {
        self.advance(t);
        match register {
            0 => self.status,
            1 => self.track,
            2 => self.sector,
            _ => {
                self.status &= !REQUEST;
                self.data
            }
        }
    }

    pub fn write(&mut self, t: u64, register: u16, value: u8) {
        self.advance(t);
        match register {
            0 => self.command(t, value),
            1 => self.track = value,
            2 => self.sector = value,
            _ => {
                self.status &= !REQUEST;
                self.data = value;
            }
        }
    }

    fn command(&mut self, t: u64, command: u8) {
        match command >> 4 {
            0xD => self.end(0),
            _ if self.transfer.is_some() => {}
            0x0 => (self.head, self.track, self.status) = (0, 0, 0),
            0x1 => {
                let steps = self.data.wrapping_sub(self.track);
                self.head = self.head.wrapping_add(steps);
                self.track = self.data;
                self.status = 0;
            }
            0x8 => self.begin(t, false),
            0xA => self.begin(t, true),
            _ => self.status = NOT_FOUND,
        }
    }

    fn begin(&mut self, t: u64, is_write: bool) {
        let found = self.disk.find(self.side, self.head, self.sector);
        let found = found.filter(|_| self.head == self.track);
        self.transfer = found.map(|sector| Transfer {
            sector,
            is_write,
            done: 0,
            due: t + SEARCH_CYCLES,
        });
        self.status = match found {
            Some(_) if is_write => BUSY | REQUEST,
            Some(_) => BUSY,
            None => NOT_FOUND,
        };
    }

    fn end(&mut self, faults: u8) {
        self.transfer = None;
        self.status = self.status & !BUSY | faults;
    }

    /// Turns the disk up to `t`.
    fn advance(&mut self, t: u64) {
        while let Some(now) = self.transfer.filter(|transfer| transfer.due <= t) {
            self.transfer = Some(Transfer {
                done: now.done + 1,
                due: now.due + BYTE_CYCLES,
                ..now
            });
            if self.status & REQUEST != 0 {
                self.status |= LOST_DATA;
            }
            if now.is_write {
                self.write_byte(now.sector, now.done);
            } else {
                self.read_byte(now.sector, now.done);
            }
        }
    }

    fn read_byte(&mut self, sector: Sector, index: usize) {
        match self.disk.data(sector).get(index) {
            Some(&byte) => {
                self.data = byte;
                self.status |= REQUEST;
            }
            None if self.disk.is_intact(sector) => self.end(0),
            None => self.end(BAD_CRC),
        }
    }

    fn write_byte(&mut self, sector: Sector, index: usize) {
        let disk = Arc::make_mut(&mut self.disk);
        let is_late = self.status & REQUEST != 0;
        if index == Sector::SIZE {
            disk.seal(sector);
            self.end(0);
        } else if index == 0 && is_late {
            self.end(0);
        } else {
            disk.data_mut(sector)[index] = if is_late { 0 } else { self.data };
            self.status |= if index + 1 < Sector::SIZE { REQUEST } else { 0 };
        }
    }
}
