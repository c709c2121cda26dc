// Large saved pages and a large video on the command line: time and peak memory.
import { randomBytes } from 'node:crypto'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { UNPACED_FLAGS } from '../tests/support/doors.mjs'
import { png, post, PROSE, range, shortLink } from '../tests/support/pages.mjs'
import { scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { measuredCommand } from './shared.mjs'

const site = await useStandIn()
const picture = () => Buffer.concat([png(''), randomBytes(200_000)]).toString('base64')
for (const count of [40, 400]) {
  const file = join(scratch(), 'page.html')
  const body = range(count).map(() => `<p>${PROSE}</p><p><img src="data:image/png;base64,${picture()}"></p>`)
  writeFileSync(file, `<h1 id=activity-name>图集</h1><div id=js_content>${body.join('')}</div></html>`)
  console.log(`a SingleFile page of ${(statSync(file).size / 1e6).toFixed(0)} MB: ${await measuredCommand([file])}`)
}

const video = Buffer.concat([Buffer.from('\0\0\0\x18ftypisom'), Buffer.alloc(200e6)])
const video_page_info = { video_id: 'wxv_1', mp_video_trans_info: [{ url: 'https://mpvideo.qpic.cn/a.mp4' }] }
site.serve(({ url }) => (url.pathname === '/a.mp4' ? video : post({ item_show_type: 5, video_page_info })))
console.log(`a video of 200 MB: ${await measuredCommand([shortLink(1), '--save-media', ...UNPACED_FLAGS])}`)
