//! A PulseAudio server, or PipeWire's stand-in for one. Its protocol needs no system library.
//!
//! The crate's own `Client` clears a megabyte for each message. Unoptimised, as in a project's
//! xtask, that takes longer than the sound lasts, so this speaks the protocol on one plain thread.

use std::convert::Infallible;
use std::error::Error;
use std::io::{BufReader, Read};
use std::os::unix::net::UnixStream;

use pulseaudio::protocol::{self, Command, CommandReply, stream};

use super::speaker::Line;

const RATE: u32 = 48_000;
const BYTES_A_MILLISECOND: u32 = 2 * RATE / 1000;
/// The milliseconds of sound that the server holds. Each time that it runs out, it gets more.
const LEAST_LATENCY: u32 = 50;
const LATENCY_STEP: u32 = 50;
const MOST_LATENCY: u32 = 200;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

/// Plays what comes down the line until the command ends. It returns only to say why it cannot.
pub fn play(line: Line) -> Result<Infallible> {
    let mut server = Server::connect()?;
    let stream: protocol::CreatePlaybackStreamReply = server.ask(playback_stream())?;
    line.open(RATE);
    server.send(stream.channel, &line, stream.requested_bytes)?;
    let mut latency = LEAST_LATENCY;
    loop {
        let message = server.next_message();
        match message.map_err(|_| "the sound server has gone")? {
            Some(Command::Request(request)) => {
                server.send(stream.channel, &line, request.length)?
            }
            Some(Command::Underflow(_)) => {
                line.fade_in();
                latency = (latency + LATENCY_STEP).min(MOST_LATENCY);
                server.tell(resize(stream.channel, latency))?;
            }
            _ => {}
        }
    }
}

fn buffer(latency: u32) -> stream::BufferAttr {
    stream::BufferAttr {
        target_length: latency * BYTES_A_MILLISECOND,
        minimum_request_length: 10 * BYTES_A_MILLISECOND,
        ..Default::default()
    }
}

fn resize(channel: u32, latency: u32) -> Command {
    Command::SetPlaybackStreamBufferAttr(protocol::SetPlaybackStreamBufferAttrParams {
        index: channel,
        buffer_attr: buffer(latency),
        // The device's own buffer stays short, so that all the rest is in hand.
        adjust_latency: false,
        early_requests: true,
    })
}

fn playback_stream() -> Command {
    let mut props = protocol::Props::new();
    props.set(protocol::Prop::MediaName, c"Tapesmith");
    Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
        sample_spec: protocol::SampleSpec {
            format: protocol::SampleFormat::S16Le,
            channels: 1,
            sample_rate: RATE,
        },
        channel_map: protocol::ChannelMap::mono(),
        buffer_attr: buffer(LEAST_LATENCY),
        flags: stream::StreamFlags {
            early_requests: true,
            ..Default::default()
        },
        props,
        ..Default::default()
    })
}

impl Server {
    fn connect() -> Result<Server> {
        let path = pulseaudio::socket_path_from_env();
        let path = path.ok_or("there is no PulseAudio or PipeWire server")?;
        let socket = UnixStream::connect(&path)
            .map_err(|error| format!("cannot reach {}: {error}", path.display()))?;
        let mut server = Server {
            socket: BufReader::new(socket),
            version: protocol::MAX_VERSION,
        };
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let reply: protocol::AuthReply = server.ask(Command::Auth(protocol::AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            // A server that trusts its own user still wants a cookie of the right length.
            cookie: cookie.unwrap_or(vec![0; 256]),
        }))?;
        server.version = server.version.min(reply.version);
        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Tapesmith");
        server.ask::<protocol::SetClientNameReply>(Command::SetClientName(props))?;
        Ok(server)
    }

    fn tell(&mut self, command: Command) -> Result<()> {
        let socket = self.socket.get_mut();
        Ok(protocol::write_command_message(
            socket,
            0,
            &command,
            self.version,
        )?)
    }

    fn ask<R: CommandReply>(&mut self, command: Command) -> Result<R> {
        self.tell(command)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Sends the line's next `length` bytes.
    fn send(&mut self, channel: u32, line: &Line, length: u32) -> Result<()> {
        let mut bytes = Vec::new();
        line.pull(length as usize / 2, |sample| {
            bytes.extend(sample.to_le_bytes())
        });
        if !bytes.is_empty() {
            protocol::write_memblock(self.socket.get_mut(), channel, &bytes, 0)?;
        }
        Ok(())
    }

    /// Waits for a message. It is read whole, so one that the crate does not know does no harm.
    fn next_message(&mut self) -> Result<Option<Command>> {
        let length = protocol::read_descriptor(&mut self.socket)?.length;
        let mut message = vec![0; length as usize];
        self.socket.read_exact(&mut message)?;
        let read = Command::read_tag_prefixed(&mut &message[..], self.version);
        Ok(read.ok().map(|(_, command)| command))
    }
}
