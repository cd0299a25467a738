"""The Atom feed, with an entry for each of the latest updates."""

import uuid
from datetime import UTC, date, datetime, time

from ballotbook.book import sharing, updates
from ballotbook.book.templates import filled
from ballotbook.display import standing, words
from ballotbook.publish.edition import GENERATED

FEED = GENERATED / "feed.xml"
MOST_ENTRIES = 30


def write(as_of: date) -> None:
    """Without the site's address, links are relative to the feed, as Atom allows."""
    latest = updates.latest(as_of, MOST_ENTRIES)
    written = (update.record.written for update in latest)
    text = filled(
        "feed.xml",
        id=_lasting_id("feed"),
        site=sharing.site_url(),
        updated=max(written, default=datetime.combine(as_of, time(), UTC)).isoformat(),
        entries=[_entry(update) for update in latest],
    )
    GENERATED.mkdir(exist_ok=True)
    FEED.write_text(text, encoding="utf-8")


def _entry(update: updates.Update) -> dict[str, str]:
    record = update.record
    day, label = words.day(record.as_of), ""
    if record.is_replay:
        day = f"Replay of {day}"
        label = f"This is a replay, worked out on {words.day(record.written)} and not on its day."
    chances = (
        f"{standing.GOALS[office]} in {words.in_100(chance)}"
        for office, chance in update.chances.items()
    )
    sentences = [label, f"Democrats win {words.listed(chances)}.", update.brief]
    return {
        "id": _lasting_id(str(record.as_of)),
        "title": f"{day}: {standing.odds_headline(record.odds)}",
        "updated": record.written.isoformat(),
        "text": " ".join(sentences).strip(),
    }


def _lasting_id(name: str) -> str:
    """The same wherever the site is served, so that a move repeats no entry."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"ballot-book/{name}").urn
