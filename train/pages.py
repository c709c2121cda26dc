"""The model that chooses a web page's content, and how it does on sites held out in turn."""

import base64
import collections
import re
from urllib.parse import urlsplit

import numpy as np

from articles import HERE, Product, lines_of
from learning import Trees, Wording, fold_of

TREES = {"rounds": 320, "min_data_in_leaf": 200, "learning_rate": 0.09, "feature_fraction": 0.3, "max_bin": 63}


def words(text):
    return re.findall(r"\w+", text.lower())


def triples(some):
    return list(zip(some, some[1:], some[2:]))


def labels_of(texts, reference):
    """Whether each passage is in the reference. What the reference has once, only one passage can be."""
    passages, wanted = [words(text) for text in texts], words(reference)
    left, lines = collections.Counter(triples(wanted)), collections.Counter(tuple(words(line)) for line in reference.split("\n"))
    labels, joined = np.zeros(len(texts)), f" {' '.join(wanted)} "
    for at, own in enumerate(passages):
        if len(own) >= 6 and 2 * sum(left[triple] > 0 for triple in triples(own)) > len(own) - 2:
            labels[at] = 1
            left.subtract(triples(own))
    # A short text may stand in the menu too, so the one nearest to sure content comes first.
    sure = np.append(labels.nonzero()[0], -len(texts))
    unused = collections.Counter(wanted)
    unused.subtract(word for at in sure[:-1] for word in passages[at])
    for distance, at in sorted((np.abs(sure - at).min(), at) for at, own in enumerate(passages) if 0 < len(own) < 6):
        own = passages[at]
        is_there = lines[tuple(own)] > 0 or ((distance <= 2 or len(own) > 2) and f" {' '.join(own)} " in joined)
        if is_there and 2 * sum(unused[word] > 0 for word in own) > len(own):
            labels[at] = 1
            unused.subtract(own)
            lines[tuple(own)] -= 1
    return labels


def site_of(page):
    return (urlsplit(page.get("url") or "").hostname or str(page["id"])).removeprefix("www.")


def f1(text, reference):
    got, wanted = collections.Counter(words(text)), collections.Counter(words(reference))
    return 2 * (got & wanted).total() / (got.total() + wanted.total()) if got or wanted else 1


def weights_of(page):
    """Each page counts about alike, as it does in the score. One with no reference text teaches nothing."""
    sizes = (page["sizes"] + 2) ** 0.8
    return 100 * page["labels"].any() * sizes / (30 + sizes @ page["labels"] + sizes.sum() / 4)


def fit_wordings(product, pages):
    """One for passages' words, one for blocks' names. Each site counts a text or a name once."""
    texts, names = {}, {}
    for page in pages:
        content, total = (np.append(0, np.cumsum(page["sizes"] * part)) for part in (page["labels"], 1))
        for bag, label, size in zip(page["words"], page["labels"], page["sizes"]):
            texts[page["site"], tuple(bag)] = (tuple(bag), label, min(1, 0.2 + size / 20), page["fold"])
        for bag, (start, end) in zip(page["names"], page["spans"]):
            if 0 < total[end] - total[start] < 0.9 * total[-1]:
                label = 2 * (content[end] - content[start]) > total[end] - total[start]
                names[page["site"], tuple(bag), label] = (tuple(bag), label, min(1, 0.2 + (total[end] - total[start]) / 60), page["fold"])
    # The pages are English, so these teach what Chinese furniture and Chinese prose say.
    chinese = [
        (tuple(product.ask(do="words", text=text)), label, weight, -1)
        for name, label, weight in (("furniture.txt", 0, 100), ("sentences.txt", 1, 3))
        for text in lines_of(name)
    ]
    return [Wording(list, [one for one in examples if one[0]], 1) for examples in ([*texts.values(), *chinese], names.values())]


def train(corpus):
    product, pages = Product([]), corpus
    for number, page in enumerate(pages):
        page.update(product.ask(do="page", html=page.pop("html")), number=number, site=site_of(page))
        page.update(fold=fold_of(page["site"]), labels=labels_of(page["texts"], page["text"]))
        page["sizes"] = np.array([len(words(text)) for text in page["texts"]])
    text_model, name_model = fit_wordings(product, pages)

    views = []
    for page in pages:
        scores = {"words": text_model.of_bags(page["words"], page["fold"]), "names": name_model.of_bags(page["names"], page["fold"])}
        views.append((page, scores, True))
        # The trees must also do without words that they know, as on a page in another language.
        if page["number"] % 4 == 0:
            views.append((page, {**scores, "words": text_model.of_bags([[]] * len(page["words"]), page["fold"])}, False))
    rated = [[at for at, text in enumerate(page["texts"]) if text] for page, _, _ in views]
    ends = np.cumsum([len(places) for places in rated])
    labels = np.concatenate([page["labels"][places] for (page, _, _), places in zip(views, rated)])
    folds = np.repeat([page["fold"] for page, _, _ in views], list(map(len, rated)))
    weights = np.concatenate([weights_of(page)[places] * (1 if knows_words else 0.5) for (page, _, knows_words), places in zip(views, rated)])
    replies = (product.ask(do="passages", page=page["number"], **scores) for page, scores, _ in views)
    rows = np.concatenate([np.frombuffer(base64.b64decode(reply), "<f4") for reply in replies]).reshape(len(labels), -1)
    trees = Trees(rows, labels, weights, folds, least_kept=0.05, **TREES)
    (HERE.parent / "src/web/content/weights.bin").write_bytes(text_model.pack() + trees.pack())
    (HERE.parent / "src/web/content/names.bin").write_bytes(name_model.pack())

    found = collections.defaultdict(list)
    for (page, scores, knows_words), places, end in zip(views, rated, ends):
        ratings = np.zeros(len(page["texts"]))
        ratings[places] = trees.held_out[end - len(places) : end]
        kept = product.ask(do="passages", page=page["number"], ratings=ratings.tolist(), **scores)
        score = f1(" ".join(text for text, stays in zip(page["texts"], kept) if stays), page["text"])
        for kind in ("all", page["type"]) if knows_words else ("a quarter, without words",):
            found[kind].append(score)
    print("pages, F1:", "; ".join(f"{kind} {np.mean(some):.3f}" for kind, some in sorted(found.items())))
