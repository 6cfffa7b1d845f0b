"""Figures as text."""


def markdown(rows):
    """A table of dicts of text, without the columns that are empty throughout."""
    rows = list(rows)
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [names, ["---"] * len(names), *([row[name] for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def duration(seconds):
    if seconds is None:
        return ""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def ratio(times):
    return f"{times:.2f}x" if times < 2 else f"{times:.1f}x" if times < 100 else f"{times:,.0f}x"
