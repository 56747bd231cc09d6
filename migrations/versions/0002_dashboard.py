"""Snapshots, history, issue links, the functions of each pull request, and private deliveries."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "scans",
        _repository_of("scans"),
        sa.Column("commit_sha", sa.Text, nullable=False),
        sa.Column("release", sa.Text, nullable=False),
        sa.Column("scanned_at", sa.DateTime, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("snapshot", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", name="pk_scans"),
    )
    op.create_table(
        "history",
        _repository_of("history"),
        sa.Column("position", sa.BigInteger),
        sa.Column("commit_sha", sa.Text, nullable=False),
        sa.Column("committed_at", sa.DateTime, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("changes", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "position", name="pk_history"),
    )
    op.create_table(
        "issue_links",
        sa.Column("number", sa.BigInteger, autoincrement=False),
        sa.Column("function", sa.Text),
        sa.Column("updated_at", sa.DateTime, nullable=False, index=True),
        sa.PrimaryKeyConstraint("number", name="pk_issue_links"),
    )
    pull_functions = op.create_table(
        "pull_functions",
        _repository_of("pull_functions"),
        sa.Column("function", sa.Text),
        sa.Column("number", sa.BigInteger),
        sa.PrimaryKeyConstraint("repository_id", "function", "number", name="pk_pull_functions"),
        sa.Index("ix_pull_functions_pull", "repository_id", "number"),
    )
    op.bulk_insert(pull_functions, _functions_of_stored_pulls())
    op.add_column("deliveries", sa.Column("repository_id", sa.BigInteger))


def _repository_of(table: str) -> sa.Column[int]:
    repository = sa.ForeignKey(
        "repositories.id", name=f"fk_{table}_repository_id", ondelete="CASCADE"
    )
    return sa.Column("repository_id", sa.BigInteger, repository)


def _functions_of_stored_pulls() -> list[dict[str, object]]:
    query = sa.text("SELECT repository_id, number, review FROM pulls WHERE review IS NOT NULL")
    return [
        {"repository_id": repository_id, "function": progress["name"], "number": number}
        for repository_id, number, review in op.get_bind().execute(query.columns(review=sa.JSON))
        for progress in review["intrinsics"]
    ]
