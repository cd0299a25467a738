"""The files behind the site’s explorers and its what-if."""
