"""What one of our own experiments found. It tests no claim of a paper, so its rows get no reading."""

from collections.abc import Sequence
from dataclasses import dataclass

from arithmoscope.claims.readings import Row
from arithmoscope.claims.search import search_words


@dataclass(frozen=True)
class Answer:
    """An experiment's question, and the rows that answer it. There is at least one."""

    name: str
    title: str
    question: str
    rows: Sequence[Row]

    @property
    def id(self) -> str:
        """The id that its rows share, such as E9."""
        return self.rows[0]["id"].split(".")[0]

    @property
    def words(self) -> str:
        """The words by which a search finds it."""
        texts = (row[field] for row in self.rows for field in ("id", "says", "test"))
        return search_words(self.id, self.name, self.title, self.question, *texts)

    @property
    def findings(self) -> dict[str, list[Row]]:
        """Its rows, by what they say."""
        statements = dict.fromkeys(row["says"] for row in self.rows)
        return {says: [row for row in self.rows if row["says"] == says] for says in statements}
