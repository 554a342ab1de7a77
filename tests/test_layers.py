"""import-linter sees only import statements. A module can also be named in a string."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
LAYERS = [layer.split(" | ") for layer in CONTRACTS[0]["layers"]]
IMPORTERS = {"import_module", "__import__", "find_spec", "run_module", "files"}


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def packages_named_in(source):
    def strings(node):
        return [
            it.value for it in ast.walk(node) if isinstance(it, ast.Constant) and isinstance(it.value, str)
        ]

    tree = ast.parse(source)
    docstrings = {it.value.value for it in ast.walk(tree) if is_docstring(it)}
    for text in set(strings(tree)) - docstrings:
        yield from re.findall(r"(?:^|; *|-m )(?:(?:import|from) |(?<=-m ))(\w+)", text)
        for package, module in re.findall(r"(?<![\w.])(\w+)\.(\w+)", text):
            if (ROOT / package / module).is_dir() or (ROOT / package / f"{module}.py").is_file():
                yield package
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in IMPORTERS:
            yield from (text.partition(".")[0] for text in strings(node))


@pytest.mark.parametrize(
    "source",
    [
        'import_module("lab")',
        'run([python, "-m", "lab.doctor"])',
        'run("python -m lab")',
        'run("import lab")',
    ],
)
def test_a_name_in_a_string_is_found(source):
    assert "lab" in set(packages_named_in(source))


def test_no_string_names_a_module_above_or_beside_its_own():
    for height, layer in enumerate(LAYERS):
        for package in layer:
            barred = {it for above in LAYERS[: height + 1] for it in above} - {package}
            for path in (ROOT / package).rglob("*.py"):
                assert not barred.intersection(packages_named_in(path.read_text("utf-8"))), path
