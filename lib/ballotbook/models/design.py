"""The candidates that the selection rule judges for races, and a choice among them."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Candidate:
    label: str
    stage: str  # national, fundamentals, prior or polls: where it takes effect
    kind: str = "input"  # or "error", for error structure
    trial: bool = False  # not in the starting model


CANDIDATES = {
    "out_party": Candidate("The out-party's midterm gain", "national"),
    "last_vote": Candidate("The last House vote", "national"),
    "specials": Candidate("Special elections", "national", trial=True),
    "imputed_vote": Candidate("Uncontested seats imputed", "fundamentals"),
    "turnout_weighting": Candidate("Turnout weighting", "fundamentals"),
    "older_lean": Candidate("A second presidential election of lean", "fundamentals"),
    "incumbency": Candidate("Incumbency", "fundamentals"),
    "appointed": Candidate("Appointed incumbents", "fundamentals"),
    "first_term": Candidate("First-term incumbents", "fundamentals"),
    "statewide_record": Candidate("The incumbent's record, statewide", "fundamentals"),
    "house_record": Candidate("The incumbent's record, House", "fundamentals"),
    "other_records": Candidate("Every nominee's record", "fundamentals"),
    "independent": Candidate("An independent's offset", "fundamentals"),
    "president": Candidate("The president's party in each office", "fundamentals"),
    "college": Candidate("College education", "fundamentals"),
    "drift": Candidate("Effects that drift between cycles", "fundamentals"),
    "money": Candidate("Fundraising", "fundamentals", trial=True),
    "race_polls": Candidate("Race polls", "polls"),
    "house_polls": Candidate("House district polls", "polls"),
    "generic_bias": Candidate("The generic ballot's bias", "polls"),
    "house_effects": Candidate("Pollsters' house effects", "polls"),
    "sponsor": Candidate("Partisan sponsors", "polls"),
    "registered": Candidate("Registered against likely voters", "polls"),
    "poll_lean": Candidate("Polls understating a place's lean", "polls"),
    "ratings": Candidate("Dated expert ratings", "polls", trial=True),
    "fat_race_tails": Candidate("Fat tails in race errors", "prior", "error"),
    "fat_shared_tails": Candidate("Fat tails in shared errors", "prior", "error"),
    "region": Candidate("Errors shared by region", "prior", "error"),
    "state": Candidate("Errors shared by state", "prior", "error"),
    "likeness": Candidate("Errors shared by demographic likeness", "prior", "error"),
    "partisanship": Candidate("Errors shared by partisanship", "prior", "error"),
    "changing_errors": Candidate("Error sizes that change over the years", "fundamentals", "error"),
    "open_seat_errors": Candidate("Wider errors in open seats", "fundamentals", "error"),
    "cycle_miss": Candidate("The polls' cycle-wide miss", "polls", "error"),
    "state_miss": Candidate("The polls' same-state miss", "polls", "error"),
    "race_miss": Candidate("The polls' race-wide miss", "polls", "error"),
    "opinion_drift": Candidate("Drift in opinion with time left", "polls", "error"),
}
RIVALS = {"blend": "A precision blend, race by race", "stacking": "Stacking"}


@dataclass(frozen=True)
class Design:
    """The starting model, with the candidates in `flipped` taken out (or, if trials, put in)."""

    flipped: tuple[str, ...] = ()
    combining: str = "joint"

    def uses(self, name: str) -> bool:
        return CANDIDATES[name].trial == (name in self.flipped)

    def setting(self, name: str, used: bool) -> "Design":
        flipped = set(self.flipped) - {name} | ({name} if used == CANDIDATES[name].trial else set())
        return replace(self, flipped=tuple(sorted(flipped)))

    def within(self, *stages: str) -> "Design":
        """Only the choices that bear on these stages, so that other choices refit nothing."""
        return Design(tuple(name for name in self.flipped if CANDIDATES[name].stage in stages))

    @property
    def national_column(self) -> str:
        return "imputed_share" if self.uses("imputed_vote") else "raw_share"
