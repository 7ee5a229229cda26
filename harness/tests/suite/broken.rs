//! A target that is badly broken gets the right verdict, in bounded time and memory.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use crate::command::{Folder, assert_has};
use crate::servers::{Scripted, operation_of, reply};
use crate::support::file_of;

const CHUNKED: &str = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";

/// What `check` says of a target that does this with the socket of each DescribeLimits, and refuses other calls.
fn checked(status: i32, misbehave: fn(&mut TcpStream) -> io::Result<()>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let serve = move |mut socket: TcpStream| {
        let mut request = [0; 8192];
        let length = socket.read(&mut request)?;
        if String::from_utf8_lossy(&request[..length]).contains("DescribeLimits") {
            return misbehave(&mut socket);
        }
        socket.write_all(b"HTTP/1.1 400 X\r\nconnection: close\r\nx-amzn-errortype: X\r\ncontent-length: 0\r\n\r\n")?;
        io::copy(&mut socket, &mut io::sink()).map(drop)
    };
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|it| drop(std::thread::spawn(move || serve(it))))
    });
    let folder = Folder::new();
    folder.write("s.yaml", file_of(&[("a", "{call: DescribeLimits}")]));
    let deadline = if status == 3 { "1s" } else { "60s" };
    folder.run(&format!("check s.yaml --target {address} --deadline {deadline}"), status)
}

#[test]
fn silence_and_a_trickle_are_inconclusive() {
    assert_has(&checked(3, |socket| io::copy(socket, &mut io::sink()).map(drop)), &["no reply before the deadline"]);
    let trickle = checked(3, |socket| {
        socket.write_all(CHUNKED.as_bytes())?;
        loop {
            socket.write_all(b"1\r\n \r\n")?;
            std::thread::sleep(Duration::from_millis(50));
        }
    });
    assert_has(&trickle, &["no reply before the deadline"]);
}

#[test]
fn a_closed_socket_garbage_and_a_cut_body_fail() {
    for misbehave in [
        (|_| Ok(())) as fn(&mut TcpStream) -> _,
        |socket| socket.write_all(b"\x00\xff SSH-2.0\r\n"),
        |socket| socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"),
    ] {
        assert_has(&checked(1, misbehave), &["DescribeLimits: the exchange broke off"]);
    }
}

#[test]
fn a_gigabyte_is_not_read() {
    let announced = checked(1, |socket| {
        socket.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 1073741824\r\n\r\n[")?;
        io::copy(socket, &mut io::sink()).map(drop)
    });
    let endless = checked(1, |socket| {
        let chunk = format!("100000\r\n{}\r\n", " ".repeat(0x10_0000));
        socket.write_all(CHUNKED.as_bytes())?;
        std::iter::repeat(()).try_for_each(|()| socket.write_all(chunk.as_bytes()))
    });
    [announced, endless].iter().for_each(|printed| assert_has(printed, &["the reply is over 32 MiB"]));
}

#[test]
fn a_reply_that_would_swell_in_memory_is_not_read() {
    let printed = checked(1, |socket| {
        let body = format!(r#"{{"More": [{}0]}}"#, "0,".repeat(1_000_000));
        write!(socket, "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len())?;
        io::copy(socket, &mut io::sink()).map(drop)
    });
    assert_has(&printed, &["the reply has over 200000 values"]);
}

#[test]
fn pages_without_end_are_cut_off_by_number_or_by_size() {
    for (padding, status, cause) in [(0, 1, "the pages never end"), (8 << 20, 3, "the replies fill too much memory")] {
        let (pages, padding) = (AtomicUsize::new(0), " ".repeat(padding));
        let target = Scripted::start(0, move |request| match operation_of(request) {
            "ListShards" => {
                let token = pages.fetch_add(1, Ordering::Relaxed);
                reply(200, format!(r#"{{"Shards": [], "NextToken": "{token}", "More": "{padding}"}}"#))
            }
            _ => reply(400, json!({"__type": "X"})),
        });
        let folder = Folder::new();
        folder.write("s.yaml", file_of(&[("a", "{pages: ListShards, with: {StreamName: $name}}")]));
        assert_has(&folder.run(&format!("check s.yaml --target {}", target.url), status), &[cause]);
    }
}
