"""Take the local names out of a syntax tree, so that renaming one changes no hash."""

import ast
import re
from collections.abc import Iterator, Mapping

Function = ast.FunctionDef | ast.Lambda
Named = ast.FunctionDef | ast.ExceptHandler
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# pandas finds a variable by its name after "@" in a query.
IN_A_QUERY = re.compile(r"(?<=@)\w+")


def number_locals(node: ast.AST, aliases: Mapping[str, str], depth: int = 0) -> None:
    """In place, call each local by its scope's depth and its turn there, as in `<1.0>`.

    No alias is a legal name, so none can be taken for one at the module's top level.
    """
    if isinstance(node, ast.Name):
        node.id = aliases.get(node.id, node.id)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        node.value = IN_A_QUERY.sub(lambda name: aliases.get(name[0], name[0]), node.value)
    elif isinstance(node, Named) and node.name:
        node.name = aliases.get(node.name, node.name)
    elif isinstance(node, ast.Nonlocal):
        node.names = [aliases.get(name, name) for name in node.names]

    inside: list[ast.AST]
    if isinstance(node, Function):
        inside = [*node.body] if isinstance(node, ast.FunctionDef) else [node.body]
        outside = [child for child in ast.iter_child_nodes(node) if child not in inside]
        own = _function_aliases(node, inside, depth)
    elif isinstance(node, Comprehension):
        first, *_ = loops = node.generators
        # Only what the first loop runs over is worked out in the scope around it.
        outside = [first.iter]
        inside = [child for child in ast.iter_child_nodes(node) if child is not first]
        inside += [first.target, *first.ifs]
        own = _numbered([part for loop in loops for part in ast.walk(loop.target)], depth)
    else:
        outside, inside, own = list(ast.iter_child_nodes(node)), [], {}
    for child in outside:
        number_locals(child, aliases, depth)
    for child in inside:
        number_locals(child, {**aliases, **own}, depth + 1)


def _function_aliases(function: Function, body: list[ast.AST], depth: int) -> dict[str, str]:
    parts = [part for statement in body for part in _same_scope(statement)]
    own = _numbered(parts, depth)
    # A caller can name a parameter, so its name counts.
    parameters = (part for part in ast.iter_child_nodes(function.args) if isinstance(part, ast.arg))
    own |= {parameter.arg: f"<{parameter.arg}>" for parameter in parameters}
    for part in parts:
        if isinstance(part, ast.Nonlocal):
            own = {name: alias for name, alias in own.items() if name not in part.names}
        elif isinstance(part, ast.Global):
            own |= {name: name for name in part.names}
        elif isinstance(part, ast.alias):  # An import must still lead to its definition.
            imported = part.asname or part.name.partition(".")[0]
            own[imported] = imported
    return own


def _numbered(parts: list[ast.AST], depth: int) -> dict[str, str]:
    """An alias for each name that these parts of a scope assign."""
    names = []
    for part in parts:
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.append(part.id)
        elif isinstance(part, Named) and part.name:
            names.append(part.name)
    return {name: f"<{depth}.{turn}>" for turn, name in enumerate(dict.fromkeys(names))}


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all below it, but for the insides of scopes and comprehensions' variables."""
    yield node
    if isinstance(node, (Function, ast.ClassDef)):
        return
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield from _same_scope(child)
