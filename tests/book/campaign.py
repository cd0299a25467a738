"""One invented day of the campaign of 2028, whatever the real folder holds. No figure is real."""

import shutil
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta

import pytest
from editing import append, first_day

from ballotbook import reads
from ballotbook.live.record import Record, write_record
from ballotbook.paths import DATA

DAY = date(2027, 11, 5)
MARKUP = "<img src=x> O'Brien & <b>Sons</b>"
NEWS = [
    f"2027-04-01,2028-senate-WI,incumbent_running,no,{MARKUP},javascript:alert(1)",
    "2027-04-02,2028-senate-GA,incumbent_running,yes,,https://www.example.org/story",
    "2027-05-01,2028-senate-OH,incumbent,Nan Nutmeg,,",
    "2027-05-02,2028-senate-OH,incumbent_running,no,,",
    "2027-06-01,2028-senate-NJ-special,vacancy,D,,",
    *(f"2027-06-01,2028-house-MD-0{n},pres24_dem_2p,0.6,," for n in range(1, 9)),
    "2027-09-01,2027-governor-KY,dem_candidate,Cy Cedar,,",
    "2027-09-01,2027-governor-KY,rep_candidate,Di Dogwood,,",
    "2028-03-01,2028-senate-PA,incumbent_running,no,Not yet known,",
]
FILES = {
    "results.csv": [
        "race_id,winner_party,dem_votes,rep_votes,status",
        "2027-governor-KY,D,520,480,provisional",
        "2027-governor-MS,R,450,550,certified",
    ],
    "maps_at_risk.csv": [
        "known_on,state,favours,districts,note,source",
        "2027-01-01,MD,D,MD-01,,",
        "2027-01-01,MS,R,MS-02,,",
    ],
    "race_polls.csv": [
        "race_id,pollster,start_date,end_date,sample_size,population,dem_pct,rep_pct",
        "2028-senate-NC,Invented Firm,2027-10-01,2027-10-03,800,lv,48,44",
    ],
}


@contextmanager
def campaign(home):
    """Kentucky and Mississippi have their results, and Louisiana and Minnesota await theirs."""
    if not (folder := home / "data" / "2028").exists():
        skipped = shutil.ignore_patterns("releases", "fitted", "geography")
        shutil.copytree(DATA, folder.parent, ignore=skipped)
        (folder.parent / "geography").symlink_to(DATA / "geography")
        append(first_day(folder) / "news.csv", *NEWS)
        for name, rows in FILES.items():
            (folder / name).write_text("\n".join(rows) + "\n")
        settings = folder / "cycle.toml"
        text = settings.read_text().replace("compiled = 2027-01-01", f"compiled = {DAY}")
        settings.write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reads, "DATA", folder.parent)
        yield folder


def record(day, odds, model="one", days_late=0):
    written = datetime.combine(day + timedelta(days_late), time(12), UTC)
    write_record(Record(day, written, model, None, odds, odds[[]]))
