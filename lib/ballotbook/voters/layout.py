"""Where a publisher keeps each fact. A layout is a TOML file, like those in layouts/."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ballotbook.errors import BallotBookError

FOLDER = Path(__file__).parent / "layouts"
ROLES = ("id", "born", "age", "registered", "status", "county", "precinct", "election", "code")
PERSONAL = re.compile(
    r"(first|last|middle|full|given|family|sur|maiden|nick|voter|^[flm]?)name|^(first|last|middle)$"
    r"|suffix|namesuf|addr|street|housen(um|o)|phone|mobile|^cell|^tel$|email|ssn|driverslic|birth"
)


def plain(heading: str) -> str:
    """Headings match whatever their case and punctuation: `Voter ID` is `voter_id`."""
    return re.sub("[^a-z0-9]", "", heading.lower())


@dataclass(frozen=True)
class Layout:
    name: str
    columns: dict[str, list[str]]  # for each role, the headings to look for, best first
    encoding: str = "utf-8"
    quoted: bool = True
    election_heading: str | None = None  # the words beside the date in an election's heading
    voted: list[str] = field(default_factory=list)  # if empty, any code but those below
    not_voted: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    within_county: list[str] = field(default_factory=list)  # districts that each county numbers
    skip_folders: list[str] = field(default_factory=list)
    fields: dict[str, dict[str, int]] = field(default_factory=dict)

    def find(self, role: str, headings: Sequence[str]) -> str | None:
        """The heading under which this file keeps a role."""
        present = {plain(heading): heading for heading in headings}
        wanted = map(plain, self.columns.get(role, []))
        return next((present[name] for name in wanted if name in present), None)

    def is_personal(self, heading: str) -> bool:
        identifying = [name for role in ("id", "born") for name in self.columns.get(role, [])]
        return bool(PERSONAL.search(plain(heading))) or plain(heading) in map(plain, identifying)


def built_in() -> list[Layout]:
    """The generic layout comes last, since it is the least particular."""
    return [_read(p) for p in sorted(FOLDER.glob("*.toml"), key=lambda p: (p.stem == "generic", p))]


def load_layout(name: str) -> Layout:
    """One of ours by its name, or the user's own by its path."""
    ours = {layout.name: layout for layout in built_in()}
    for known, layout in ours.items():
        if plain(known) == plain(name):
            return layout
    if not Path(name).is_file():
        raise BallotBookError(
            f"There is no layout {name!r}: choose {', '.join(ours)} or the path of a .toml file."
        )
    return _read(Path(name))


def _read(path: Path) -> Layout:
    try:
        layout = Layout(path.stem, **tomllib.loads(path.read_text(encoding="utf-8-sig")))
        re.compile(layout.election_heading or "")
        columns = dict(layout.columns)
    except (TypeError, ValueError, re.error) as error:
        raise BallotBookError(
            f"{path} is not a layout (see docs/win-number.md): {error}."
        ) from error
    lists = [layout.voted, layout.not_voted, layout.removed, layout.within_county]
    if not all(
        isinstance(names, list) and all(isinstance(name, str) for name in names)
        for names in [*columns.values(), *lists]
    ):
        raise BallotBookError(f'{path} must give headings and codes as lists, like ["voter_id"].')
    if not {"id", "registered"} <= set(columns) <= set(ROLES):
        raise BallotBookError(
            f"The [columns] of {path} must name id and registered, and only {', '.join(ROLES)}."
        )
    return layout
