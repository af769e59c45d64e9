"""What the analyses count: first visits, and the features that several patients have."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from acuedge.arrays import Array
from acuedge_archive.archive import Archive
from acuedge_archive.kinds import KINDS, kind_of

MOST_FEATURES = 8_000  # the commonest; pairs of features take the square of this
_MISSING = 0.3  # a kind that this share of visits lack is left out of the analyses of all pairs


@dataclass(frozen=True)
class Selection:
    features: list[str]  # the commonest first
    table: csr_array  # visits by features
    recorded: Array  # visits by `KINDS`
    frequent: int  # features that several patients have, before `MOST_FEATURES`

    @classmethod
    def of(cls, archive: Archive) -> "Selection":
        """What one patient alone has could tell who it is."""
        visits, patients = archive.visits(), dict[int, tuple[str, ...]]()
        for visit in visits:
            earlier = patients.get(visit.patient)
            patients[visit.patient] = tuple({*earlier, *visit.features}) if earlier else visit.features
        counts = Counter(chain.from_iterable(patients.values()))
        frequent = sorted((each for each in counts if counts[each] > 1), key=lambda each: (-counts[each], each))
        columns = {feature: column for column, feature in enumerate(frequent[:MOST_FEATURES])}
        rows = [[columns[each] for each in visit.features if each in columns] for visit in visits]
        indices, starts = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)])
        table = csr_array((np.ones(len(indices), np.int32), indices, starts), (len(rows), len(columns)))
        recorded = np.array([[kind in visit.recorded for kind in KINDS] for visit in visits], bool)
        return cls(list(columns), table, recorded.reshape(len(visits), len(KINDS)), len(frequent))

    @cached_property
    def kinds(self) -> Array:
        """Of each feature, an index into `KINDS`."""
        return np.array([KINDS.index(kind_of(feature)) for feature in self.features], int)

    @cached_property
    def together(self) -> csr_array:
        """For each pair of features, the visits that have both."""
        return csr_array(self.table.T @ self.table)

    @cached_property
    def counts(self) -> Array:
        return self.together.diagonal()

    @cached_property
    def well_recorded(self) -> Array:
        """The columns of the clinical kinds that few visits lack; of all the clinical kinds, if there is none."""
        clinical = np.array([kind not in ("gender", "age") for kind in KINDS])[self.kinds]
        chosen = clinical & ((~self.recorded).sum(axis=0) < _MISSING * len(self.recorded))[self.kinds]
        return np.flatnonzero(chosen if chosen.any() else clinical)
