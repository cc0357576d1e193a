import ast
import doctest
import re
from pathlib import Path

import portakern as pk
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "pyproject.toml"])
def test_the_examples_print_what_they_show(page):
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert results.attempted > 0
    assert results.failed == 0


def parameters_of(function):
    def names(parameters):
        return [parameter.arg for parameter in parameters]

    return names(function.args.args), names(function.args.kwonlyargs)


def check_stubs(nodes, owner):
    declared = {node.name for node in nodes if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    assert {name for name in declared if name[0] != "_"} == {name for name in vars(owner) if name[0] != "_"}
    for node in nodes:
        if isinstance(node, ast.ClassDef) and node.name[0] != "_":
            check_stubs(node.body, getattr(owner, node.name))
        elif isinstance(node, ast.FunctionDef) and (node.name[0] != "_" or node.name == "__init__"):
            for signature, *_ in getattr(getattr(owner, node.name), "__nb_signature__", []):
                real = ast.parse(re.sub(r"\\=?\d+", "0", signature) + ": ...").body[0]
                assert parameters_of(node) == parameters_of(real), node.name


def test_the_stubs_have_the_names_and_parameters_of_the_module():
    check_stubs(ast.parse(Path(pk.__file__).with_suffix(".pyi").read_text()).body, pk)
