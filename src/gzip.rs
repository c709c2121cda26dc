//! Unpacking a post takes ten times as long as converting it, so it is done in one piece where that is possible.

use std::io::Read;

pub enum Unpacked {
    Whole(Vec<u8>),
    /// The first `max` bytes of more.
    TooLong(Vec<u8>),
    /// What came before the data broke off.
    Broken(Vec<u8>),
}

pub fn unpack(packed: &[u8], max: usize) -> Unpacked {
    if let Some(whole) = in_one_piece(packed, max) {
        return Unpacked::Whole(whole);
    }
    let mut bytes = Vec::new();
    match flate2::bufread::MultiGzDecoder::new(packed).take(max as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length > max => {
            bytes.truncate(max);
            Unpacked::TooLong(bytes)
        }
        Ok(_) => Unpacked::Whole(bytes),
        Err(_) => Unpacked::Broken(bytes),
    }
}

/// libdeflate is faster than a stream, but needs the size beforehand and reads one member only. The trailer tells both.
fn in_one_piece(packed: &[u8], max: usize) -> Option<Vec<u8>> {
    let (rest, size) = packed.split_last_chunk()?;
    let (size, checksum) = (u32::from_le_bytes(*size) as usize, u32::from_le_bytes(*rest.last_chunk()?));
    let mut bytes = (size <= max).then(|| vec![0; size])?;
    let length = libdeflater::Decompressor::new().gzip_decompress(packed, &mut bytes).ok()?;
    (length == size && libdeflater::crc32(&bytes) == checksum).then_some(bytes)
}
