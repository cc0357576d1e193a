"""The two committed tables: a header that names the targets, then a row of cells for each kernel."""

from pathlib import Path

# A row's program and kernel, and a target.
Key = tuple[str, str, str]


def read_table(path: Path) -> dict[Key, str]:
    header, *rows = [cells for line in path.read_text().splitlines() if (cells := line.partition("#")[0].split())]
    return {(row[0], row[1], target): cell for row in rows for target, cell in zip(header[2:], row[2:], strict=True)}


def format_table(cells: dict[Key, str], targets: list[str]) -> str:
    rows = [["program", "kernel", *targets]]
    for program, kernel in dict.fromkeys(key[:2] for key in cells):
        rows.append([program, kernel, *(cells[program, kernel, target] for target in targets)])
    return "\n".join(f"{row[0]:18}{row[1]:20}" + "".join(f"{cell:>10}" for cell in row[2:]) for row in rows)
