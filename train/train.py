"""python train/train.py <train.jsonl.br> [outline|promo] [--verbose]

From articles, writes the weights of the outline and of the promotion filter; from web pages, those of the extractor. Reports how
each does on accounts or sites held out in turn.
"""

import collections
import os
import platform
import sys

# Wider vectors or more threads round differently, and the trees magnify that. NumPy reads these as it is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "2"
if platform.machine() in ("x86_64", "AMD64"):
    os.environ.update(OPENBLAS_CORETYPE="Haswell", NPY_DISABLE_CPU_FEATURES="X86_V4 AVX512_ICL AVX512_SPR")

import pages
from articles import HERE, Product, align, letters, lines_of, load, made_up_outlines, made_up_prompts
from learning import Trees, Wording, fold_of

VERBOSE = "--verbose" in sys.argv
# Random thresholds make smoother trees, which carry over better to other accounts.
PROMO_TREES = {"rounds": 260, "min_data_in_leaf": 40, "bagging_fraction": 0.7, "bagging_freq": 1, "extra_trees": True, "feature_fraction": 0.7}


def train(product, task, articles, label_of, views, strength, phrases=(), **settings):
    """Yields each article in each view with its lines, and the product's verdicts on held-out ratings.

    `label_of(article, number)` gives a labelled line's label and weight. `phrases` are further texts with their labels.
    """
    ask = lambda article, **more: product.ask(do=task, article=article["number"], **{"scores": {}, **views[0], **more})
    examples = {}
    for article in articles:
        article["own"] = ask(article)["lines"]
        article["parts"] = align(article, [text for text, _ in article["own"]])
        article["labels"] = [label_of(article, max(parts, key=parts.get)) if parts else (0, 0) for parts in article["parts"]]
        # A link's words are another article's title, and an account's footer must count once, not once an article.
        for (text, is_link), (label, weight) in zip(article["own"], article["labels"]):
            if weight and not is_link:
                examples[article["account"], text] = (text, label, weight, fold_of(article["account"]))
    wording = Wording(product.grams, [*examples.values(), *((text, label, 1, -1) for text, label in phrases)], strength)

    table, spans = [], []
    for article in articles:
        fold = fold_of(article["account"])
        scores = wording.scores([text for text, _ in article["own"]], fold)
        for view in views:
            rows = ask(article, scores=scores, **view)["rows"]
            # One long footer must not outweigh a hundred short ones.
            share = min(1, (12 / max(1, sum(label for label, _ in article["labels"]))) ** 0.5)
            spans.append((article, view, scores, len(table), len(table) + len(rows)))
            for at, features in rows:
                label, weight = article["labels"][at]
                table.append((features, label, weight * (share if label else 1), fold))
    trees = Trees(*zip(*table), **settings)
    (HERE.parent / "src/wechat" / task / "weights.bin").write_bytes(wording.pack() + trees.pack())
    for article, view, scores, start, end in spans:
        verdicts = ask(article, scores=scores, ratings=trees.held_out[start:end].tolist(), **view)["verdicts"]
        covered = collections.Counter()
        for parts, verdict in zip(article["parts"], verdicts):
            covered.update(parts if verdict else {})
        yield article, view, covered


def tell(what, article, number):
    if VERBOSE:
        print(f"{what} {article['title'][:12]} {number}/{len(article['lines'])}: {article['lines'][number - 1][:70]}")


def outline(corpus):
    articles = [article for article in corpus if "headings" in article] + list(made_up_outlines(corpus))

    def label_of(article, number):
        is_unscored = number in article["maybeHeadings"] + article["unsure"]
        return int(number in article["headings"]), 0 if is_unscored else 0.3 if article["id"] == "made-up" else 1

    counts = collections.Counter()
    for article, _, covered in train(Product(articles), "outline", articles, label_of, [{}], 3, rounds=120, min_data_in_leaf=15):
        for number, line in enumerate(article["lines"], 1):
            wanted, weight = label_of(article, number)
            if weight == 1 and letters(line) and number not in article["promo"] and (wanted or number in covered):
                verdict = "wrong" if not wanted else "right" if number in covered else "missed"
                counts[verdict] += 1
                if verdict != "right":
                    tell(verdict, article, number)
    print(f"outline: F1 {2 * counts['right'] / (counts['right'] + counts.total()):.3f}", dict(counts))


def promo(corpus):
    labelled = [article for article in corpus if "promo" in article or "keep" in article]
    accounts = {article["account"] for article in labelled}
    extra = list(made_up_prompts(corpus))
    product = Product([article for article in corpus if article["account"] in accounts] + extra)

    def label_of(article, number):
        if number in article.get("keep", []):
            return 0, 3
        if article["id"] == "made-up":
            return int(number in article["promo"]), 2 if article["lines"][number - 1] == article["account"] else 0.2
        return int(number in article.get("promo", [])), int("promo" in article and number not in article["unsure"])

    counts = collections.defaultdict(collections.Counter)
    phrases = [(text, label) for label, name in enumerate(("wording-content.txt", "wording-promotion.txt")) for text in lines_of(name)]
    views = [{"in_folder": False}, {"in_folder": True}]
    for article, view, covered in train(product, "promo", labelled + extra, label_of, views, 20, phrases, **PROMO_TREES):
        name = "made up" if article["id"] == "made-up" else "in a folder" if view["in_folder"] else "alone"
        for number, key in enumerate(map(letters, article["lines"]), 1):
            is_promo, weight = label_of(article, number)
            kind = "promo" if is_promo else "keep" if weight > 2 else "content"
            if weight and len(key) > (3 if kind == "content" else 0):
                is_gone = covered[number] >= (len(key) - 2 if is_promo else 1) and number in covered
                counts[name].update([kind] + [f"{kind} gone"] * is_gone)
                if is_gone != bool(is_promo):
                    tell(f"{name}: {'left' if is_promo else 'LOST ' + kind}", article, number)
    for name, count in counts.items():
        print(
            f"promo, {name}: removed {count['promo gone'] / count['promo']:.1%} of {count['promo']};",
            f"lost {count['content gone']} of {count['content']} content lines, and {count['keep gone']} marked keep",
        )


if __name__ == "__main__":
    corpus = load(sys.argv[1])
    if "account" not in corpus[0]:
        pages.train(corpus)
        sys.exit()
    # The filter reads a body whose outline is recovered, so the outline comes first.
    for task in [task for task in (outline, promo) if task.__name__ in sys.argv] or (outline, promo):
        task(corpus)
