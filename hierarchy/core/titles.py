"""What the titles and hosts of their links say about tags."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack
from sklearn.preprocessing import normalize

from hierarchy.core.cooccurrence import Sparse, Usage, Vector
from hierarchy.core.folksonomy import Ids
from hierarchy.core.spelling import parts

# Words that begin alike for this long count as one when a tag is sought in a title.
_ROOT = 4


@dataclass(frozen=True, eq=False)
class Titles:
    """words: (resources, vocabulary) ones. vocabulary: sorted, so the order of resources is immaterial."""

    words: Sparse
    vocabulary: list[str]

    @classmethod
    def of(cls, texts: Mapping[int, Sequence[str]], resource_ids: Ids) -> Self | None:
        """None when no resource has a text."""
        words, vocabulary = _incidence([texts.get(resource, ()) for resource in resource_ids.tolist()])
        return cls(words, vocabulary) if vocabulary else None

    @cached_property
    def _rarity(self) -> Vector:
        """(vocabulary,) inverse document frequency; 0 for a word of one title, which relates nothing."""
        counts: Vector = self.words.sum(axis=0)
        return np.asarray(np.log(self.words.shape[0] / counts) * (counts > 1))

    def vectors(self, usage: Usage) -> Sparse:
        """(tags, any) rows of length 1 or 0: the telling words of a tag's links, and of its own name."""
        counts = usage.by_resource.sign() @ self.words
        counts.sort_indices()
        counts.data = np.sqrt(counts.data)
        tags_with = np.bincount(counts.indices, minlength=counts.shape[1])
        telling = self._rarity * np.log((len(usage.ids) + 1) / np.maximum(1, tags_with))
        rows = normalize(counts @ diags_array(telling))
        if usage.names:
            rows = hstack([rows, 0.4 * normalize(_incidence(map(parts, usage.names))[0])], format="csr")
        return csr_array(normalize(rows))

    def echoes(self, usage: Usage) -> Vector:
        """(tags,) how many more of a tag's links have its name in their text than chance would give.

        A name of several parts gets the least of theirs.
        """
        names = [*usage.names, *self.vocabulary]
        roots = _incidence([part[:_ROOT] for part in parts(name)] for name in names)[0]
        tags, sought = roots[: len(usage.names)].nonzero()
        found = (self.words @ roots[len(usage.names) :]).sign()
        links = usage.by_resource.sign()
        by_chance = links.sum(axis=1)[tags] * found.sum(axis=0)[sought] / found.shape[0]
        echoes = usage.uses.astype(np.float64)
        if len(tags):
            np.minimum.at(echoes, tags, (links @ found)[tags, sought] - by_chance)
        return echoes.clip(min=0)


def _incidence(documents: Iterable[Iterable[str]]) -> tuple[Sparse, list[str]]:
    """(documents, words) ones, and the words in sorted order."""
    sets = [set(document) for document in documents]
    vocabulary = sorted(set().union(*sets))
    column = {word: number for number, word in enumerate(vocabulary)}
    columns = np.fromiter((column[word] for words in sets for word in words), np.int32)
    starts = np.cumsum([0, *map(len, sets)], dtype=np.int32)
    matrix = csr_array((np.ones(len(columns)), columns, starts), shape=(len(sets), max(1, len(vocabulary))))
    matrix.sort_indices()
    return matrix, vocabulary
