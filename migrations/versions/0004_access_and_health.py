"""Keeps who had write access, who is signed in, and more of each pull request."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("commands", sa.Column("has_write_access", sa.Boolean))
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
        sa.PrimaryKeyConstraint("id", name="pk_app_state"),
    )
    op.add_column("repositories", sa.Column("untimed_pause_end", sa.DateTime))
    op.add_column("repositories", sa.Column("untimed_pause_repeats", sa.BigInteger))
