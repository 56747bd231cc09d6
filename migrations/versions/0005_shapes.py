"""History entries gain a letter for each shape, and scans gain each function's overloads.

No table changes, and older rows stay as they are. The revision makes an earlier release refuse the
database, as it could not read the new rows.
"""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    pass
