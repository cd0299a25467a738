"""The figures and tables that belong to one chapter, and the calls that display them."""
