"""Run a chapter, and write the Markdown that Quarto's Jupyter engine would have made of it."""

import re
import sys
import warnings
from pathlib import Path
from typing import Any

import yaml
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

FORMATS = ("html", "typst")
INCLUDE = re.compile(r"\{\{< include (\S+) >\}\}")
CODE = re.compile(
    r"^```\{python\}\n(?P<options>(?:#\|.*?\n)*)(?P<cell>.*?)^```$|`\{python\} (?P<inline>[^`]+)`",
    re.DOTALL | re.MULTILINE,
)
# Quarto has many more, and one that is not handled here must not be passed over in silence.
OPTIONS = {"echo", "include", "label", "tags"}
UNLIKE_QUARTO = "Plain `quarto render` garbles inline text that is empty or has a line break:"


def with_includes(chapter: Path) -> str:
    return INCLUDE.sub(
        lambda found: (chapter.parent / found[1]).read_text("utf-8"), chapter.read_text("utf-8")
    )


def weave(chapter: Path, parameters: dict[str, str]) -> dict[str, str]:
    """By format. The chapter starts with no variables, but keeps what others have imported."""
    print(f"Running {chapter}\n", end="", flush=True)  # in one piece, beside other processes
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset()
    text = with_includes(chapter)
    front: dict[str, Any] = next(yaml.safe_load_all(text)) if text.startswith("---") else {}
    woven, end = dict.fromkeys(FORMATS, ""), 0
    for code in CODE.finditer(text):
        if code["inline"]:
            made = dict.fromkeys(FORMATS, _inline(shell.ev(code["inline"])))
        else:
            own = yaml.safe_load(code["options"].replace("#|", "")) or {}
            options: dict[str, Any] = front.get("execute", {}) | own
            if unknown := options.keys() - OPTIONS:
                raise ValueError(f"{chapter} uses {unknown}, which site/weave.py does not handle.")
            outputs = _run(shell, code["cell"])
            if "parameters" in options.get("tags", []):
                shell.push(parameters)
            # The PDF lists no code.
            made = {
                "html": _cell(code["cell"] if options.get("echo", True) else "", outputs, options),
                "typst": _cell("", outputs, options),
            }
        woven = {to: woven[to] + text[end : code.start()] + made[to] for to in FORMATS}
        end = code.end()
    return {to: woven[to] + text[end:] for to in FORMATS}


def _run(shell: InteractiveShell, cell: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"), capture_output() as shown:
        result = shell.run_cell(cell)
    if error := result.error_before_exec or result.error_in_exec:
        raise RuntimeError(f"This cell failed:\n{cell}\n{error!r}") from error
    if shown.stdout or any("text/markdown" not in output.data for output in shown.outputs):
        raise ValueError(f"Show things with ballotbook.book.show, which this does not:\n{cell}")
    return [output.data["text/markdown"] for output in shown.outputs]


def _inline(value: object) -> str:
    if not isinstance(value, str):
        return str(value)
    if not value or "\n" in value:
        print(f"{UNLIKE_QUARTO} {value!r}", file=sys.stderr)
    return re.sub(r"[\\`*_{}\[\]()>#+,\-.!]", r"\\\g<0>", value)


def _cell(code: str, outputs: list[str], options: dict[str, Any]) -> str:
    parts = [f"````{{.python .cell-code}}\n{code}````"] if code else []
    for output in outputs:
        parts.append(
            f"::: {{.cell-output .cell-output-display .cell-output-markdown}}\n{output}\n:::"
        )
    if not parts or not options.get("include", True):
        return ""
    label = f"#{options['label']} " if "label" in options else ""
    return "\n\n".join([f"\n::: {{{label}.cell}}", *parts, ":::\n"])
