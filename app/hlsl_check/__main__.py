"""`python -m hlsl_check`, for when the script's folder is not on the PATH."""

import sys

from hlsl_check.cli import main

sys.exit(main())
