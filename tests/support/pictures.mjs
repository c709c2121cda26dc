// Pictures that really decode, and a look into zip archives.
import { createHash } from 'node:crypto'
import { crc32, deflateSync, inflateRawSync } from 'node:zlib'

const number = value => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
const chunk = (name, data) => {
  const named = Buffer.concat([Buffer.from(name), data])
  return Buffer.concat([number(data.length), named, number(crc32(named))])
}

/** Grey noise, which packs no better than a photograph. */
export function picture(width, height, seed = 0) {
  const rows = createHash('shake128', { outputLength: (width + 1) * height })
    .update(String(seed))
    .digest()
  for (let row = 0; row < height; row++) rows[row * (width + 1)] = 0
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([number(width), number(height), Buffer.of(8, 0, 0, 0, 0)])),
    chunk('IDAT', deflateSync(rows, { level: 0 })),
    chunk('IEND', Buffer.alloc(0)),
  ])
}

/** One transparent pixel. */
export const WEBP = Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64')

/** The entries by name, in the order in which they are stored. */
export function unzipped(zip) {
  const entries = {}
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50;) {
    const [size, nameLength] = [zip.readUInt32LE(at + 18), zip.readUInt16LE(at + 26)]
    const start = at + 30 + nameLength + zip.readUInt16LE(at + 28)
    const data = zip.subarray(start, start + size)
    entries[zip.toString('utf8', at + 30, at + 30 + nameLength)] = zip.readUInt16LE(at + 8)
      ? inflateRawSync(data)
      : data
    at = start + size
  }
  return entries
}
