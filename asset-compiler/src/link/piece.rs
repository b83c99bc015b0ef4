//! What the linker places.

use tapesmith_machine::Bank;
use tapesmith_program::RegionKind;

use crate::link::Entry;

/// Code, data or space that is placed whole, and left out unless something uses one of its labels.
/// Small pieces pack better: make one for each routine, and for each frame and shift of a sprite.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Unique in a build; of two pieces with one name the first is kept. By custom, its main label.
    pub name: String,
    /// What it holds.
    pub body: Body,
    /// The entry whose bytes it counts among, and whose `at` and `bank` it follows. Shared pieces
    /// have none.
    pub owner: Option<Entry>,
    /// Its address is a multiple of this.
    pub align: u32,
    /// It crosses no 256-byte boundary.
    pub within_page: bool,
    /// It is the first to go into contended memory.
    pub cold: bool,
    /// It is the one that lies at its entry's `at`.
    pub leads: bool,
    /// It lies where no paging can hide it, whatever its entry's `at` and `bank` say.
    pub in_view: bool,
    /// It never goes into contended memory.
    pub uncontended: bool,
    /// It writes to the paging port.
    pub pages: bool,
    /// Its use, for the memory map and for crash reports.
    pub kind: RegionKind,
}

/// The contents of a [`Piece`].
#[derive(Clone, Debug)]
pub enum Body {
    /// Assembly in the dialect `z80` or `xa`, with no origin. Other pieces see its global labels,
    /// but not its `equ`s. Its size must not depend on where it or any other piece is.
    Source(String),
    /// Bytes, labelled with the piece's name.
    Bytes(Vec<u8>),
    /// So many bytes that the tape does not load, labelled with the piece's name.
    Space(u32),
}

impl Piece {
    /// Assembly source.
    pub fn source(name: impl Into<String>, text: impl Into<String>) -> Piece {
        Piece::new(name.into(), Body::Source(text.into()), RegionKind::Runtime)
    }

    /// Bytes under the label `name`.
    pub fn bytes(name: impl Into<String>, bytes: Vec<u8>) -> Piece {
        Piece::new(name.into(), Body::Bytes(bytes), RegionKind::Data)
    }

    /// Uninitialised space under the label `name`.
    pub fn space(name: impl Into<String>, size: u32) -> Piece {
        Piece::new(name.into(), Body::Space(size), RegionKind::Buffer)
    }

    fn new(name: String, body: Body, kind: RegionKind) -> Piece {
        Piece {
            name,
            body,
            owner: None,
            align: 1,
            within_page: false,
            cold: false,
            leads: false,
            in_view: false,
            uncontended: false,
            pages: false,
            kind,
        }
    }

    /// What users know it as: its entry, or else its name without the marks of a private label.
    pub fn title(&self) -> &str {
        self.owner
            .as_ref()
            .map_or(self.name.trim_start_matches('_'), |owner| &owner.name)
    }

    /// Counts it among the bytes of `entry`.
    pub fn owned_by(self, entry: &Entry) -> Piece {
        Piece {
            owner: Some(entry.clone()),
            ..self
        }
    }

    /// Starts it at a multiple of `align`, a power of two.
    pub fn aligned(self, align: u32) -> Piece {
        Piece { align, ..self }
    }

    /// Keeps it inside one 256-byte page.
    pub fn within_page(self) -> Piece {
        Piece {
            within_page: true,
            ..self
        }
    }

    /// Marks it as seldom used.
    pub fn cold(self) -> Piece {
        Piece { cold: true, ..self }
    }

    /// Keeps it in view whatever is paged. It still counts among its entry's bytes.
    pub fn in_view(self) -> Piece {
        Piece {
            in_view: true,
            ..self
        }
    }

    /// The entry whose `at` and `bank` it follows.
    pub fn follows(&self) -> Option<&Entry> {
        self.owner.as_ref().filter(|_| !self.in_view)
    }

    /// The bank that it must lie in.
    pub fn bank(&self) -> Option<Bank> {
        self.follows()?.bank
    }

    /// Makes it the first of its entry's pieces.
    pub fn leading(self) -> Piece {
        Piece {
            leads: true,
            ..self
        }
    }
}

/// Pieces to choose from.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The pieces.
    pub pieces: Vec<Piece>,
    /// Further names for labels, at no cost: `("ball_erase", "__erase_16x16")`.
    pub aliases: Vec<(String, String)>,
    /// Further names whose meaning depends on what else is linked.
    pub forks: Vec<(String, Fork)>,
}

/// A choice between two labels, by whether a third is linked for some other reason.
#[derive(Clone, Debug)]
pub struct Fork {
    /// The label that decides.
    pub when: String,
    /// The label to take if it is linked.
    pub then: String,
    /// The label to take if it is not.
    pub otherwise: String,
}

impl Library {
    /// Adds a piece.
    pub fn add(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    /// Makes `name` mean `label`.
    pub fn alias(&mut self, name: impl Into<String>, label: impl Into<String>) {
        self.aliases.push((name.into(), label.into()));
    }

    /// Makes `name` mean `then` if the label `when` is linked anyway, and `otherwise` if not.
    pub fn alias_if(
        &mut self,
        name: impl Into<String>,
        when: impl Into<String>,
        then: impl Into<String>,
        otherwise: impl Into<String>,
    ) {
        let fork = Fork {
            when: when.into(),
            then: then.into(),
            otherwise: otherwise.into(),
        };
        self.forks.push((name.into(), fork));
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: Library) {
        self.pieces.extend(other.pieces);
        self.aliases.extend(other.aliases);
        self.forks.extend(other.forks);
    }
}
