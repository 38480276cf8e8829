"""What is installed, and how its modules depend on each other."""

import ast
import graphlib
import importlib.metadata
import importlib.util
from pathlib import Path

import ferz


def test_it_carries_its_version_licences_and_readme():
    installed = importlib.metadata.distribution("ferz")
    assert ferz.__version__ == installed.version
    assert "Permission is hereby granted" in installed.read_text("licenses/LICENSE-MIT")
    assert "Apache License" in installed.read_text("licenses/LICENSE-APACHE")
    assert "# Ferz for Python" in installed.read_text("METADATA")


def test_no_import_goes_in_a_circle():
    root, imports = Path(ferz.__file__).parent, {}
    for path in root.rglob("*.py"):
        package = ".".join(path.parent.relative_to(root.parent).parts)
        used = imports[package if path.stem == "__init__" else f"{package}.{path.stem}"] = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level:
                for name in [node.module] if node.module else [alias.name for alias in node.names]:
                    used.add(importlib.util.resolve_name("." * node.level + name, package))
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("ferz._expressions") < order.index("ferz._statement") < order.index("ferz._model")
