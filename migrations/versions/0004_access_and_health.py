"""Keeps the pace of writes, who is signed in, what is failing, and more of each pull request."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "write_turns",
        sa.Column("installation_id", sa.BigInteger, autoincrement=False, nullable=False),
        sa.Column("booked_until", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("installation_id", name="pk_write_turns"),
    )
    op.add_column("pulls", sa.Column("base_branch", sa.Text))
    op.add_column("pulls", sa.Column("fingerprint", sa.Text))
    op.add_column("pulls", sa.Column("failure", sa.Text))
    op.create_table(
        "sessions",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sessions"),
    )
    op.create_table(
        "app_state",
        sa.Column("id", sa.BigInteger, autoincrement=False),
        sa.Column("probed_at", sa.DateTime),
        sa.Column("log_read_to", sa.DateTime),
        sa.Column("webhook_status", sa.BigInteger),
        sa.Column("webhook_checked_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_app_state"),
    )
    op.add_column("repositories", sa.Column("untimed_pause_end", sa.DateTime))
    op.add_column("repositories", sa.Column("untimed_pause_repeats", sa.BigInteger))
    op.add_column("repositories", sa.Column("sync_failure", sa.Text))
    op.add_column("repositories", sa.Column("scanned_branch", sa.Text))
    op.add_column("repositories", sa.Column("is_llvm", sa.Boolean))
    op.add_column("repositories", sa.Column("survey", sa.Text))
    op.add_column("history", sa.Column("branch", sa.Text))
    op.execute(
        "UPDATE repositories SET scanned_branch = default_branch "
        "WHERE id IN (SELECT repository_id FROM scans)"
    )
    op.execute(
        "UPDATE history SET branch = "
        "(SELECT default_branch FROM repositories WHERE id = history.repository_id)"
    )
    op.create_table(
        "suspensions",
        sa.Column("installation_id", sa.BigInteger, autoincrement=False),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("since", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("installation_id", name="pk_suspensions"),
    )
    op.add_column("pulls", sa.Column("failing_since", sa.DateTime))
    op.add_column("jobs", sa.Column("reason", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("jobs", sa.Column("news", sa.Text))
    op.add_column("jobs", sa.Column("advice", sa.Text))
    op.add_column("jobs", sa.Column("failing_since", sa.DateTime))
    op.execute("UPDATE jobs SET failing_since = failed_at")
