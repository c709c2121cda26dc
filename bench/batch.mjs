// Full-size gzipped pages through the dsh tool. The stand-in has a thread of its own, so that it does not hold up the host.
import { once } from 'node:events'
import { isMainThread, parentPort, Worker } from 'node:worker_threads'
import { mounted } from '../tests/support/doors.mjs'
import { midOf, range, shortLink } from '../tests/support/pages.mjs'
import { standIn } from '../tests/support/stand-in.mjs'
import { body, fullPage, gzipped, timed } from './shared.mjs'

if (!isMainThread) {
  const site = await standIn()
  const content = body()
  const pages = range(200).map(mid => gzipped(fullPage(mid, content)))
  site.serve(({ url }) => pages[midOf(url) - 1])
  parentPort.postMessage({ env: site.env, size: pages[0].body.length })
  await once(parentPort, 'message')
  process.exit()
}

const server = new Worker(new URL(import.meta.url))
const [{ env, size }] = await once(server, 'message')
Object.assign(process.env, env)
const urls = range(200).map(shortLink)

async function batch(count, config) {
  const { scrape } = await mounted(null, { maxArticles: 200, ...config })
  return timed(async () => {
    if ((await scrape({ urls: urls.slice(0, count) })).articles.length !== count) throw new Error('not all saved')
  })
}

console.log(
  `unpaced: ${(200_000 / (await batch(200))).toFixed(0)} pages a second, each ${(size / 1e6).toFixed(2)} MB gzipped`,
)
await new Promise(resolve => setTimeout(resolve, 500))
console.log(
  `paced, 21 pages 500 ms apart: ${((await batch(21, { minIntervalMs: 500 })) / 10_000).toFixed(3)}x the sum of the pauses`,
)
server.postMessage('done')
