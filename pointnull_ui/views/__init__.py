"""One module a page: its controls and its view."""

from . import cauchy, darwin, lindley, normal, start

# The pages that need nobody's data, which any browser may preview.
PUBLIC = {module.PAGE.slug: module.PAGE for module in (start, lindley, normal, cauchy, darwin)}
