// A loopback stand-in for the real hosts, reached as users behind a proxy reach them.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { join } from 'node:path'
import selfsigned from 'selfsigned'
import { scratch } from './scratch.mjs'

const HOSTS = [
  'mp.weixin.qq.com',
  'weixin.sogou.com',
  'mmbiz.qpic.cn',
  'res.wx.qq.com',
  'mpvideo.qpic.cn',
  'example.com',
  'blog.example.com',
]

async function certificates() {
  const options = { keyType: 'ec', algorithm: 'sha256', notBeforeDate: new Date(Date.now() - 3_600_000) }
  const ca = await selfsigned.generate([{ name: 'commonName', value: 'Stand-in root' }], {
    ...options,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  })
  const leaf = await selfsigned.generate([{ name: 'commonName', value: HOSTS[0] }], {
    ...options,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames: HOSTS.map(value => ({ type: 2, value })) },
    ],
  })
  const caFile = join(scratch(), 'ca.pem')
  writeFileSync(caFile, ca.cert)
  return { caFile, key: leaf.private, cert: leaf.cert }
}

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  server.unref()
  server.on('connection', socket => socket.unref())
  return `http://127.0.0.1:${server.address().port}`
}

/**
 * `site.answer = request => reply` decides each answer. A reply is a body, `{ status, headers, body }`,
 * or a function that takes over the response. `site.requests` records what was asked.
 */
export async function standIn() {
  const { caFile, key, cert } = await certificates()
  const site = { requests: [], tunnels: [], answer: () => undefined, caFile }
  async function handle(incoming, response) {
    const url = new URL(incoming.url, `https://${incoming.headers.host}`)
    const request = { url, method: incoming.method, headers: incoming.headers, at: performance.now() }
    site.requests.push(request)
    const reply = (await site.answer(request)) ?? { status: 404, body: 'not here' }
    if (typeof reply === 'function') return reply(response)
    const {
      status = 200,
      headers,
      body,
    } = typeof reply === 'string' || Buffer.isBuffer(reply) ? { body: reply } : reply
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(body)
  }
  const secure = https.createServer({ key, cert }, handle)
  const proxy = http.createServer(handle).on('connect', (request, socket) => {
    site.tunnels.push(request)
    socket
      .on('error', () => {})
      .setNoDelay()
      .write('HTTP/1.1 200 Connection established\r\n\r\n')
    secure.emit('connection', socket)
  })
  site.proxy = await listen(proxy)
  site.env = {
    https_proxy: site.proxy,
    http_proxy: site.proxy,
    no_proxy: '',
    NO_PROXY: '',
    NODE_EXTRA_CA_CERTS: caFile,
  }
  /** Starts afresh with `answer`. */
  site.serve = answer => Object.assign(site, { answer, requests: [], tunnels: [] })
  site.asked = (path = /./) => site.requests.filter(({ url }) => path.test(url.pathname))
  site.articleRequests = () => site.asked(/^\/s(\/|$)/)
  return site
}

/** A stand-in that every request of this process, and of its children, goes to. They share a pace in a home of their own. */
export async function useStandIn() {
  const [site, home] = [await standIn(), scratch()]
  Object.assign(process.env, site.env, { HOME: home, USERPROFILE: home })
  return site
}

export const redirect = (location, status = 302) => ({ status, headers: { location } })
export const json = value => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) })
