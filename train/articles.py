"""The labelled articles, and the product's view of them."""

import collections
import functools
import html
import json
import random
import subprocess
import unicodedata
from pathlib import Path

import brotli

HERE = Path(__file__).resolve().parent


def load(path):
    return [json.loads(line) for line in brotli.decompress(Path(path).read_bytes()).decode().split("\n") if line]


def lines_of(name):
    return (HERE / name).read_text("utf-8").splitlines()


def letters(text):
    return "".join(c for c in unicodedata.normalize("NFKC", text) if c.isalnum())


class Product:
    """Runs `features.rs`, built with the weights that are in the tree now."""

    def __init__(self, articles):
        command = ["cargo", "run", "--quiet", "--example", "features"]
        self.process = subprocess.Popen(command, cwd=HERE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.grams = functools.cache(lambda text: self.ask(do="grams", text=text))
        for number, article in enumerate(articles):
            article["number"] = number
            self.ask(do="read", **{key: article[key] for key in ("account", "title", "html")})

    def ask(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


def align(article, texts):
    """For each of the product's lines, the numbers of the labelled lines that it is made of."""
    keys = [letters(line) for line in article["lines"]]
    owners = [number for number, key in enumerate(keys, 1) for _ in key]
    starts = {start for start in range(len(owners)) if start == 0 or owners[start] != owners[start - 1]}
    whole, cursor, found = "".join(keys), 0, []
    for key in map(letters, texts):
        at = nearest = whole.find(key, cursor) if key else -1
        # A short text may also stand inside a line that the product's view leaves out.
        while at > cursor + 3 and at not in starts:
            at = whole.find(key, at + 1)
        at = nearest if at < 0 and len(key) > 8 else at
        found.append(collections.Counter(owners[at : at + len(key)]) if at >= 0 else {})
        cursor = at + len(key) if at >= 0 else cursor
    return found


def prose_of(articles):
    return [
        line
        for article in articles
        if "promo" in article
        for number, line in enumerate(article["lines"][5:-15], 6)
        if 15 < len(line) < 150 and line.endswith("。") and number not in article["promo"] + article["unsure"]
    ]


def made_up_outlines(articles):
    """Short articles, of which the corpus has few, with real headings in the usual looks, and lines that only seem to be some."""
    chance, prose = random.Random(0), prose_of(articles)
    headings = (article["lines"][number - 1] for article in articles for number in article.get("headings", []))
    titles = [title for title in headings if 2 <= len(title) <= 12 and title.isalpha() and title[0] not in "一二三四五六七八九第"]
    bold, large = "<p><strong>{}</strong></p>", '<p style="font-size: 22px"><strong>{}</strong></p>'
    looks = [(f"<h{level}>{{}}</h{level}>", "") for level in (1, 2, 3, 4)] + [(large, ""), (large, "0{}\n")] * 2
    looks += [(bold, numbering) for numbering in ("{1}、", "（{1}）", "{}. ", "0{} ", "0{}\n")]
    for index in range(250):
        rows, kinds = [], chance.sample(looks, chance.choice((1, 1, 2)))
        add_prose = lambda least: rows.extend((line[-chance.choice((20, 40, 150)) :], "<p>{}</p>", False) for line in chance.sample(prose, chance.randint(least, 2)))
        rows += [("作者｜编辑部", chance.choice(looks)[0], False)] * (index % 8 == 0)
        add_prose(0)
        for number in range(1, chance.randint(2, 5)):
            for markup, numbering in kinds:
                title = numbering.format(number, "一二三四"[number - 1]) + chance.choice(titles)
                rows += [(line, markup, True) for line in title.split("\n")]
                add_prose(1)
                rows += [(chance.choice(prose)[-14:], bold, False)] * (chance.random() < 0.2)
        yield {
            "id": "made-up", "account": str(index), "title": "", "lines": [text for text, _, _ in rows],
            "html": "".join(markup.format(html.escape(text)) for text, markup, _ in rows), "promo": [], "unsure": [],
            "headings": [number for number, row in enumerate(rows, 1) if row[2]], "maybeHeadings": [],
        }  # fmt: skip


def made_up_prompts(articles):
    """Plain articles, short and long, that have one of our own prompts or ordinary sentences at an edge or in the middle."""
    chance, prose = random.Random(0), prose_of(articles)
    for name, is_prompt in (("prompts.txt", True), ("sentences.txt", False)):
        for text in lines_of(name):
            for place in ("head", "head", "middle", "foot", "foot"):
                if is_prompt and place == "middle":
                    continue
                lines = chance.sample(prose, chance.choice((1, 3, 8, 20)))
                at = {"head": 0, "middle": len(lines) // 2, "foot": len(lines)}[place]
                lines.insert(at, text)
                yield {
                    "id": "made-up", "account": text, "title": "", "lines": lines, "unsure": [],
                    "html": "".join(f"<p>{html.escape(line)}</p>" for line in lines), "promo": [at + 1] * is_prompt,
                }  # fmt: skip
