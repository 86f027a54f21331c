"""The nearest source sentences by the cosine of their embeddings, in an exact search."""

from dataclasses import dataclass
from urllib.parse import quote

from shotpick.arrays import load_arrays
from shotpick.errors import ShotpickError
from shotpick.select.encoders import embed, encoder_folder, encoder_identity
from shotpick.select.kinds import EMBEDDING_PREFIX
from shotpick.select.ranking import Ranking
from shotpick.select.selector import Search, Selector


@dataclass(frozen=True)
class Embedding(Selector):
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

    @property
    def indexes(self) -> tuple[str, ...]:  # type: ignore[override]
        return (EMBEDDING_PREFIX + quote(self.encoder, safe=""),)

    def rank(self, search: Search, depth: int) -> list[Ranking]:
        import faiss

        index = search.indexes[self.indexes[0]]
        arrays, facts = load_arrays(index)
        folder = encoder_folder(facts["encoder"])
        if encoder_identity(folder) != facts["identity"]:
            raise ShotpickError(
                f"The encoder {facts['encoder']} has changed. Delete {index} to build it again."
            )
        vectors, ids, offsets = arrays["vectors"], arrays["ids"], arrays["offsets"]
        faiss.omp_set_num_threads(search.threads)
        found = faiss.knn(
            embed(folder, search.inputs), vectors, min(depth, len(vectors)), faiss.METRIC_INNER_PRODUCT
        )
        rankings = []
        for cosines, rows in zip(*found, strict=True):
            sharing = (ids[offsets[row] : offsets[row + 1]][:depth] for row in rows)
            hits = [(id_, cosine) for cosine, same in zip(cosines, sharing, strict=True) for id_ in same]
            rankings.append(Ranking.of(sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:depth]))
        return rankings
