"""The design that the selection rule picks. A test holds it to the ledger."""

from ballotbook.models.design import Design

PUBLISHED = Design()
