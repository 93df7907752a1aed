"""How many labels least-sure sampling saves over random, simulated on MTips.

    python -m benchmarks.least_sure DATA/mtips.xlsx

The learner is a cheap stand-in for the style model: logistic regression on the frozen base model's sixth layer.
It starts from 100 random labels, buys 100 more a round, and is scored on songs whose labels it cannot buy.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from corpus.encoder.folder import Card
from corpus.encoder.hub import BERT_CHINESE
from corpus.encoder.network import Network
from corpus.encoder.runtime import Runtime
from ranking.engine.style_examples import read_examples

BATCH, ROUNDS, FOLDS, SEEDS = 100, 25, 5, 6
RANDOM_SHARES = {"random": 1.0, "least sure, a fifth random": 0.2, "least sure": 0.0}
BUDGETS = (500, 1000, 2000)


def learning_curve(
    features: np.ndarray, is_tip: np.ndarray, tested: np.ndarray, random_share: float, seed: int
) -> list[float]:
    """The area under the ROC curve on the `tested` rows after each round."""
    unlabelled = np.random.default_rng(seed).permutation(np.flatnonzero(~tested))
    labelled, unlabelled = unlabelled[:BATCH], unlabelled[BATCH:]
    at_random = round(random_share * BATCH)
    learner = LogisticRegression(C=0.01)
    curve = []
    for _ in range(ROUNDS):
        logits = learner.fit(features[labelled], is_tip[labelled]).decision_function(features)
        curve.append(roc_auc_score(is_tip[tested], logits[tested]))
        least_sure = at_random + np.argsort(np.abs(logits[unlabelled[at_random:]]))[: BATCH - at_random]
        bought = np.concatenate([np.arange(at_random), least_sure])
        labelled, unlabelled = np.concatenate([labelled, unlabelled[bought]]), np.delete(unlabelled, bought)
    return curve


def report(vectors: np.ndarray, is_tip: np.ndarray, songs: np.ndarray) -> None:
    features = PCA(192, random_state=0).fit_transform((vectors - vectors.mean(0)) / vectors.std(0))
    song_numbers = np.unique(songs, return_inverse=True)[1]
    curves: dict[str, list[list[float]]] = {name: [] for name in RANDOM_SHARES}
    for seed in range(SEEDS):
        folds = np.random.default_rng(seed).permutation(song_numbers.max() + 1)[song_numbers] % FOLDS
        for fold in range(FOLDS):
            for name, share in RANDOM_SHARES.items():
                curves[name].append(learning_curve(features, is_tip, folds == fold, share, seed))
    means = {name: np.maximum.accumulate(np.mean(runs, axis=0)) for name, runs in curves.items()}
    spent = BATCH * np.arange(1, ROUNDS + 1)
    print("Labels needed to match random sampling".ljust(40) + "".join(f"{budget:>14}" for budget in BUDGETS))
    targets = [means["random"][budget // BATCH - 1] for budget in BUDGETS]
    print("AUC of random".ljust(40) + "".join(f"{target:>14.3f}" for target in targets))
    for name in list(RANDOM_SHARES)[1:]:
        needed = np.interp(targets, means[name], spent, right=np.nan)
        cells = (f"{labels:.0f} ({labels / budget - 1:+.0%})" for labels, budget in zip(needed, BUDGETS, strict=True))
        print(name.ljust(40) + "".join(f"{cell:>14}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mtips", type=Path)
    examples = read_examples(parser.parse_args().mtips)
    frozen = Runtime.of(Network(Card(BERT_CHINESE, rank=0, layers=6)))
    vectors, _ = frozen.pooled([example.text for example in examples])
    report(vectors, np.array([one.label == 1 for one in examples]), np.array([one.song for one in examples]))


if __name__ == "__main__":
    main()
