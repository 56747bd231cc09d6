"""History entries, scans and reviews gain the methods of the built-in types.

No table changes, and older rows stay as they are. The revision makes an earlier release refuse the
database, as it would count the methods in a history as functions.
"""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
