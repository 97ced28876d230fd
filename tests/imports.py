"""Which of the project's files a stage's script imports, directly or not."""

import ast

from conftest import ROOT

# These decide where bytes come from and what is printed, never what a stage writes.
PLUMBING = {"cache", "disk", "download", "errors", "params", "paths", "quiet", "data/parallel"}


def code_of(stage):
    found, pending = set(), [f"stages/{stage}"]
    while pending:
        module = pending.pop()
        file = ROOT / f"{module}.py"
        if module in found or module.removeprefix("fakeface/") in PLUMBING or not file.is_file():
            continue
        found.add(module)
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom):
                package = node.module.replace(".", "/")
                pending += [package, *(f"{package}/{alias.name}" for alias in node.names)]
    return sorted(f"{module}.py" for module in found)
