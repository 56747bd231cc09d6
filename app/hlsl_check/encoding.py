"""Text as shells and editors save it."""

import json


def decode_saved(content: bytes) -> str:
    """UTF-8, or the UTF-16 that Windows PowerShell redirects to, less any byte order mark."""
    return content.decode(json.detect_encoding(content), errors="replace")
