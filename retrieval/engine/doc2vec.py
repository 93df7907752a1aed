"""Target-topic-aware Doc2Vec (Kurihara et al., section 3), with the song as the topic."""

import json
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from corpus.text.words import tokenizer, words
from retrieval.engine.method import unit
from workspace.errors import Refusal

FORMAT = 1
VOCABULARY = "model.json"
WEIGHTS = "weights.safetensors"

DIMENSIONS = 200
WINDOW = 7
MIN_COUNT = 5
MIN_WORDS = 50  # a smaller vocabulary can tell no impression from another
WORDS_READ = 10_000_000  # over all epochs, so that a small workspace is read more often
CONTENT_CLASSES = "nvail"  # jieba's nouns, verbs and adjectives, and the idioms and set phrases that act as them
SMOOTHING = 1e-3  # a word with this share of the text counts half as much as a rare one


class Doc2Vec:
    """A `Method`, read from the folder that `train_doc2vec` wrote. Needs no gensim."""

    dimensions = DIMENSIONS
    floor = 0.4

    def __init__(self, folder: Path) -> None:
        try:
            card = json.loads((folder / VOCABULARY).read_bytes())
            self.vectors = load_file(folder / WEIGHTS)["words"]
        except (OSError, ValueError, SafetensorError) as error:
            raise Refusal("%(folder)s holds no readable model.", folder=str(folder)) from error
        if card["format"] != FORMAT:
            raise Refusal("The model in %(folder)s was saved by another version of Tipsmith.", folder=str(folder))
        self.rows = {word: row for row, word in enumerate(card["words"])}

    def sentences(self, texts: Sequence[str]) -> np.ndarray:
        """The hidden layer for equation 1 with a zero song vector, which is the mean of the words' vectors.

        Unlike the paper's, those are scaled alike, centred and weighted against frequent words, which measures better.
        """
        hidden = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
        for row, text in enumerate(texts):
            known = [self.rows[word] for word in words(text) if word in self.rows]
            hidden[row] = self.vectors[known].sum(axis=0, dtype=np.float32)
        return unit(hidden)

    queries = sentences


def train_doc2vec(
    sentences: Iterable[tuple[Hashable, str]], out: Path, progress: Callable[[float], None] = lambda share: None
) -> None:
    """Train PV-DM on (topic, sentence) pairs and write the model folder. `progress` may raise to cancel.

    With its song as each sentence's topic this is TTA-Doc2Vec; with a topic of its own, plain Doc2Vec.
    """
    from gensim.models import doc2vec
    from gensim.models.callbacks import CallbackAny2Vec

    skipped = function_words()
    topics: dict[Hashable, int] = {}
    documents = []
    for topic, text in sentences:
        kept = [sys.intern(word) for word in words(text) if word not in skipped]
        documents.append(doc2vec.TaggedDocument(kept, [topics.setdefault(topic, len(topics))]))
        if len(documents) % 10_000 == 0:
            progress(0.0)

    # One thread gives the same model every time, and leaves the other cores to the web server.
    model = doc2vec.Doc2Vec(dm=1, vector_size=DIMENSIONS, window=WINDOW, min_count=MIN_COUNT, workers=1)
    model.build_vocab(documents)
    if len(model.wv) < MIN_WORDS:
        raise Refusal("There is too little text to train TTA-Doc2Vec. Import more reviews first.")
    epochs = int(np.clip(WORDS_READ // model.corpus_total_words, 5, 40))
    shares = (epoch / epochs for epoch in range(1, epochs + 1))

    class Report(CallbackAny2Vec):
        def on_epoch_end(self, model: object) -> None:
            progress(next(shares))

    model.train(documents, total_examples=len(documents), epochs=epochs, callbacks=[Report()])
    out.mkdir(parents=True, exist_ok=True)
    save_file({"words": _weighted(model.wv.vectors, model.wv.expandos["count"])}, out / WEIGHTS)
    card = {"format": FORMAT, "sentences": len(documents), "topics": len(topics), "words": model.wv.index_to_key}
    (out / VOCABULARY).write_text(json.dumps(card, ensure_ascii=False), encoding="utf-8")


def function_words() -> set[str]:
    """What jieba's dictionary knows to be no noun, verb or adjective. A look-up is far faster than its tagger."""
    with tokenizer().get_dict_file() as dictionary:
        entries = (line.decode().split() for line in dictionary)
        return {word for word, _, word_class in entries if word_class[0] not in CONTENT_CLASSES}


def _weighted(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Smooth inverse frequency weights, on unit vectors whose weighted mean over the text is taken away."""
    shares = counts / counts.sum()
    weights = SMOOTHING / (SMOOTHING + shares)
    directions = unit(vectors)
    centre = np.average(directions, axis=0, weights=weights * shares)
    return ((directions - centre) * weights[:, None]).astype(np.float16)
