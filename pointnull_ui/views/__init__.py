"""One module a page: its controls and its view."""

from . import cauchy, darwin, lessons, lindley, long_run, lower_bounds, normal, paper, plan, start, theorems

_MODULES = (start, lindley, normal, cauchy, darwin, theorems, paper, lessons, lower_bounds, long_run, plan)
# The pages that need nobody's data, which any browser may preview.
PUBLIC = {module.PAGE.slug: module.PAGE for module in _MODULES}
