import pytest

from ballotbook.voters.synthetic import election_dates, make_voters


@pytest.fixture
def voters():
    """Made-up voters in the generic wide layout, with a column of booleans for each election."""
    return make_voters(600, election_dates(2017), wards=3)
