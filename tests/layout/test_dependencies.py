"""Holds every include to the table in docs/architecture.md."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCHED = [ROOT / folder for folder in (".", "include", "src", "src/aclnn/include", "sim/include")]
PRODUCT = ("base", "include", "python", "sim", "src", "tools")
FOLDER = re.compile(r"`([\w/]+/)`")


def read_table():
    """Each folder, with all that it may use. Only `base/` is not handed on."""
    direct = {}
    for line in (ROOT / "docs/architecture.md").read_text().splitlines():
        cells = line.split("|")
        if len(cells) == 5:
            direct |= dict.fromkeys(FOLDER.findall(cells[1]), set(FOLDER.findall(cells[3])))
    allowed = {}
    for folder in TopologicalSorter(direct).static_order():  # This raises for a cycle.
        handed_on = set().union(*(allowed[used] for used in direct[folder])) - {"base/"}
        allowed[folder] = direct[folder] | handed_on
    return allowed


def row_of(path, table):
    name = path.resolve().relative_to(ROOT).as_posix()
    rows = [folder for folder in table if name.startswith(folder)]
    assert rows, f"the table has no row for {name}"
    return max(rows, key=len)


def includes_of(path):
    for name in re.findall(r'^#\s*include ["<](.*)[">]', path.read_text(), re.MULTILINE):
        found = [folder / name for folder in (path.parent, *SEARCHED) if (folder / name).is_file()]
        yield from found[:1]


def test_every_include_keeps_to_the_table():
    table = read_table()
    files = [path for top in PRODUCT for path in (ROOT / top).rglob("*")]
    uses = [(a, b) for a in files if a.suffix in (".h", ".cpp", ".asc") for b in includes_of(a)]
    assert len(uses) > 500
    assert [
        f"{user.relative_to(ROOT)} includes {used.resolve().relative_to(ROOT)}"
        for user, used in uses
        if row_of(used, table) not in {row_of(user, table), *table[row_of(user, table)]}
    ] == []


def test_python_modules_import_one_way():
    spelling = re.compile(r'from \.(?: import )?(\w+)|import_module\("tilecast\.(\w+)')
    only_for_types = re.compile(r"^if TYPE_CHECKING:\n(    .*\n|\n)+", re.MULTILINE)
    imports = {}
    for path in (ROOT / "python/tilecast").glob("*.py"):
        text = only_for_types.sub("", path.read_text())
        imports[path.stem] = {"".join(match) for match in spelling.findall(text)}
    order = list(TopologicalSorter(imports).static_order())  # This raises for a cycle.
    assert order.index("_torch_operands") < order.index("torch")
