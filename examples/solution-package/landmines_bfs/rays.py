def silent_span(line: str) -> tuple[int, int]:
    """Before the first index the detector is silent looking back; after the second, looking ahead."""
    return (line + "M").index("M"), line.rfind("M")
