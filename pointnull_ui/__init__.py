"""The dashboard: controls, views, figures, wording and the live redraw."""

import os

# The matrices here are tiny, so BLAS threads would only spin against the sessions for the same cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
