"""Marks the entries of a history that come from a rescan.

From here on, snapshots, reviews and history may also hold the state `wrong`. Release 0.1 cannot
read that, and this revision makes it refuse the database at start.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    is_rescan = sa.Column("is_rescan", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("history", is_rescan)
