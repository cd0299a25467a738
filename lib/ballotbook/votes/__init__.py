"""Votes in every race and county, from the forecasts of turnout and of the races."""
