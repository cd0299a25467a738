"""Edits to a copy of data/, as a newsroom would make them."""

import re
import shutil


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def append(path, *rows):
    with path.open("a", encoding="utf-8") as file:
        file.writelines(f"{row}\n" for row in rows)


def drop(path, text):
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    assert any(text in line for line in lines)
    path.write_text("".join(line for line in lines if text not in line), encoding="utf-8")


def first_day(folder):
    """With no polls, ratings, news, results or record."""
    for name in ("news", "race_polls", "house_polls", "generic_ballot_polls", "expert_ratings"):
        path = folder / f"{name}.csv"
        path.write_text(path.read_text(encoding="utf-8").splitlines()[0] + "\n")
    for name in ("polls", "published"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in ("results.csv", "ballots.csv", "winners.csv", "last-update.json"):
        (folder / name).unlink(missing_ok=True)
    settings = folder / "cycle.toml"
    text = re.sub(r"(?m)^(as_of|compiled) = .*", r"\1 = 2027-01-01", settings.read_text())
    settings.write_text(text)
    return folder
