"""The two kinds of model, fitted with scikit-learn and LightGBM, and written as `src/model` reads them."""

import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

HASHES = 1 << 17
FOLDS = 5
DEPTH = 4
FIRST_LOOK = 24


def fold_of(account):
    return zlib.crc32(account.encode()) % FOLDS


class Wording:
    """Fitted to (text, label, weight, fold). A text is scored by the model that has not seen its fold."""

    def __init__(self, grams, examples, strength):
        self.grams = grams
        texts, *columns = zip(*examples)
        labels, weights, folds = map(np.array, columns)
        matrix = self.matrix(texts)

        def fit(rows):
            model = LogisticRegression(C=strength, solver="liblinear", random_state=0)
            return model.fit(matrix[rows], labels[rows], weights[rows])

        self.by_fold = [fit(folds != fold) for fold in range(FOLDS)]
        self.whole = fit(folds != FOLDS)

    def matrix(self, texts):
        rows = [self.grams(text) for text in texts]
        sizes = np.array([len(row) for row in rows])
        parts = (np.repeat(np.maximum(sizes, 1) ** -0.5, sizes), np.concatenate(rows).astype(int), np.append(0, sizes.cumsum()))
        matrix = sparse.csr_matrix(parts, shape=(len(rows), HASHES))
        matrix.sum_duplicates()
        return matrix

    def scores(self, texts, fold):
        return dict(zip(texts, self.of_bags(texts, fold)))

    def of_bags(self, texts, fold):
        return self.by_fold[fold].decision_function(self.matrix(texts)).tolist() if texts else []

    def pack(self):
        scale = np.abs(self.whole.coef_).max() / 127
        weights = np.round(self.whole.coef_[0] / scale).astype(np.int8)
        return struct.pack("<ff", self.whole.intercept_[0], scale) + weights.tobytes()


class Trees:
    """`held_out` has each row's probability from the trees that have not seen its fold. Rows of weight 0 are only rated."""

    def __init__(self, rows, labels, weights, folds, rounds, least_kept=0.3, **settings):
        rows, labels, weights, folds = np.array(rows, np.float32), np.array(labels), np.array(weights), np.array(folds)
        settings = {
            "objective": "binary", "max_depth": DEPTH, "num_leaves": 1 << DEPTH, "learning_rate": 0.08,
            "feature_fraction": 0.4, "lambda_l2": 5, "use_missing": False,
            "deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 0, "verbose": -1, **settings,
        }  # fmt: skip

        def fit(chosen):
            chosen = chosen & (weights > 0)
            return lightgbm.train(settings, lightgbm.Dataset(rows[chosen], labels[chosen], weight=weights[chosen]), rounds)

        self.held_out = np.zeros(len(rows))
        with ThreadPoolExecutor(2) as pool:
            *by_fold, self.whole = pool.map(lambda fold: fit(folds != fold), range(FOLDS + 1))
        for fold, trees in enumerate(by_fold):
            self.held_out[folds == fold] = trees.predict(rows[folds == fold])
        early = self.whole.predict(rows, raw_score=True, num_iteration=FIRST_LOOK)
        self.cut = np.quantile(early[self.whole.predict(rows) > least_kept], 0.002)

    def pack(self):
        return struct.pack("<f", self.cut) + b"".join(
            pack_tree(tree["tree_structure"]) for tree in self.whole.dump_model()["tree_info"]
        )


def pack_tree(root):
    """Level by level. A leaf that comes early fills all the places below it."""
    level, features, thresholds = [root], [], []
    for _ in range(DEPTH):
        features += [node.get("split_feature", 0) for node in level]
        thresholds += [node.get("threshold", 0) for node in level]
        level = [node.get(side, node) for node in level for side in ("left_child", "right_child")]
    return bytes(features + [0]) + np.array(thresholds + [leaf["leaf_value"] for leaf in level], "<f4").tobytes()
