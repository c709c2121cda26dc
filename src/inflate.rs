//! gzip and deflate, in the forms that servers send and browsers take.

use std::io::Read;

use flate2::bufread::{DeflateDecoder, GzDecoder, GzEncoder, ZlibDecoder};

pub const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

pub enum Unpacked {
    Whole(Vec<u8>),
    /// The first `max` bytes of more.
    TooLong(Vec<u8>),
    /// What came before the data broke off.
    Broken(Vec<u8>),
}

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    GzEncoder::new(bytes, flate2::Compression::default()).read_to_end(&mut packed).expect("memory can be read");
    packed
}

/// Reads every member, and ignores what follows the last.
pub fn gzip(mut packed: &[u8], max: usize) -> Unpacked {
    // A page packs to about a fifth, and growing the buffer would cost more than unpacking.
    let mut bytes = Vec::with_capacity(max.min(packed.len() * 6));
    loop {
        match append(GzDecoder::new(&mut packed), bytes, max) {
            Unpacked::Whole(so_far) if packed.starts_with(GZIP_MAGIC) => bytes = so_far,
            unpacked => return unpacked,
        }
    }
}

/// HTTP's `deflate` should have a zlib header, and often has none.
pub fn deflate(packed: &[u8], max: usize) -> Unpacked {
    if packed.first_chunk().is_some_and(|&header| header[0] & 0x0f == 8 && u16::from_be_bytes(header) % 31 == 0) {
        append(ZlibDecoder::new(packed), Vec::new(), max)
    } else {
        append(DeflateDecoder::new(packed), Vec::new(), max)
    }
}

fn append(decoder: impl Read, mut bytes: Vec<u8>, max: usize) -> Unpacked {
    match decoder.take((max + 1 - bytes.len()) as u64).read_to_end(&mut bytes) {
        Ok(_) if bytes.len() > max => {
            bytes.truncate(max);
            Unpacked::TooLong(bytes)
        }
        Ok(_) => Unpacked::Whole(bytes),
        Err(_) => Unpacked::Broken(bytes),
    }
}
