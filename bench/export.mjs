// 500 articles with 5,000 pictures of 100 KB, in each format. Compares the EPUB with pandoc's if that is installed.
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { cli, UNPACED_FLAGS } from '../tests/support/doors.mjs'
import { imageLink, longLink, midOf, post, range } from '../tests/support/pages.mjs'
import { picture } from '../tests/support/pictures.mjs'
import { articlesIn, scratch } from '../tests/support/scratch.mjs'
import { useStandIn } from '../tests/support/stand-in.mjs'
import { body, measuredCommand, timed } from './shared.mjs'

const [site, folder, out] = [await useStandIn(), scratch(), scratch()]
const pictures = mid => range(10).map(place => `<p><img data-src="${imageLink(`${mid}-${place}`)}"></p>`)
site.serve(({ url }) =>
  url.host === 'mp.weixin.qq.com'
    ? post({ mid: midOf(url), body: body().replace(/<img[^>]*>/g, '') + pictures(midOf(url)).join('') })
    : picture(400, 250, url.pathname),
)
await cli(['--from', '-', '--output-dir', folder, '--no-image-list', ...UNPACED_FLAGS], {
  input: range(500)
    .map(mid => longLink(mid))
    .join('\n'),
})

for (const ending of ['epub', 'docx', 'html', 'csv']) {
  const to = join(out, `book.${ending}`)
  console.log(
    `${ending}: ${await measuredCommand(['export', '--to', to, '--output-dir', folder])}; ${(statSync(to).size / 1e6).toFixed(0)} MB written`,
  )
}
if (!spawnSync('pandoc', ['--version']).error) {
  const ms = await timed(() =>
    spawnSync(
      'pandoc',
      ['-f', 'gfm+yaml_metadata_block', '--file-scope', '--toc', '-o', join(out, 'pandoc.epub'), ...articlesIn(folder)],
      { cwd: folder },
    ),
  )
  console.log(
    `pandoc's epub: ${(ms / 1000).toFixed(1)} s; ${(statSync(join(out, 'pandoc.epub')).size / 1e6).toFixed(0)} MB written`,
  )
}
