/**
 * All that the command line says, by its English template. A value is the Chinese, or that and the English for the command line
 * where the core's names an argument. `{1}` stands for what fills the template's first place.
 */
export type Catalogue = Record<string, string | [chinese: string, english: string]>

export const catalogue: Catalogue = {
  // The command line's own words
  'Saves WeChat official-account (微信公众号) articles as Markdown.': '把微信公众号文章保存为 Markdown。',
  Usage: '用法',
  Options: '选项',
  Settings: '设置',
  'Web tools': '网页工具',
  '"<link>"…': '"<链接>"…',
  'save articles, or a whole album': '保存文章或整个合集',
  'links.txt': '链接.txt',
  'save every link in a text file': '保存文本文件里的所有链接',
  '<saved page or folder>…': '<另存的网页或文件夹>…',
  'convert pages saved from a browser': '转换浏览器另存的网页',
  '--query "<words>"': '--query "<关键词>"',
  'search; --search-scrape-top 3 saves too': '搜索；加 --search-scrape-top 3 可保存',
  'fetch what is new in your albums': '抓取合集里的新文章',
  'find [words…]': 'find [关键词…]',
  'search or list the saved articles': '搜索或列出已保存的文章',
  'export --to book.epub [words…]': 'export --to 书名.epub [关键词…]',
  'make an EPUB, HTML, Word, PDF or CSV': '导出为 EPUB、HTML、Word、PDF 或 CSV',
  'rebuild [file…]': 'rebuild [文件…]',
  'convert or arrange them again, offline': '离线重新转换、重新整理',
  'serve the tools over MCP': '提供 MCP 服务',
  'read-url <link>': 'read-url <链接>',
  'read any web page': '读取任意网页',
  'Files go into ./wechat-articles, or --output-dir. Put a link in quotes.':
    '文件默认存入 ./wechat-articles，可用 --output-dir 另选。链接请加引号。',
  'Saved articles are not fetched again, so repeat a command to continue it.':
    '已保存的文章不会重复抓取，再运行同一条命令即可继续。',
  'Each command has its own --help. 中文：--lang zh': '每个命令都有自己的 --help。English: --lang en',
  'File paths go to stdout and progress to stderr. Exit status: 0, 1 if any link failed, 2 for a wrong call.':
    '文件路径写到标准输出，进度写到标准错误。退出码：0 成功，1 有链接失败，2 用法有误。',
  'find [options] [words…]': 'find [选项] [关键词…]',
  'Searches or lists the saved articles, with no request.': '搜索或列出已保存的文章，不联网。',
  'update [options]': 'update [选项]',
  'Fetches what is new in the albums and feeds that the folder has been given. It takes every setting.':
    '抓取此文件夹保存过的合集和订阅源里的新文章。所有设置均可使用。',
  'rebuild [options] [file…]': 'rebuild [选项] [文件…]',
  "Converts the saved articles again, and moves them into the folder's layout, with no request. An edited body is never replaced.":
    '重新转换已保存的文章，并按文件夹的命名方式整理，不联网。你改过的正文不会被替换。',
  'export --to FILE [options] [words… | file.md…]': 'export --to 文件 [选项] [关键词… | 文章.md…]',
  'Makes one file of the saved articles, or of some, oldest first, with no request.':
    '把已保存的文章（全部或一部分）从旧到新导出为一个文件，不联网。',
  'mcp [options]': 'mcp [选项]',
  'Serves wechat_scrape and wechat_library over MCP on standard input and output.':
    '通过标准输入输出提供 MCP 工具 wechat_scrape 和 wechat_library。',
  '{} [options] <link>': '{1} [选项] <链接>',
  'no limit': '不限',
  'See --help.': '详见 --help。',
  'There is no command {}.': '没有 {1} 这个命令。',
  'Unknown option {}.': '没有 {1} 这个选项。',
  'Did you mean {}?': '是不是想输入 {1}？',
  '{} takes no value.': '{1} 后面不能跟值。',
  '{} needs a value. Join one that starts with - to it with =.': '{1} 后面需要一个值。以 - 开头的值请用 = 连接。',
  '{} takes a whole number.': '{1} 需要一个整数。',
  '{} takes one of {}.': '{1} 只能是 {2} 之一。',
  '{} takes one link.': '{1} 需要一个链接。',
  'mcp takes only options.': 'mcp 后面只能跟选项。',
  'update takes only options. To follow a link, save it once.':
    'update 后面只能跟选项。要订阅一个链接，先保存一次即可。',
  '--from cannot read {} ({}).': '--from 无法读取 {1}（{2}）。',
  'There are no links in {}. Plain text, CSV, Markdown and HTML are read; save a workbook or document as one of those.':
    '{1} 里没有链接。可读取纯文本、CSV、Markdown 和 HTML；表格或文档请先另存为其中一种。',
  'Stopped. What is saved stays; the same command continues from there.':
    '已停止。已保存的内容都在，再运行同一条命令即可继续。',
  'The output could not be written whole ({}). Check the free space where it goes.':
    '输出没能完整写入（{1}）。请检查目标位置的剩余空间。',
  '{}.': '{1}。',
  ', ': '，',
  '{} search results': '{1} 条搜索结果',
  'The search found no results': '没有搜索到结果',
  '{} saved': '保存 {1} 篇',
  '{} updated': '更新 {1} 篇',
  '{} already saved': '已有 {1} 篇',
  '{} listed': '列出 {1} 篇',
  '{} failed': '失败 {1} 篇',
  '{} pending': '还剩 {1} 篇',
  'No articles in the range asked for': '指定范围内没有文章',
  'saved {}': '已保存 {1}',
  'updated {}': '已更新 {1}',
  'existing {}': '已存在 {1}',
  'failed {}: {} [{}]': '失败 {1}：{2} [{3}]',
  '{} of {}': '{1}/{2}',
  'listed {} in {}': '已列出《{2}》的 {1} 篇',
  'listed {}': '已列出 {1} 篇',
  'waiting {} s before the next request': '等待 {1} 秒后再发请求',
  'cooling down {}': '冷却中 {1}',
  '{} left': '还需 {1}',
  'not saved: {}': '未保存：{1}',
  pending: '尚未下载',
  'paid article, preview only': '付费文章，只有试读部分',
  'its link is temporary': '它的链接是临时链接',
  'your copy is kept at {}': '你的那份保留在 {1}',
  '{} image(s) {}': '{1} 张图片{2}',
  '{} audio or video file(s) {}': '{1} 个音频或视频{2}',
  verified: '已认证',
  saved: '已保存',
  'note {}: {}': '注意 {1}：{2}',
  'contents {}': '目录页 {1}',
  'Folder: {}': '文件夹：{1}',
  'File: {}': '文件：{1}',
  'No sentence matches --focus.': '没有句子与 --focus 相符。',
  'Run the same command again to continue.': '再运行同一条命令即可继续。',
  'Run the same command again in {} s to continue.': '{1} 秒后再运行同一条命令即可继续。',
  'A saved article of {} characters': '这篇文章共 {1} 字',
  'No saved article matches. All words must occur as typed, so try fewer or shorter ones':
    '没有符合条件的文章。每个关键词都必须原样出现，请试试更少或更短的词',
  '{} saved article(s), {} shown': '共 {1} 篇，显示了 {2} 篇',
  '{} saved article(s)': '共 {1} 篇',
  'For more, give --offset {} or a higher --limit.': '要看更多，请加 --offset {1} 或调大 --limit。',
  '{}: {} new': '{1}：新增 {2} 篇',
  'Nothing new in {} list(s).': '{1} 个合集或订阅源都没有新文章。',
  '{} saved article(s) fetched again.': '重新抓取了 {1} 篇已保存的文章。',
  'filtered out [{}] {}': '已过滤 [{1}] {2}',
  'moved {} -> {}': '已移动 {1} -> {2}',
  'left in place {}': '留在原处 {1}',
  'unchanged {}': '没有变化 {1}',
  '{} article(s): {} updated, {} moved, {} failed.': '共 {1} 篇：更新 {2} 篇，移动 {3} 篇，失败 {4} 篇。',
  'This was a preview; nothing was written.': '这只是预览，没有写入任何文件。',
  '{} article(s) exported to {}': '已将 {1} 篇文章导出到 {2}',
  'It lacks {} image(s), each named where it would stand. Give their articles again to store them.':
    '缺少 {1} 张图片，已在原位置注明。再保存一次这些文章即可补上。',

  // Flags
  'A text file to take links from; - is standard input': '从这个文本文件里取链接；- 表示标准输入',
  'Print the whole result as JSON': '以 JSON 输出完整结果',
  "Language of help, progress and errors; else the system's": '帮助、进度和错误的语言；默认随系统',
  'Print the version': '显示版本号',
  'Also serve all the web tools': '同时提供全部网页工具',
  'Also serve these web tools, such as read_url,web_focus': '同时提供这些网页工具，如 read_url,web_focus',
  'A longer body is cut off and flagged': '超过此字节数的内容会被截断并注明',
  'Also fetch again each saved article that has no kept source': '同时重新抓取没有保留原始数据的文章',
  'Also list up to 20 links': '同时列出至多 20 个链接',
  'Also save the whole text to a file': '同时把全文保存为文件',
  'Articles to skip; with file, characters': [
    '跳过多少篇；有 --file 时为跳过多少字',
    'Articles to skip; with --file, characters',
  ],
  'Body format': '正文格式',
  'Character to continue from': '从第几个字继续',
  'Cookie header, sent to mp.weixin.qq.com only': 'Cookie 请求头，只发给 mp.weixin.qq.com',
  'End each file with a list of its images; the folder remembers it': '在文末列出图片；文件夹会记住此设置',
  'Fetch again even if already saved': '即使已保存也重新抓取',
  'First wait before a retry; it doubles each time': '首次重试前等待的毫秒数，此后每次加倍',
  'Folder for the files': '保存到哪个文件夹',
  "Folder for web_focus's save": ['web-focus --save 保存到哪个文件夹', 'Folder for web-focus --save'],
  'Follow redirects': '跟随重定向',
  'Full http or https link': '完整的 http 或 https 链接',
  'Further promotion rules, as JavaScript regular expressions': '额外的推广过滤规则（JavaScript 正则表达式）',
  'Give full content, not only summaries': '给出全文，而不只是摘要',
  'Give the whole text instead': '改为给出全文',
  'HEAD falls back to GET': 'HEAD 不可用时改用 GET',
  'Hosts that bypass the proxy; empty follows NO_PROXY': '不走代理的主机；留空则按 NO_PROXY',
  'How long a page is remembered; a failure for 30 seconds at most': '页面缓存多少秒；失败至多缓存 30 秒',
  'How many of the top results are saved': '保存前几条搜索结果',
  'Keywords to search for through Sogou, instead of a link': '不给链接，改用搜狗搜索这些关键词',
  'Keywords; excerpts then hold only the matching sentences of each article': '关键词；显示每篇文章里与之相符的句子',
  'Largest result that a model is shown, in bytes': '给模型的结果最多多少字节',
  'Least time between two requests to WeChat': '两次请求微信之间至少间隔多少毫秒',
  'Link to an article, an album, a page that lists articles, or a search result':
    '文章、合集、文章列表页或搜索结果的链接',
  'List image links in the result; on unless focus is given': [
    '在结果中列出图片链接；有 --focus 时默认不列',
    'List image links in the result; on unless --focus is given',
  ],
  'Log each request, wait and classification to standard error': '把每次请求、等待和页面判定记到标准错误',
  'Longest block that may be removed for its words': '超过这么多字的段落不会因措辞而被过滤',
  'Longest excerpt in a result; the file is always whole': '结果里的摘录最多多少字；文件总是完整的',
  'Longest file name, in characters; 200 bytes at most in any case': '文件名最多多少字，且不超过 200 字节',
  'Longest wait for a body to fill in the browser': '在浏览器里最多等正文多少毫秒',
  "Longest wait that a server's Retry-After may impose": '服务器的 Retry-After 最多能让我们等多少毫秒',
  'Loopback or private hosts, addresses or ranges that may be fetched': '允许访问的本机或内网主机、地址或网段',
  'Most JSON-LD blocks': '最多多少个 JSON-LD 块',
  'Most articles that one call fetches': '一次最多抓取多少篇',
  'Most articles to list': '最多列出多少篇',
  'Most characters to return': '最多返回多少字',
  'Most entries': '最多多少条',
  'Most image links in a result, per article': '结果里每篇最多列出多少个图片链接',
  'Most links': '最多多少个链接',
  'Most pages of one list; 0 reads an album to its end and follows no "next page" link':
    '一个列表最多读几页；0 表示读完合集，但不跟随“下一页”',
  'Most pages': '最多多少个页面',
  'Most random time added to each pause': '每次间隔最多随机增加多少毫秒',
  'Most redirects followed': '最多跟随几次重定向',
  'Most results of a search': '最多多少条搜索结果',
  'Most rows of each': '每个表格最多多少行',
  'Most sitemaps to fetch': '最多抓取多少个站点地图',
  'Most tables': '最多多少个表格',
  'Name of the dsh credential or environment variable that holds the cookie': '存放 Cookie 的 dsh 凭据或环境变量的名字',
  'Only accounts whose name has this in it': '只要名字里含有这些字的公众号',
  'Only this album, by its title or link': '只要这个合集（标题或链接）',
  'Only articles from this Beijing day on: 2024-03-05, 2024-03 or 2024':
    '只要这天（北京时间）起的文章：2024-03-05、2024-03 或 2024',
  'Only articles up to and including this day': '只要这天及以前的文章',
  'Only list items and search results whose title has one of these words': '只要标题含有其中某个词的条目和搜索结果',
  'Only list items from this Beijing day on: 2024-03-05, 2024-03 or 2024':
    '只要这天（北京时间）起的条目：2024-03-05、2024-03 或 2024',
  'Only list items up to and including this day': '只要这天及以前的条目',
  'Only list titles and dates, and which are saved': '只列出标题、日期和是否已保存',
  'Only save; report counts, failures and new paths': '只保存；仅报告数量、失败和新文件',
  'Only show what would change, and what the filter takes out': '只显示会有哪些变化，以及过滤掉了什么',
  'Only the table at this position, from 1': '只要第几个表格（从 1 数起）',
  'Rows to skip in each': '每个表格跳过多少行',
  'The whole page, with its navigation and all else': '整个页面，包括导航等所有内容',
  'Pass the cache': '不使用缓存',
  'Path of a file, from {title} {date} {year} {month} {account} {album} and /; the folder remembers it':
    '文件路径，可用 {title} {date} {year} {month} {account} {album} 和 /；文件夹会记住',
  'Path of a saved article to read, instead of searching': '不搜索，改为阅读这篇已保存的文章',
  "Path of the browser's program": '浏览器程序的路径',
  'Pause after a refusal': '被拒绝后暂停多少毫秒',
  'Preferred browser: chrome, msedge or chromium; empty takes the first found':
    '首选浏览器：chrome、msedge 或 chromium；留空则用先找到的',
  'Referer of page requests; empty sends none': '页面请求的 Referer；留空则不发送',
  'Remove promotion from the body': '过滤正文里的推广内容',
  'Replace the file if it exists': '文件已存在时覆盖它',
  'Retries after a rate limit, a server error or a broken connection': '遇到限流、服务器错误或断线时重试几次',
  'Send back the cookies that WeChat sets': '带上微信设置的 Cookie',
  'Several such links': '多个这样的链接',
  'Shortest text that is saved, where there is no image or media': '没有图片或音视频时，正文至少多少字才保存',
  "Store audio and WeChat's own video too, up to 2 GB each": '同时保存音频和微信自己的视频，每个至多 2 GB',
  'Store images beside the articles': '把图片保存在文章旁边',
  'The file to make: .epub, .html, .docx, .pdf or .csv': '要生成的文件：.epub、.html、.docx、.pdf 或 .csv',
  "The last result's next, to go on with what is pending": '上次结果里的 next，用来继续未完成的部分',
  'Time after which a call returns what it has; 0 is no limit': '多少毫秒后结束并报告已完成的部分；0 表示不限',
  'Time limit of one request, its body included': '每个请求（含下载）最多多少毫秒',
  'Title of the book; else that of its album, its account or its one article':
    '书名；默认用合集名、公众号名或唯一那篇文章的标题',
  'Treat each link as a list, and save the articles it links to': '把链接当作列表，保存它所链接的文章',
  'User agent of every request': '所有请求的 User-Agent',
  'When a browser is used': '何时使用浏览器',
  'Words that must all occur, separated by spaces': '必须全部出现的关键词，用空格分开',
  'Words that the answer would contain, in the language of the page': '答案里会出现的词，用网页的语言',
  'http, https or socks5 proxy; empty follows HTTPS_PROXY and its kin, "direct" uses none':
    'http、https 或 socks5 代理；留空则按 HTTPS_PROXY 等，"direct" 表示直连',
  'markdown keeps headings, links, code and tables': 'markdown 会保留标题、链接、代码和表格',
  'Read the main content of a web page, without navigation or adverts. A long page is cut at a paragraph; continue with offset.':
    [
      '读取网页的正文，不含导航和广告。长页面会在段落处截断，可用 --offset 继续。',
      'Read the main content of a web page, without navigation or adverts. A long page is cut at a paragraph; continue with --offset.',
    ],
  'List the links of a web page with their text, absolute and each once.':
    '列出网页里的链接及其文字，地址完整且不重复。',
  'List the entries of an RSS, Atom or JSON feed.': '列出 RSS、Atom 或 JSON 订阅源的条目。',
  'Show the HTTP status, headers and redirect chain of a link without reading its body. Any status is a result.':
    '显示链接的 HTTP 状态、响应头和重定向过程，不下载内容。',
  'Give the tables of a web page as rows of cells, with spans expanded.': '按行给出网页里的表格，合并的单元格会展开。',
  'Give what a web page says about itself: title, canonical link, language, Open Graph, Twitter, hreflang, feeds, icons, JSON-LD.':
    '给出网页的元数据：标题、规范链接、语言、Open Graph、Twitter、hreflang、订阅源、图标、JSON-LD。',
  "List a site's pages from its sitemaps, given any of its pages, its robots.txt or a sitemap.":
    '根据站点地图列出网站的页面；可给任一页面、robots.txt 或站点地图。',
  'Read only the sentences of a web page that match focus, in page order. Far shorter than the page.':
    '只按原顺序读出网页里与关键词相符的句子，比全文短得多。',

  // Wrong settings and arguments
  'must be true or false': '只能是 true 或 false',
  'must be text': '必须是文字',
  'must be a whole number, {min} or more': '必须是不小于 {1} 的整数',
  'must be a whole number from {min} to {max}': '必须是 {1} 到 {2} 之间的整数',
  'must be a list': '必须是列表',
  'has an item that {problem}': '有一项不对：{1}',
  'must be one of {}': '只能是 {1} 之一',
  'must be one line': '只能有一行',
  'must name a folder; "." is the current one': '必须是文件夹的名字；"." 表示当前文件夹',
  'must look like http://127.0.0.1:7890 or socks5://127.0.0.1:1080':
    '应当形如 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080',
  'has {{}, which is none of {known}': '里的 {{1} 无法识别，可用的有 {2}',
  'must be a path inside outputDir, such as "{account}/{date} {title}"':
    '必须是 --output-dir 之内的路径，如 "{account}/{date} {title}"',
  'must end in a name that differs between articles, such as "{date} {title}". Put it in quotes':
    '的最后一段必须每篇文章都不同，如 "{date} {title}"。请加上引号',
  'may have 8 folders and 200 characters at most': '最多 8 层文件夹、200 个字符',
  'is over {MAX_QUERY_CHARS} characters. Search for a few keywords': '超过了 {1} 个字。请只用几个关键词',
  'words is too long. Search for a few keywords.': [
    '关键词太长了。请只用几个关键词。',
    'The words are too long. Search for a few keywords.',
  ],
  'since ({first}) is after until ({last}). Swap them.': [
    '--since（{1}）晚于 --until（{2}）。请对调。',
    '--since ({1}) is after --until ({2}). Swap them.',
  ],
  '{name} "{}" {cause}. Write the year first: 2024-03-05, 2024年3月5日, 2024-03 or 2024.': [
    '{1} "{2}" {3}。请把年份写在最前：2024-03-05、2024年3月5日、2024-03 或 2024。',
    '{1} "{2}" {3}. Write the year first: 2024-03-05, 2024年3月5日, 2024-03 or 2024.',
  ],
  'could be read in more than one order': '分不清年月日',
  'is not a date': '不是日期',
  'promoPatterns: {source:?} cannot be used ({error}). Correct or simplify the pattern.':
    '--promo-patterns：{1} 无法使用（{2}）。请改正或简化它。',
  'Nothing to do. Give a link in url or urls, or words to search for in query.': [
    '没有要做的事。请给出链接，或用 --query 给出要搜索的词。',
    'Nothing to do. Give a link, or words to search for in --query.',
  ],
  'Nothing is known to be pending under this next. Give the link or the query again.': [
    '这个 --next 下没有未完成的内容。请重新给出链接或搜索词。',
    'Nothing is known to be pending under this --next. Give the link or the query again.',
  ],
  'cookieCredential names a credential or environment variable that is not set. Set it, or leave cookieCredential empty.':
    '--cookie-credential 所指的环境变量没有设置。请设置它，或去掉这个选项。',
  'The configured {name} holds a character that a header cannot carry. Copy it again, as one line.':
    '设置的 {1} 里有请求头不允许的字符。请重新复制，且只占一行。',
  'The proxy address is malformed. Set proxy, or HTTPS_PROXY, to something like http://127.0.0.1:7890 or socks5://127.0.0.1:1080.':
    [
      '代理地址格式不对。--proxy 或 HTTPS_PROXY 应当形如 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080。',
      'The proxy address is malformed. Set --proxy, or HTTPS_PROXY, to something like http://127.0.0.1:7890 or socks5://127.0.0.1:1080.',
    ],

  // Links and pages
  "{cause}. Copy the whole link again; an article's looks like https://mp.weixin.qq.com/s/…":
    '{1}。请重新复制完整的链接；文章链接形如 https://mp.weixin.qq.com/s/…',
  'There is no http or https link in this': '这里面没有 http 或 https 链接',
  'It is not a link ({error})': '这不是链接（{1}）',
  'The short link has lost its id': '短链接缺少编号',
  'The album link has no album_id; in a shell, put the link in quotes':
    '合集链接缺少 album_id；在命令行里请给链接加上引号',
  "It leads to WeChat's verification page": '它指向微信的验证页',
  'The link lacks __biz or mid, so it was cut short; in a shell, put the link in quotes':
    '链接缺少 __biz 或 mid，应该是被截断了；在命令行里请给链接加上引号',
  'Only http and https links are read': '只能读取 http 和 https 链接',
  'A link may not carry a user name or password. Remove them from it.': '链接里不能带用户名或密码，请去掉。',
  'WeChat refused the request and asks for verification. Wait some minutes before trying again; what is saved is not fetched again. If it keeps happening, raise minIntervalMs, set a cookie, or save the page from your browser and convert the file.':
    [
      '微信拒绝了请求，要求验证。请过几分钟再试，已保存的不会重复抓取。如果反复出现，请调大 --min-interval-ms、设置 --cookie，或用浏览器另存网页后再转换。',
      'WeChat refused the request and asks for verification. Wait some minutes before trying again; what is saved is not fetched again. If it keeps happening, raise --min-interval-ms, set --cookie, or save the page from your browser and convert the file.',
    ],
  "This page opens only inside WeChat, and an account's history cannot be listed from outside it. Use a link to one of its albums (合集), or search with query.":
    [
      '这个页面只能在微信里打开，在微信之外无法列出历史文章。请改用它的合集链接，或用 --query 搜索。',
      "This page opens only inside WeChat, and an account's history cannot be listed from outside it. Use a link to one of its albums (合集), or search with --query.",
    ],
  'The publisher has deleted this article. Search for its title: another account may have reposted it.':
    '文章已被发布者删除。可以搜索标题，也许有别的公众号转载过。',
  'The account has been closed or banned, and its articles went with it. Search for the title: another account may have reposted it.':
    '公众号已注销或被封禁，文章也随之消失。可以搜索标题，也许有别的公众号转载过。',
  'WeChat has removed this article after a complaint or review, and it will not come back. Ask the author for a copy.':
    '文章因投诉或审核被微信删除，不会恢复。可以向作者要一份。',
  'The account is being moved, and its articles are offline meanwhile. Try again another day.':
    '公众号正在迁移，文章暂时无法访问。请改天再试。',
  "The account has moved, and the page gives no usable new address. Search for the article's title.":
    '公众号已迁移，页面没有给出可用的新地址。请搜索文章标题。',
  'WeChat says that this article cannot be viewed for now. Try again another day.':
    '微信提示这篇文章暂时无法查看。请改天再试。',
  'The author has made this article private. Only the author can open it again; ask for a copy.':
    '作者已把文章设为私密，只有作者能重新公开。可以向作者要一份。',
  'This temporary link has expired. Search again for a fresh one, or copy the permanent link from WeChat.':
    '临时链接已过期。请重新搜索，或从微信里复制永久链接。',
  'WeChat does not know this link (参数错误); it is probably cut short or mistyped. Copy it again from WeChat.':
    '微信不认识这个链接（参数错误），多半是不完整或输错了。请从微信里重新复制。',
  'WeChat reported an error of its own. Try again later.': '微信自己出错了。请稍后再试。',
  'WeChat asks for verification on a long link that has no chksm. Open the article in WeChat, choose Copy Link (复制链接), and use that short link.':
    '长链接缺少 chksm，微信要求验证。请在微信里打开文章，选“复制链接”，改用那个短链接。',
  'The page says: "{}"': '页面上写着：“{1}”',
  "The page has an article's title but no body, which a browser must fill in. Give its link to wechat_scrape with renderer on auto, or save the page once it has fully loaded.":
    [
      '页面只有标题，正文要靠浏览器加载。请给出文章链接并使用 --renderer auto，或等网页完全加载后再另存。',
      "The page has an article's title but no body, which a browser must fill in. Give its link with --renderer auto, or save the page once it has fully loaded.",
    ],
  'The page is over 32 MB, eight times a real article. Check that it is the right file or link.':
    '页面超过 32 MB，是正常文章的八倍。请确认文件或链接没有给错。',
  'The page is empty: no article, list or notice. Check the link in a browser, or try again later.':
    '页面是空的，没有文章、列表或提示。请在浏览器里检查链接，或稍后再试。',
  'The page is not a WeChat article and links to none. Check the link in a browser. The page says: "{}"':
    '这不是微信文章，也没有指向文章的链接。请在浏览器里检查。页面上写着：“{1}”',
  'The page links to no WeChat articles. To save the page itself, leave list off.': [
    '页面里没有微信文章的链接。要保存它本身，请去掉 --list。',
    'The page links to no WeChat articles. To save the page itself, leave --list off.',
  ],
  'The link leads from one forwarding page to the next without reaching an article. Copy it again from WeChat.':
    '链接一再跳转，始终到不了文章。请从微信里重新复制。',
  'The page only forwards to another. Fetch that one: {}': '这个页面只是跳转页，请改用：{1}',
  'The page ends before its article does, so nothing was saved. Fetch or save it again.':
    '页面不完整，文章没到结尾就断了，因此没有保存。请重新抓取或另存。',
  'The page {excess}, so it was not read. Open it in a browser instead.': '页面{1}，因此没有读取。请用浏览器打开。',
  'nests its tags more than {MAX_DEPTH} deep': '的标签嵌套超过 {1} 层',
  'has far more markup than any real page': '的标签比正常页面多得多',
  'The article has only {chars} characters{cause}, so no file was written. {remedy} to keep it.': [
    '文章{2}只有 {1} 个字，因此没有保存。要保留它，请{3}。',
    'The article has only {1} characters{2}, so no file was written. {3} to keep it.',
  ],
  ' once its promotion was removed': '过滤推广后',
  'Turn filterAds off, or lower minBodyChars,': [
    '加 --no-filter-ads 或调小 --min-body-chars',
    'Give --no-filter-ads, or lower --min-body-chars,',
  ],
  'Lower minBodyChars': '调小 --min-body-chars',
  "The article's body stayed empty in the browser too. Raise renderWaitMs, or check the link in WeChat.":
    '在浏览器里正文也是空的。请调大 --render-wait-ms，或在微信里检查链接。',
  'If it opens in WeChat, please report it with this copy, which has no secrets: {file}':
    '如果它在微信里能打开，请附上这份不含隐私信息的副本向我们反馈：{1}',
  'The saved copy is kept: {}': '已保存的那份还在：{1}',

  // Lists and searches
  "WeChat knows no such album; it may have been deleted. Copy the album's link again from one of its articles.":
    '微信里没有这个合集，可能已被删除。请从其中一篇文章重新复制合集链接。',
  'The account has no such home page. Use a link to one of its albums (合集), or search with query.': [
    '公众号没有这个主页。请改用它的合集链接，或用 --query 搜索。',
    'The account has no such home page. Use a link to one of its albums (合集), or search with --query.',
  ],
  'WeChat answered the list request with error {other}. Check the link, or try again later.':
    '微信对列表请求返回了错误 {1}。请检查链接，或稍后再试。',
  "The list's page holds no list. Check the link in a browser.": '列表页里没有列表。请在浏览器里检查链接。',
  'This is a list, not an article, and lists are followed one level deep. Give its link in a call of its own.':
    '这是列表而不是文章，列表里的列表不会继续展开。请单独给出它的链接。',
  'The album says that it has {total} articles, but WeChat listed only {found}. The others may be withdrawn or hidden; check again another day.':
    '合集标明有 {1} 篇，但微信只列出了 {2} 篇。其余的可能已删除或隐藏，请改天再看。',
  "No entry of this feed links to a WeChat article. To read another site's feed, use web_feed.": [
    '这个订阅源里没有微信文章的链接。其他网站的订阅源请用 web-feed 读取。',
    "No entry of this feed links to a WeChat article. To read another site's feed, use web-feed.",
  ],
  '{} follows no album or feed. Save one into it first, or set outputDir.':
    '{1} 还没有订阅任何合集或订阅源。请先保存一个，或用 --output-dir 另选文件夹。',
  'Sogou refused the request and asks for verification; this does not mean that there are no results. Wait some minutes and search again, or use direct links.':
    '搜狗拒绝了请求，要求验证；这不代表没有结果。请过几分钟再搜，或直接给出链接。',
  'Sogou answered with a page that is neither results nor "no results". Try again later, or use direct links.':
    '搜狗返回的页面既不是搜索结果，也不是“无结果”。请稍后再试，或直接给出链接。',
  'This Sogou link no longer leads to a WeChat article; such links expire. Search again for a fresh one.':
    '这个搜狗链接已经过期，不再指向微信文章。请重新搜索。',

  // The network and the browser
  '{host} is a loopback, private or link-local address, which is not fetched. If you trust it, add it to allowHosts.':
    '{1} 是本机或内网地址，不会访问。如果你信任它，请把它加入 --allow-hosts。',
  'The answer broke off, or was damaged on the way. Try again.': '响应中断了，或在途中损坏。请重试。',
  'The link still redirects after {} hops, probably in a loop. Check it in a browser.':
    '链接重定向了 {1} 次仍未结束，可能是循环。请在浏览器里检查。',
  'The answer is over {} MB once unpacked, far more than a real page or image. Check the link in a browser.':
    '响应解压后超过 {1} MB，远大于正常的页面或图片。请在浏览器里检查链接。',
  'The certificate of {host} is not trusted ({cause}). If a proxy inspects your traffic, name its root certificate in NODE_EXTRA_CA_CERTS.':
    '{1} 的证书不受信任（{2}）。如果代理会解密流量，请在 NODE_EXTRA_CA_CERTS 里给出它的根证书。',
  '{host} could not be reached through the proxy ({cause}). Check that the proxy is running, and the proxy setting or HTTPS_PROXY.':
    [
      '无法通过代理连接 {1}（{2}）。请确认代理正在运行，并检查 --proxy 或 HTTPS_PROXY。',
      '{1} could not be reached through the proxy ({2}). Check that the proxy is running, and --proxy or HTTPS_PROXY.',
    ],
  'The name {host} could not be resolved. Check the link and your connection; if you need a proxy, set proxy or HTTPS_PROXY.':
    [
      '无法解析域名 {1}。请检查链接和网络；如需代理，请设置 --proxy 或 HTTPS_PROXY。',
      'The name {1} could not be resolved. Check the link and your connection; if you need a proxy, set --proxy or HTTPS_PROXY.',
    ],
  '{host} could not be reached ({cause}). Check your connection; if you need a proxy, set proxy or HTTPS_PROXY.': [
    '无法连接 {1}（{2}）。请检查网络；如需代理，请设置 --proxy 或 HTTPS_PROXY。',
    '{1} could not be reached ({2}). Check your connection; if you need a proxy, set --proxy or HTTPS_PROXY.',
  ],
  'The connection to {host} broke before the answer was complete ({cause}). Try again.':
    '与 {1} 的连接在响应完成前断开了（{2}）。请重试。',
  '{} did not finish answering within {timeout_ms} ms. Try again, or raise timeoutMs.':
    '{1} 在 {2} 毫秒内没有响应完毕。请重试，或调大 --timeout-ms。',
  '{host} answered HTTP {status}. Wait some minutes, and raise minIntervalMs if it happens again.':
    '{1} 返回了 HTTP {2}。请等几分钟；如果再次出现，请调大 --min-interval-ms。',
  '{host} answered HTTP {status}. {remedy}.': '{1} 返回了 HTTP {2}。{3}。',
  "The fault is the server's; try again later": '这是服务器的问题，请稍后再试',
  'Check the link in a browser': '请在浏览器里检查链接',
  'TLS could not be set up ({error}). Check NODE_EXTRA_CA_CERTS.':
    '无法初始化 TLS（{1}）。请检查 NODE_EXTRA_CA_CERTS。',
  'This page needs a browser to fill in its body, but {cause}. Install Chrome, Edge or Chromium, or set browserPath to one.':
    '这个页面要靠浏览器加载正文，但{1}。请安装 Chrome、Edge 或 Chromium，或用 --browser-path 指定。',
  'browserPath ({path}) is not a program': '--browser-path（{1}）不是可执行程序',
  'none was found': '没有找到浏览器',
  'The browser could not show the page ({cause}). Try again, check browserPath and the proxy, or save the page from your own browser and convert the file.':
    '浏览器无法显示页面（{1}）。请重试，检查 --browser-path 和代理，或用自己的浏览器另存网页后再转换。',
  'it did not start in time': '没能及时启动',
  'it ended at once': '刚启动就退出了',
  'it ended': '它退出了',
  'it stopped answering': '它不再响应',
  'it ran out of memory': '内存不足',
  'it closed the page': '它关闭了页面',
  'the page did not load within {} ms': '页面在 {1} 毫秒内没有加载出来',
  'Requests are held back for a cool-down after a refusal, so nothing more was asked.':
    '被拒绝后正在冷却，因此没有再发请求。',
  'Two requests were refused, so the call stopped rather than press on. Wait ten minutes or more before going on. If refusals persist, raise minIntervalMs or set a cookie.':
    [
      '两次请求都被拒绝，因此停了下来。请至少等十分钟再继续。如果一直被拒绝，请调大 --min-interval-ms 或设置 --cookie。',
      'Two requests were refused, so the call stopped rather than press on. Wait ten minutes or more before going on. If refusals persist, raise --min-interval-ms or set --cookie.',
    ],
  'One link after another failed as {}, so the call stopped. Check the connection and the proxy, and whether the network asks for a login, before going on.':
    '链接接连失败（{1}），因此停了下来。请先检查网络和代理，以及网络是否需要登录。',

  // Saved pages, images, audio and video
  'The folder holds over {MAX_ENTRIES} files. Name the subfolder that has the saved pages.':
    '文件夹里有超过 {1} 个文件。请指定存放网页的子文件夹。',
  'The folder holds no saved pages (.html, .mhtml or .webarchive). Name another.':
    '文件夹里没有另存的网页（.html、.mhtml 或 .webarchive）。请换一个。',
  'The file cannot be read ({error}). Give the path of a saved .html page, or a link.':
    '无法读取文件（{1}）。请给出另存网页的路径，或者链接。',
  'The file is over 256 MB, far more than a saved article. Check that it is the right one.':
    '文件超过 256 MB，远大于另存的文章。请确认没有给错。',
  'The {kind} is damaged, cut short, or holds no page. Copy or save it again.':
    '这个{1}已损坏、不完整，或里面没有网页。请重新复制或另存。',
  'web archive': '网页归档',
  'MHTML file': 'MHTML 文件',
  "The saved file holds none of the post's text. Save the page again from a browser, or give its link.":
    '另存的文件里没有正文。请用浏览器重新另存，或给出链接。',
  "Pictures are missing from the saved file, and are marked in the text. Keep the page's _files folder beside it, or save it again once they have all loaded, and use refresh.":
    [
      '另存的文件里缺少图片，已在正文中注明。请把 _files 文件夹放在网页旁边，或等图片全部加载后重新另存，再加 --refresh 运行。',
      "Pictures are missing from the saved file, and are marked in the text. Keep the page's _files folder beside it, or save it again once they have all loaded, and use --refresh.",
    ],
  "The image's address is malformed. Use refresh to fetch the article again.": [
    '图片地址格式不对。请加 --refresh 重新抓取文章。',
    "The image's address is malformed. Use --refresh to fetch the article again.",
  ],
  'The address answered with something that is not an image. Try again later.': '该地址返回的不是图片。请稍后再试。',
  '{} It has failed twice, and is left alone for a day unless refresh is set.': [
    '{1}它已失败两次，一天之内不再尝试，除非加 --refresh。',
    '{1} It has failed twice, and is left alone for a day unless --refresh is given.',
  ],
  'It came inside a page, and its file is gone. Give the saved page again, or use refresh.': [
    '它是随网页带来的，而文件已不在了。请再给出那份另存的网页，或加 --refresh。',
    'It came inside a page, and its file is gone. Give the saved page again, or use --refresh.',
  ],
  'The host sent one and the same picture for several addresses, which is its placeholder. Try again later.':
    '服务器对多个地址返回了同一张图，那是它的占位图。请稍后再试。',
  'Plain text has no links to put audio or video on. Save the article as Markdown.':
    '纯文本里无法链接音频或视频。请把文章保存为 Markdown。',
  "The article's page gives no file for this video; it may have been removed. Check it in WeChat.":
    '文章页面没有给出这个视频的文件，可能已被删除。请在微信里查看。',
  'It is over 2 GB, so it was not stored. Play it in WeChat.': '它超过了 2 GB，因此没有保存。请在微信里播放。',
  'The download broke off. Call again to go on with it.': '下载中断了。再运行一次即可续传。',
  'Another call is storing it. Call again once that has ended.': '另一个任务正在保存它。请等那边结束后再运行。',
  'The address answered with something that is neither audio nor video. Try again later.':
    '该地址返回的不是音频或视频。请稍后再试。',

  // The folder
  "{} could not be used ({error}). Check the folder's permissions and free space, or choose another outputDir.":
    '无法使用 {1}（{2}）。请检查文件夹的权限和剩余空间，或用 --output-dir 另选。',
  "{} could not be written ({error}). Check the folder's permissions and free space.":
    '无法写入 {1}（{2}）。请检查文件夹的权限和剩余空间。',
  'outputDir cannot be used: {} is a file, not a folder. Choose another outputDir.':
    '{1} 是文件而不是文件夹。请用 --output-dir 另选。',
  'outputDir holds over {} folders, and saved articles are looked for only in that many. Choose a folder of its own.':
    '--output-dir 下有超过 {1} 个文件夹，只会在这么多个里查找已保存的文章。请使用专门的文件夹。',
  'No name could be taken in {} after {MAX_TRIES} tries. Check the folder, or choose another outputDir.':
    '在 {1} 里试了 {2} 次都没能创建文件。请检查该文件夹，或用 --output-dir 另选。',
  'Its file was removed while the call ran. Call again to fetch it anew.':
    '它的文件在运行期间被删除了。再运行一次即可重新抓取。',
  'The call stopped because files cannot be written. Mend that before going on.':
    '文件无法写入，因此停了下来。请先解决再继续。',
  'The folder cannot be written, so another call would start from the top. Narrow it with since, until or match.': [
    '文件夹无法写入，下次运行会从头开始。请用 --since、--until 或 --match 缩小范围。',
    'The folder cannot be written, so another call would start from the top. Narrow it with --since, --until or --match.',
  ],
  'The filter or layout settings did not change {count} already saved article(s): `wechat-scrape rebuild` with the same settings applies them.':
    '过滤或命名设置没有作用于已保存的 {1} 篇文章；用同样的设置运行 wechat-scrape rebuild 即可应用。',
  'Its kept source is damaged. Restore that from a backup, or delete it and run update with refresh.': [
    '为它保留的原始数据已损坏。请从备份恢复，或删除后运行 update --refresh。',
    'Its kept source is damaged. Restore that from a backup, or delete it and run update --refresh.',
  ],
  '{} is not a saved article in {}. Give the path that a search of the folder shows.':
    '{1} 不是 {2} 里已保存的文章。请使用 find 显示的路径。',
  'There is no saved article in {}. Set outputDir to the folder that has them.':
    '{1} 里没有已保存的文章。请用 --output-dir 指定文章所在的文件夹。',
  'There is no folder {}. Save an article first, or set outputDir.':
    '文件夹 {1} 不存在。请先保存一篇文章，或用 --output-dir 指定。',
  '{} file(s) could not be read, such as {}. Check their permissions.':
    '有 {1} 个文件无法读取，如 {2}。请检查它们的权限。',
  '{} file(s) with no kept source cannot be converted again: refresh fetches the source, and update --refresh does so for the whole folder.':
    [
      '{1} 个文件没有保留原始数据，无法重新转换；加 --refresh 可以重新抓取，update --refresh 则针对整个文件夹。',
      '{1} file(s) with no kept source cannot be converted again: --refresh fetches the source, and update --refresh does so for the whole folder.',
    ],
  '{} file(s) that you have edited stay as you wrote them.': '你改过的 {1} 个文件保持原样。',
  '{} file(s) that are read-only, links, or of a later release are left alone.':
    '{1} 个文件是只读的、是链接，或来自更新的版本，没有改动。',
  '{} file(s) that you have moved, renamed or linked to files of your own stay where they are; name one to move it.':
    '你移动过、改过名或链接了自己文件的 {1} 个文件留在原处；要移动哪个，请单独指定。',
  'It changed meanwhile, or its new name is taken by something that is no article. Run rebuild again.':
    '它刚被改动过，或新名字已被别的东西占用。请再运行一次 rebuild。',

  // Export
  'Name the file to export to, ending in .epub, .html, .docx, .pdf or .csv.': [
    '请用 --to 给出要导出的文件，以 .epub、.html、.docx、.pdf 或 .csv 结尾。',
    'Name the file to export to with --to, ending in .epub, .html, .docx, .pdf or .csv.',
  ],
  '{} exists already. Choose another name, or set overwrite.': [
    '{1} 已经存在。请换一个名字，或加 --overwrite 覆盖。',
    '{1} exists already. Choose another name, or give --overwrite.',
  ],
  "{} could not be written ({error}). Close it if it is open, and check the folder's permissions and free space.":
    '无法写入 {1}（{2}）。如果它正被打开，请先关闭，并检查文件夹的权限和剩余空间。',
  'No saved article in {} matches, so no file was made. Try fewer conditions, or set outputDir.':
    '{1} 里没有符合条件的文章，因此没有生成文件。请减少条件，或用 --output-dir 另选文件夹。',
  '{unread} formula(s) of {} could not be typeset, and are shown as TeX.':
    '《{2}》里有 {1} 个公式无法排版，以 TeX 源码显示。',
  'An image of {title} is not stored in the folder, or cannot be shown: {name}':
    '《{1}》里有一张图片没有保存在文件夹里，或无法显示：{2}',
  'A drawing in {} is shown without its lettering, which the other formats keep.':
    '《{1}》里有一幅矢量图的文字没能显示，其他格式会保留。',
  'A PDF is made by a browser, and none was found. Install Chrome, Edge or Chromium, or set browserPath to one.':
    '生成 PDF 需要浏览器，但没有找到。请安装 Chrome、Edge 或 Chromium，或用 --browser-path 指定。',
  'The browser could not make the PDF ({cause}). Export fewer articles, or export .html and print that.':
    '浏览器没能生成 PDF（{1}）。请减少文章数量，或导出 .html 后自行打印。',

  // Web tools
  'This is not a readable RSS, Atom or JSON feed. web_meta lists the feeds that a page has.': [
    '这不是可读的 RSS、Atom 或 JSON 订阅源。web-meta 可以列出网页的订阅源。',
    'This is not a readable RSS, Atom or JSON feed. web-meta lists the feeds that a page has.',
  ],
  "This is not a sitemap: it has no urlset or sitemapindex. Try web_links on the site's home page.": [
    '这不是站点地图：里面没有 urlset 或 sitemapindex。可以对网站首页使用 web-links。',
    "This is not a sitemap: it has no urlset or sitemapindex. Try web-links on the site's home page.",
  ],
  'The content type is {}, which this tool does not read. {remedy}.': [
    '内容类型是 {1}，这个工具不读取。{2}。',
    'The content type is {1}, which this tool does not read. {2}.',
  ],
  'Try web_feed or web_sitemap': ['请试试 web-feed 或 web-sitemap', 'Try web-feed or web-sitemap'],
  'web_headers can still describe it': ['仍可用 web-headers 查看它的信息', 'web-headers can still describe it'],
  'The page has next to no text without its scripts, so it needs a browser, which these tools do not use.':
    '不运行脚本时页面几乎没有文字，需要浏览器，而这些工具不使用浏览器。',
  'The page is larger than maxBytes, and only its start was read.': '页面大于 --max-bytes，只读取了开头。',
  'focus is empty. Give the words that the answer would contain, or set full.': [
    '没有给出关键词。请给出答案里会出现的词，或加 --full。',
    'No words were given. Give those that the answer would contain, or --full.',
  ],
  'This is the start of the page. For the rest, call read_url with mode markdown and offset {}.': [
    '这是页面的开头。其余部分请用 read-url --mode markdown --offset {1} 读取。',
    'This is the start of the page. For the rest, run read-url --mode markdown --offset {1}.',
  ],
  'This is the whole text.': '这是全文。',
  "This starts at the link's #fragment. Leave that off for what comes before.":
    '从链接里 # 所指的位置开始。去掉它即可读到之前的内容。',
  'Nothing matched, so this is an outline. Try the words that the page would use, or set full.': [
    '没有相符的内容，这是页面的提纲。请改用页面里会出现的词，或加 --full。',
    'Nothing matched, so this is an outline. Try the words that the page would use, or --full.',
  ],
  'Kept {} of {} sentences; […] marks what was left out. Set full for the whole text.': [
    '{2} 句中保留了 {1} 句，[…] 表示略去的部分。加 --full 可看全文。',
    'Kept {1} of {2} sentences; […] marks what was left out. Give --full for the whole text.',
  ],
  'There is no table {wanted}: the page has {}. Leave table out to see them.': [
    '没有第 {1} 个表格，页面里共有 {2} 个。去掉 --table 即可查看。',
    'There is no table {1}: the page has {2}. Leave --table out to see them.',
  ],
  'There is no http or https link in url. Give a full link, such as https://example.com/page.': [
    '没有 http 或 https 链接。请给出完整的链接，如 https://example.com/page。',
    'That is no http or https link. Give a full link, such as https://example.com/page.',
  ],
  'The site has refused a request, so nothing is asked of it for {seconds} s more. Try again then.':
    '网站拒绝过请求，{1} 秒内不再访问它。请到时再试。',
  'No answer came within maxCallMs. Try again, or raise it.': '在 --max-call-ms 之内没有得到响应。请重试，或调大它。',

  // Faults of our own
  'An internal error occurred ({cause}). Please report it, with the link or file.':
    '发生了内部错误（{1}）。请附上链接或文件向我们反馈。',
  'The native core of dsh-ab-wechat-scrape cannot be loaded on {}: {}. Reinstall it with optional dependencies on, or build it from source with Rust (npm run build).':
    '无法在 {1} 上加载 dsh-ab-wechat-scrape 的内核：{2}。请重新安装并保留可选依赖，或用 Rust 从源码构建（npm run build）。',
}
