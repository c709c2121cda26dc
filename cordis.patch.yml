# Mounted by `dsh plugin add` alone. The id is not `wechat-scrape`, which profiles insert themselves:
# such a row takes over from this one.
- insert:
    - id: wechat-scrape-default
      name: dsh-ab-wechat-scrape
