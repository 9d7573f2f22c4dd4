"""Numbers in plain words."""


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def duration(seconds: float) -> str:
    if seconds > 5400:
        return count(round(seconds / 3600), "hour")
    if seconds > 90:
        return count(round(seconds / 60), "minute")
    return count(max(1, round(seconds)), "second")


def file_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"
