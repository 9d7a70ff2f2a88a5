"""One line of output a measurement, as a Markdown table row."""


def section(title, *columns):
    columns = columns or ("work", "pointnull", "peer", "ratio", "target", "")
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def verdict(met):
    return "met" if met else "MISSED"


def duration(seconds):
    size, unit = next(((s, u) for s, u in ((1, "s"), (1e-3, "ms")) if seconds >= s), (1e-6, "µs"))
    return f"{seconds / size:.3g} {unit}"


def race(work, ours, peer, name, target):
    """Two times in seconds, and how many times faster pointnull must be."""
    ratio = peer / ours
    row(work, duration(ours), f"{name}, {duration(peer)}", f"{ratio:.3g}×", f"{target}×", verdict(ratio >= target))
