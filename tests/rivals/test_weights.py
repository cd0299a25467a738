from ballotbook.calendar import REPLAY_CYCLE, election_eve
from ballotbook.election.run import load_cycle
from ballotbook.history.view import View
from ballotbook.rivals.combining import weights_by_days_left


def test_the_same_polls_count_for_less_the_earlier_they_were_taken():
    cycle = load_cycle(View(election_eve(REPLAY_CYCLE)))
    weights = weights_by_days_left(cycle, "2026-senate-TX", [200, 1])
    assert ((weights[200] > 0) & (weights[200] < weights[1]) & (weights[1] < 1)).all()
    assert weights[1].idxmax() == "stacking"  # It alone leaves polling error out of the weight.
