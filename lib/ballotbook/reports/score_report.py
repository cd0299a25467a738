"""What `score` writes: its tables, and one page whose charts can be lifted out and published."""

import textwrap
from pathlib import Path
from urllib.parse import quote

import pandas as pd
import vl_convert

from ballotbook.display import calibration, drawing, score_charts, theme, words
from ballotbook.output import as_text, write_tables
from ballotbook.reports.pages import TEMPLATES
from ballotbook.scorecard.card import called, winners_chance
from ballotbook.scorecard.files import Scored
from ballotbook.scorecard.folders import election_year
from ballotbook.scorecard.verdict import BLIND_RELEASE, BLIND_YEAR
from ballotbook.uploads.table import for_spreadsheets

UPSETS_LISTED = 10


def write(scored: Scored, folder: Path) -> None:
    tables = vars(scored.card) | {
        "left_out": scored.card.left_out.assign(id=as_text(scored.card.left_out["id"])),
        "chambers": scored.chambers,
        "rows": for_spreadsheets(scored.fates),
    }
    if scored.card.accounts.empty:
        del tables["accounts"]
    if scored.against is not None:
        tables["against"] = scored.against.assign(peer=as_text(scored.against["peer"]))
    write_tables(tables, folder)
    (folder / "report.html").write_text(page(scored), "utf-8", newline="\n")


def page(scored: Scored) -> str:
    year, source = election_year(scored.card.by_race), _source(scored)
    upsets = scored.card.misses[scored.card.misses["wrong_call"]].head(UPSETS_LISTED)
    return TEMPLATES.get_template("score.html").render(
        **vars(scored.card),
        scored=scored,
        year=year,
        source=source,
        total=scored.card.scores.iloc[-1],
        upsets=upsets.assign(chance=winners_chance(upsets)),
        figures={name: _figure(*parts, source) for name, parts in _charts(scored, year).items()},
        partial=scored.card.accounts.query("status == 'partial'"),
        words=words,
        charts=score_charts,
    )


def _source(scored: Scored) -> str:
    """No forecast up to the blind one's year was published in advance, and each says so."""
    folder = scored.folder
    name = f"Ballot Book {folder.release}".strip()
    if pd.notna(folder.day):
        name += f", as of {words.day(folder.day)}"
    if folder.release == BLIND_RELEASE.name:
        name += "; built after the election, without sight of the results"
    elif election_year(scored.card.by_race) <= BLIND_YEAR:
        name += "; a replay, made after the election"
    if scored.provisional:
        return f"Source: {name}. Results are provisional."
    return f"Source: {name}."


def _charts(
    scored: Scored, year: int
) -> dict[str, tuple[drawing.Chart | drawing.Drawing, str, str]]:
    """Each with its title, and a line on how to read it."""
    charts: dict[str, tuple[drawing.Chart | drawing.Drawing, str, str]] = {}
    # Where many races are open, the seats so far are no result.
    seats = scored.chambers.query("uncalled <= 0.01 * (actual_seats + actual_rep_seats)")
    if len(seats):
        note = "Bands are 80% intervals."
        if uncalled := seats["uncalled"].sum():
            note += f" Uncalled, and not counted: {uncalled}."
        charts["seats"] = (
            score_charts.seat_ranges(seats),
            f"What Democrats held after the {year} election, and what was forecast",
            note,
        )
    if len(counted := scored.card.by_race.dropna(subset="error")):
        error = counted["error"].mean()
        charts["shares"] = (
            score_charts.share_errors(counted),
            f"{'Democrats' if error > 0 else 'Republicans'} beat the {year} forecast by "
            f"{words.points(abs(error))} in the average race",
            f"Two-party share in {words.counted(len(counted), 'race')}. Above the line, the "
            "Democratic side did better than forecast.",
        )
    if len(called(scored.card.by_race)):
        charts["calibration"] = (
            calibration.chart(scored.card.calibration),
            f"How often the Democratic side won in {year}, by the chance that it was given",
            "Honest chances lie near the diagonal, but one election’s races miss together. Larger "
            "points hold more races.",
        )
    if scored.against is not None and len(scored.against):
        charts["against"] = (
            score_charts.gaps(scored.against),
            f"Ballot Book against other forecasts of {year}, on the same races",
            "Right of the line, the rival did better than our forecast nearest to its day. Bars "
            "are 80% intervals, which allow for a different national swing.",
        )
    return charts


def _figure(
    chart: drawing.Chart | drawing.Drawing, title: str, note: str, source: str
) -> dict[str, str]:
    """The words are part of the picture, so that they go wherever it goes."""

    def svg(width: int) -> str:
        heading = {
            "text": textwrap.wrap(title, width // 9),
            "subtitle": [line for t in (note, source) for line in textwrap.wrap(t, width // 6)],
            "fontSize": 16,
            "subtitleFontSize": 11,
            "subtitleColor": theme.MUTED,
            "subtitlePadding": 6,
            "offset": 14,
        }
        spec = drawing.specify(chart, width) | {"title": heading, "background": "white"}
        return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])

    wide = svg(theme.WIDE)
    link = "data:image/svg+xml," + quote(wide, safe=" =:/,;")
    return {"wide": wide, "narrow": svg(theme.NARROW), "link": link, "title": title}
