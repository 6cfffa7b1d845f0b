"""Every measure by name."""


def smaller_is_better(name: str) -> bool:
    return name.startswith("p_") or name == "rank"
