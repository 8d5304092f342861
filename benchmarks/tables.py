"""Markdown for the manual."""


def print_table(heading, rows):
    """A cell of None stays empty."""
    for cells in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join("" if cell is None else cell for cell in cells), "|")


def print_result(caption, heading, rows):
    """The rows may be lazy: each is measured before any is printed."""
    rows = list(rows)
    print(caption, end="\n\n")
    print_table(heading, rows)
    print(flush=True)
