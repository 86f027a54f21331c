"""BLEU and chrF, through sacreBLEU."""

from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from shotpick.corpus.languages import base_language
from shotpick.corpus.tokenizers import word_tokenizer
from shotpick.score.metric import Segments

BLEU_TOKENIZERS = {"zh": "zh", "ja": "ja-mecab"}


class Sacre:
    def __init__(self, name: str, metric: Any) -> None:
        metric.num_refs = 1  # sacreBLEU gives no signature until it knows this.
        self._metric = metric
        self.signature = f"{name}|{metric.get_signature()}"

    def statistics(self, segments: Segments) -> list[Any]:
        return self._metric._extract_corpus_statistics(segments.hypotheses, [segments.references])

    def corpus_score(self, totals: np.ndarray) -> float:
        return self._metric._compute_score_from_stats(totals.tolist()).score


class MultiBleu(Sacre):
    """Moses' multi-bleu.perl on Moses' tokens: unsmoothed, and not comparable with sacreBLEU."""

    def __init__(self, language: str) -> None:
        super().__init__("multi-bleu", BLEU(tokenize="none", smooth_method="none", force=True))
        self._language = language
        self.signature += f"|words:{base_language(language)}"

    def statistics(self, segments: Segments) -> list[Any]:
        split = word_tokenizer(self._language)
        sides = (
            [" ".join(split(text)) for text in side] for side in (segments.hypotheses, segments.references)
        )
        return super().statistics(Segments(*sides))


def bleu(language: str) -> Sacre:
    return Sacre("BLEU", BLEU(tokenize=BLEU_TOKENIZERS.get(base_language(language), "13a"), force=True))


def chrf(language: str) -> Sacre:
    return Sacre("chrF2", CHRF())


SURFACE_METRICS = {"bleu": bleu, "chrf": chrf, "multi-bleu": MultiBleu}
