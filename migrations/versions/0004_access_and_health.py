"""Keeps who had write access, who is signed in, and more of each pull request."""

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
