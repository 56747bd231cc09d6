"""The `/hlsl-check` comments that were acted on."""

from dataclasses import asdict, dataclass

from sqlalchemy import select

from hlsl_check.store.database import Database
from hlsl_check.store.tables import CommandRow


@dataclass(frozen=True)
class HandledCommand:
    comment_id: int
    author: str
    text: str
    accepted: bool


@dataclass(frozen=True)
class Commands:
    """Kept while the repository is installed: a forgotten command would be answered again."""

    database: Database

    def add(self, repository_id: int, number: int, command: HandledCommand) -> None:
        """The first record of a comment stands."""
        row = {"repository_id": repository_id, "number": number, **asdict(command)}
        with self.database.write() as connection:
            connection.execute(self.database.insert(CommandRow).on_conflict_do_nothing(), row)

    def handled(self, repository_id: int, number: int) -> list[HandledCommand]:
        """Of a pull request or an issue, oldest first."""
        query = (
            select(CommandRow.comment_id, CommandRow.author, CommandRow.text, CommandRow.accepted)
            .filter_by(repository_id=repository_id, number=number)
            .order_by(CommandRow.comment_id)
        )
        with self.database.read() as connection:
            return [HandledCommand(*row) for row in connection.execute(query)]
