"""Hashes of tables, and of the code that a function reaches.

Code is hashed a definition at a time, from its syntax tree. Comments, docstrings, labels, local
names, formatting and the file that a definition lies in count for nothing, and nor does code that
is never reached.
"""

import ast
import hashlib
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, partial
from pathlib import Path

import pandas as pd

from ballotbook.paths import PACKAGE
from ballotbook.scopes import IN_A_QUERY, number_locals

type Definition = tuple[str, str]  # a module, and a name at its top level

# Read once, at the start: a process must not stamp its work with code edited while it ran.
SOURCE = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): (
        path.read_bytes()
    )
    for path in PACKAGE.rglob("*.py")
}
# These only fetch and keep things, and what passes through them is hashed for itself.
CARRIERS = {f"ballotbook.{name}" for name in ("paths", "reads", "store", "sources.download")}
# Their `label` is for readers alone. It is in no key, so it must be in no stored table either.
LABELLED = {"Prior", "Input"}


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hash_tables(tables: Mapping[str, pd.DataFrame]) -> str:
    return digest(
        *(name + _coarse(tables[name]).to_csv(lineterminator="\n") for name in sorted(tables))
    )


def _coarse(table: pd.DataFrame) -> pd.DataFrame:
    """The last bits of a float differ between processors, and reach further up a large one."""
    floats = table.select_dtypes("floating").astype(float)
    table = table.copy()
    # Adding zero turns −0 into 0.
    table[floats.columns] = floats.round(6).where(floats.abs() < 100, floats.round(2)) + 0.0
    return table


def hash_code(function: Callable[..., object]) -> str:
    """A top-level function or a `partial` of one, with every definition that it can reach."""
    if isinstance(function, partial):
        arguments = [*function.args, *sorted(function.keywords.items())]
        return digest(hash_code(function.func), *map(_setting, arguments))
    function = inspect.unwrap(function)
    if "<" in function.__qualname__:
        raise TypeError(f"{function.__qualname__} hides its settings: use a top-level function.")
    return _reach((function.__module__, function.__qualname__.split(".")[0]))


def _setting(value: object) -> str:
    if isinstance(value, tuple):
        return digest(*map(_setting, value))
    if is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in fields(value)}
        if type(value).__name__ in LABELLED:
            del parts["label"]
        return digest(hash_code(type(value)), *map(_setting, parts.values()))
    return hash_code(value) if callable(value) else repr(value)


@cache
def _reach(root: Definition) -> str:
    found, waiting = {root}, [root]
    while waiting:
        new = set(_read(waiting.pop())[1]) - found
        found |= new
        waiting += new
    # Each is hashed with what its names stand for, since two modules may define the same name.
    bound = {digest(*(_read(d)[0] for d in (one, *_read(one)[1]))) for one in found}
    return digest(_read(root)[0], *sorted(bound))


@dataclass(frozen=True)
class _Module:
    statements: Mapping[str, list[ast.stmt]]  # by name, the statements that make or change it
    imports: Mapping[str, str]  # by name, the dotted path that it stands for


@cache
def _module(name: str) -> _Module:
    tree = ast.parse(SOURCE.get(name) or inspect.getsource(__import__(name, fromlist=["_"])))
    statements = defaultdict(list)
    imports: dict[str, str] = {}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports |= _imported(node)
        else:
            for bound in _bound(node):
                statements[bound].append(node)
    return _Module(dict(statements), imports)


def _imported(node: ast.Import | ast.ImportFrom) -> dict[str, str]:
    if isinstance(node, ast.ImportFrom):
        return {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    paths = {a: a.name if a.asname else a.name.split(".")[0] for a in node.names}
    return {a.asname or path: path for a, path in paths.items()}


def _bound(node: ast.stmt) -> set[str]:
    """The names that a statement defines. A loose statement may change any that it mentions."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
    parts = [part for target in targets for part in ast.walk(target)]
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    return names | {part.name for part in parts if isinstance(part, ast.FunctionDef)}


@cache
def _read(definition: Definition) -> tuple[str, tuple[Definition, ...]]:
    """A definition's own hash, and the definitions that it names."""
    home, name = definition
    imports, named = dict(_module(home).imports), {}

    def words(node: object) -> Iterator[str]:
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.update(_imported(node))
        elif isinstance(node, ast.Name | ast.Attribute) and (path := _dotted(node)):
            word, targets = _resolve(home, path, imports)
            named.update(dict.fromkeys(targets))
            yield word
        elif isinstance(node, ast.Call) and _dotted(node.func)[-1:] == ["Artifact"]:
            yield "Artifact"  # It has a key of its own, which enters through `needs`.
        elif isinstance(node, ast.Constant):
            for word in IN_A_QUERY.findall(node.value) if isinstance(node.value, str) else ():
                named.update(dict.fromkeys(_resolve(home, [word], imports)[1]))
            yield repr(node.value)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return  # a docstring
        elif isinstance(node, ast.AST):
            if isinstance(node, ast.Call):
                _blank_label(node, home, imports)
            yield type(node).__name__
            # Empty fields are skipped, since versions of Python differ in which there are.
            for field, value in ast.iter_fields(node):
                if value:
                    yield field
                    yield from words(value)
            yield ")"
        elif isinstance(node, list):
            for item in node:
                yield from words(item)
        else:
            yield repr(node)

    statements = [_without_locals(statement) for statement in _module(home).statements[name]]
    return digest(*words(statements)), tuple(named)


@cache  # One statement can define several names, and must be changed only once.
def _without_locals(statement: ast.stmt) -> ast.stmt:
    number_locals(statement, {})
    return statement


def _blank_label(call: ast.Call, home: str, imports: Mapping[str, str]) -> None:
    """In a call to one of LABELLED, or to a function that makes one and takes `label` first."""
    given = [*call.args[:1], *(word.value for word in call.keywords if word.arg == "label")]
    texts = [value for value in given if isinstance(value, ast.Constant)]
    if not texts or not (path := _dotted(call.func)):
        return
    for module, name in _resolve(home, path, imports)[1]:
        if _takes_label(_module(module).statements[name][0]):
            texts[0].value = ""


def _takes_label(callee: ast.stmt) -> bool:
    if isinstance(callee, ast.FunctionDef):
        makes_one = isinstance(callee.returns, ast.Name) and callee.returns.id in LABELLED
        return makes_one and [first.arg for first in callee.args.args[:1]] == ["label"]
    return isinstance(callee, ast.ClassDef) and callee.name in LABELLED


def _dotted(node: ast.AST) -> list[str]:
    """The parts of `a.b.c`, or none for any other expression."""
    if isinstance(node, ast.Attribute) and (start := _dotted(node.value)):
        return [*start, node.attr]
    return [node.id] if isinstance(node, ast.Name) else []


def _resolve(
    home: str, path: list[str], imports: Mapping[str, str]
) -> tuple[str, list[Definition]]:
    """A dotted name with our modules' names taken off it, and the definitions that it means."""
    own = [(home, path[0])] if path[0] in _module(home).statements else []
    if path[0] not in imports:
        return ".".join(path), own
    parts = [*imports[path[0]].split("."), *path[1:]]
    if parts[0] != PACKAGE.name:
        return ".".join(parts), own
    depth = max(n for n in range(1, len(parts) + 1) if ".".join(parts[:n]) in SOURCE)
    module, rest = ".".join(parts[:depth]), parts[depth:]
    if module in CARRIERS:
        return ".".join(rest), own
    if not rest:  # a whole module, passed as a value
        return "module", [*own, *((module, name) for name in _module(module).statements)]
    word, targets = _resolve(module, rest, _module(module).imports)
    return word, own + targets
