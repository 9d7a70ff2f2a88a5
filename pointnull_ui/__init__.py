"""The dashboard: controls, views, figures, wording and the live redraw."""

import os

# The matrices here are tiny, so BLAS threads would only spin against the sessions for the same cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# With one allocator, what reading a large file frees is there for the analysis to use.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
