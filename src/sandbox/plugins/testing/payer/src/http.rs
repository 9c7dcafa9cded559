//! Just enough HTTP. It honours the proxy variables as reqwest does, and dials only loopback.

use std::io::{Error, Read, Result, Write};
use std::{env, net::TcpStream};

pub fn post(url: &str, headers: &str, body: &str) -> Result<(u16, String)> {
    let (scheme, rest) = url.split_once("://").unwrap();
    let (host, path) = rest.split_at(rest.find('/').unwrap());
    let is_exempt = env::var("no_proxy").is_ok_and(|hosts| hosts.contains("127.0.0.1"));
    let proxy = env::var(format!("{scheme}_proxy")).ok().filter(|_| !is_exempt);
    let (peer, line) = match (&proxy, scheme) {
        (Some(proxy), "https") => (&proxy[7..], format!("CONNECT {host}:443")),
        (Some(proxy), _) => (&proxy[7..], format!("POST {url}")),
        (None, _) => (host, format!("POST {path}")),
    };
    if !peer.starts_with("127.0.0.1:") {
        return Err(Error::other("not loopback"));
    }
    let mut stream = TcpStream::connect(peer)?;
    let head = format!("Host: {host}\r\n{headers}Connection: close\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{line} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    let (head, body) = answer.split_once("\r\n\r\n").ok_or(Error::other("no answer"))?;
    Ok((head[9..12].parse().unwrap(), body.into()))
}
