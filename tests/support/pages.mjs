// Small pages in the shapes that WeChat and Sogou send.
import { json, redirect } from './stand-in.mjs'

export const BIZ = 'MzAwMDAwMDAwMQ=='
export const PROSE = '山间的雾在清晨散开，露出一条通往茶园的小路。'
export const shortLink = id => `https://mp.weixin.qq.com/s/${String(id).padStart(22, 'A')}`
export const longLink = (mid, chksm = '&chksm=c0ffee') =>
  `https://mp.weixin.qq.com/s?__biz=${BIZ}&mid=${mid}&idx=1&sn=abcdef${chksm}`
export const ALBUM = `https://mp.weixin.qq.com/mp/appmsgalbum?__biz=${BIZ}&action=getalbum&album_id=1234567890123456789`
export const imageLink = name => `https://mmbiz.qpic.cn/mmbiz_png/${name}/640?wx_fmt=other`
export const png = mark =>
  Buffer.concat([Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), Buffer.from(String(mark))])
export const VERIFICATION = redirect(
  'https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=SECRETTOKEN&target_url=x',
)

export const escapeHtml = text =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;')

/** A value as WeChat's templates write it. */
function literal(value, wrapped) {
  if (typeof value === 'number') return `'${value}' * 1`
  if (Array.isArray(value)) return `[ ${value.map(item => `${literal(item, wrapped)}, `).join('')}]`
  if (typeof value === 'object')
    return `{\n${Object.entries(value)
      .map(([key, item]) => `${key}: ${literal(item, wrapped)},\n`)
      .join('')}}`
  const string = `'${value.replace(/[\n\r"&'<>\\]/g, c => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`)}'`
  return wrapped ? `JsDecode(${string})` : string
}

/** A post in the current template. `data` overrides fields of its data object. */
export function post({
  mid = 100,
  title = `文章 ${mid}`,
  body = `<p>${PROSE}</p>`,
  dom = '',
  wrapped = true,
  script = '',
  ...data
} = {}) {
  const fields = {
    nick_name: '山野笔记',
    title: escapeHtml(title),
    desc: '摘要',
    content_noencode: body,
    cdn_url: '',
    link: '',
    source_url: '',
    author: '编辑部',
    ori_create_time: 1709600000,
    bizuin: BIZ,
    mid,
    idx: 1,
    item_show_type: 0,
    ...data,
  }
  return `<!DOCTYPE html><html><head><title></title><script>var tips = ['已被删除', '请在微信中打开', 'verify']; if (false) location.href = '/';${script}</script></head>
<body><div id="js_content" style="visibility: hidden;">${dom}</div>
<script>var JsDecode = text => text; try { window.cgiDataNew = ${literal(fields, wrapped)}; } catch (e) {}</script></body></html>`
}

/** A post in the template that has only variables. */
export const olderPost = (
  body,
  script = '',
) => `<!DOCTYPE html><html><head><meta property="og:title" content="旧模板" /><meta name="author" content="编辑部" />
<script>var biz = null; var biz = "" || "${BIZ}"; var mid = "" || "" || "77"; var idx = "" || "2";</script></head>
<body><h1 id="activity-name">旧模板</h1><div class="rich_media_content" id="js_content" style="visibility: hidden;">${body}</div><div>页脚</div>
<script>var nickname = htmlDecode("山野笔记"); var ct = "1521515999"; var msg_title = '旧&amp;模板'.html(false);</script><script>${script}</script></body></html>`

export const notice = heading =>
  `<html><body><div class="weui-msg"><h2 class='weui-msg__title warn'> ${heading} </h2></div></body></html>`
export const DELETED = notice('该内容已被发布者删除')

export const midOf = url => Number(url.searchParams.get('mid') ?? url.pathname.replace(/\D/g, ''))
export const range = (count, first = 1) => Array.from({ length: count }, (_, index) => first + index)

/** An album of `mids` with its articles, paged as WeChat pages it. `special` answers for chosen mids. */
export function album(mids, { special = {}, total = mids.length, timeOf = mid => 1_700_000_000 + mid } = {}) {
  return ({ url }) => {
    if (url.pathname !== '/mp/appmsgalbum') return special[midOf(url)] ?? post({ mid: midOf(url) })
    const start = mids.indexOf(Number(url.searchParams.get('begin_msgid'))) + 1
    const item = mid => ({
      title: `文章 ${mid}`,
      url: `${longLink(mid).replace('https', 'http')}#rd`,
      msgid: String(mid),
      itemidx: '1',
      create_time: String(timeOf(mid)),
    })
    const items = mids.slice(start, start + 20).map(item)
    return json({
      base_resp: { ret: 0 },
      getalbum_resp: {
        article_list: items.length > 1 ? items : items[0],
        base_info: start === 0 ? { title: '山野合集', article_count: String(total) } : { is_first_screen: '0' },
        continue_flag: start + 20 < mids.length ? '1' : '0',
      },
    })
  }
}

export function sogouResults(numbers, hasNext = false) {
  const entry =
    number => `<li><div class="txt-box"><h3><a href="/link?url=r${number}..&amp;type=2&amp;query=茶 园&amp;token=T"><em><!--red_beg-->文章<!--red_end--></em> ${number}</a></h3>
<p class="txt-info">摘要 ${number}</p><div class="s-p"><span class="all-time-y2">山野笔记</span><span class="s2"><script>document.write(timeConvert('1709600000'))</script></span></div></div></li>`
  return `<html><body><ul class="news-list">${numbers.map(entry).join('')}</ul>${hasNext ? '<a id="sogou_next" href="?page=2">下一页</a>' : ''}</body></html>`
}

export const sogouHop = number =>
  `<script>var url = ''; url += 'https://mp.w@'; url += 'eixin.qq.com/s?src=11'; url += '&timestamp=17&ver=6&signature=a*b-${number}=&new=1'; window.location.replace(url)</script>`
