//! The browser is driven through a pipe, because a DevTools port is open to every local user, and the browser holds the
//! cookie. chromiumoxide speaks only WebSocket, so it gets a door to that pipe: a secret path that admits one caller.

use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::net::Ipv4Addr;
use std::sync::mpsc;
use std::time::Duration;

use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use futures_util::StreamExt;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

/// A stranger who connects and says nothing must not keep the door.
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(2);

struct OnlyPath<'a>(&'a str);

impl Callback for OnlyPath<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if request.uri().path() == self.0 { Ok(response) } else { Err(ErrorResponse::new(None)) }
    }
}

/// Commands for the browser; none closes its pipe, at which it quits.
pub type Commands = mpsc::Sender<Option<String>>;

pub fn commands_into(mut pipe: PipeWriter) -> std::io::Result<Commands> {
    let (commands, queue): (Commands, _) = mpsc::channel();
    let forward = move || {
        queue.iter().map_while(|command| command).try_for_each(|command| pipe.write_all((command + "\0").as_bytes()))
    };
    std::thread::Builder::new().spawn(forward)?;
    Ok(commands)
}

pub fn replies_from(pipe: PipeReader) -> std::io::Result<tokio::sync::mpsc::Receiver<Vec<u8>>> {
    let (heard, hearing) = tokio::sync::mpsc::channel(64);
    let listen =
        move || BufReader::new(pipe).split(0).map_while(Result::ok).try_for_each(|reply| heard.blocking_send(reply));
    std::thread::Builder::new().spawn(listen)?;
    Ok(hearing)
}

/// The door's address, and the task that serves it until either side closes.
pub async fn open(commands: Commands, replies: PipeReader) -> std::io::Result<(String, AbortOnDropHandle<()>)> {
    let mut hearing = replies_from(replies)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let path = format!("/{:032x}", rand::random::<u128>());
    let address = format!("ws://{}{path}", listener.local_addr()?);
    let serve = async move {
        let mut socket = loop {
            let Ok((stream, _)) = listener.accept().await else { return };
            let _ = stream.set_nodelay(true);
            let handshake = async_tungstenite::tokio::accept_hdr_async(stream, OnlyPath(&path));
            if let Ok(Ok(socket)) = tokio::time::timeout(HANDSHAKE_LIMIT, handshake).await {
                break socket;
            }
        };
        drop(listener);
        loop {
            let is_open = tokio::select! {
                reply = hearing.recv() => match reply {
                    Some(reply) => socket.send(Message::text(String::from_utf8_lossy(&reply).into_owned())).await.is_ok(),
                    None => false,
                },
                command = socket.next() => match command {
                    Some(Ok(Message::Text(command))) => commands.send(Some(command.to_string())).is_ok(),
                    other => other.is_some_and(|message| message.is_ok()),
                },
            };
            if !is_open {
                return;
            }
        }
    };
    Ok((address, AbortOnDropHandle::new(tokio::spawn(serve))))
}
