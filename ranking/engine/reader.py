"""The trained models behind the pipeline."""

from collections.abc import Sequence
from pathlib import Path

from corpus.encoder.segmenter import Segmenter
from ranking.engine.candidates import Style
from ranking.engine.pipeline import Pipeline
from ranking.engine.reviews import Review, Sentence, as_they_are
from ranking.engine.screen import Screen
from ranking.engine.settings import Settings
from ranking.engine.style import StyleModel


class Reader:
    def __init__(self, segmenter_folder: Path, style_folder: Path, cache: Path) -> None:
        self.segmenter = Segmenter(segmenter_folder, cache)
        self.model = StyleModel(style_folder, cache)
        self.screen = Screen(style_folder)

    def pipeline(self, settings: Settings, title: str, singer: str) -> Pipeline:
        """The pipeline for one song, remembering nothing."""
        return Pipeline(
            settings,
            self.model.languages,
            lambda texts: self.screen.score(texts, title, singer),
            self.cut,
            lambda sentences: self.styles([sentence.text for sentence in sentences], title, singer),
        )

    def cut(self, reviews: Sequence[Review]) -> list[Sentence]:
        """The reviews' sentences, each with its review's key."""
        sentences = as_they_are([review for review in reviews if review.ready])
        raw = [review for review in reviews if not review.ready]
        for review, cuts in zip(raw, self.segmenter.cut([review.text for review in raw]), strict=True):
            sentences += (Sentence(review.key, cut.text, review.likes) for cut in cuts)
        return sentences

    def styles(self, texts: Sequence[str], title: str, singer: str) -> list[Style]:
        if not texts:
            return []
        scored = self.model.score(texts, title, singer)
        return list(map(Style, scored.logit.tolist(), scored.criterion.tolist()))
