"""The page of methods: for each group of types, a table of those against their methods."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from hlsl_check.dashboard.rows import Row
from hlsl_check.history.status import Status


@dataclass
class MethodTable:
    # The id of its heading.
    anchor: str
    # By type, how many of its methods have each status.
    columns: dict[str, Counter[Status]] = field(default_factory=dict)
    # By the method's own name, and then by type.
    cells: dict[str, dict[str, Row]] = field(default_factory=dict)

    @property
    def counts(self) -> Counter[Status]:
        return sum(self.columns.values(), Counter())


def method_tables(rows: Iterable[Row]) -> dict[str, MethodTable]:
    """By category, in the order of the rows."""
    tables: dict[str, MethodTable] = {}
    for row in rows:
        type_name, _, method = row.name.rpartition("::")
        table = tables.setdefault(row.category, MethodTable(row.category.lower().replace(" ", "-")))
        table.columns.setdefault(type_name, Counter())[row.status] += 1
        table.cells.setdefault(method, {})[type_name] = row
    # A narrow screen shows only the first columns, so those are the fullest.
    for table in tables.values():
        table.columns = dict(sorted(table.columns.items(), key=lambda each: -each[1].total()))
    return tables
