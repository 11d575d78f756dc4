"""Small things that sentences need."""


def several(count: int, noun: str) -> str:
    """
    >>> several(1, "hop"), several(3, "hop")
    ('1 hop', '3 hops')
    """
    return f"{count} {noun}{'s' * (count != 1)}"
