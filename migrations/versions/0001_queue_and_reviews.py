"""Repositories, deliveries, jobs, reviews, commands and the object cache."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "repositories",
        sa.Column("id", sa.BigInteger, autoincrement=False),
        sa.Column("full_name", sa.Text, nullable=False),
        sa.Column("installation_id", sa.BigInteger, nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("default_branch", sa.Text, nullable=False),
        sa.Column("caught_up_to", sa.DateTime),
        sa.Column("synced_to", sa.DateTime),
        sa.Column("paused_until", sa.DateTime),
        sa.Column("removed_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_repositories"),
    )
    op.create_table(
        "deliveries",
        sa.Column("guid", sa.Text),
        sa.Column("event", sa.Text, nullable=False),
        sa.Column("received_at", sa.DateTime, nullable=False, index=True),
        sa.PrimaryKeyConstraint("guid", name="pk_deliveries"),
    )
    op.create_table(
        "jobs",
        sa.Column("kind", sa.Text),
        sa.Column("repository_id", sa.BigInteger),
        sa.Column("number", sa.BigInteger),
        sa.Column("requests", sa.BigInteger, nullable=False),
        sa.Column("head_sha", sa.Text),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("run_at", sa.DateTime, nullable=False, index=True),
        sa.Column("lease", sa.Text),
        sa.Column("lease_until", sa.DateTime),
        sa.Column("error", sa.Text),
        sa.Column("failed_at", sa.DateTime),
        sa.PrimaryKeyConstraint("kind", "repository_id", "number", name="pk_jobs"),
    )
    op.create_table(
        "pulls",
        *_subject_of("pulls"),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("draft", sa.Boolean, nullable=False),
        sa.Column("head_sha", sa.Text, nullable=False),
        sa.Column("review", sa.JSON),
        sa.Column("saved_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "number", name="pk_pulls"),
        sa.Index("ix_pulls_state", "repository_id", "state"),
    )
    op.create_table(
        "outcomes",
        *_subject_of("outcomes"),
        sa.Column("finding", sa.Text),
        sa.Column("rule", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "number", "finding", name="pk_outcomes"),
    )
    op.create_table(
        "commands",
        *_subject_of("commands"),
        sa.Column("comment_id", sa.BigInteger),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("accepted", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "number", "comment_id", name="pk_commands"),
    )
    op.create_table(
        "objects",
        sa.Column("key", sa.Text),
        sa.Column("used_at", sa.DateTime, nullable=False, index=True),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_objects"),
    )


def _subject_of(table: str) -> list[sa.Column[int]]:
    repository = sa.ForeignKey(
        "repositories.id", name=f"fk_{table}_repository_id", ondelete="CASCADE"
    )
    return [
        sa.Column("repository_id", sa.BigInteger, repository),
        sa.Column("number", sa.BigInteger),
    ]
