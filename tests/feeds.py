"""A local server of feeds, and the Times's real lists of 2026 relabelled as those of 2028."""

import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

from ballotbook.sources.download import fetch


@cache
def _real(office):
    return pd.read_csv(fetch(f"nyt_{office}_polls_2026_05"), dtype=str, keep_default_na=False)


def times_list(office, cycle=2028):
    rows = _real(office).copy()
    for column in ("start_date", "end_date", "created_at"):
        rows[column] = rows[column].str.replace(
            r"/(2\d)\b(?!/)", lambda year: f"/{int(year[1]) + cycle - 2026}", regex=True
        )
    if cycle == 2028:
        rows["election_date"] = rows["election_date"].replace("2026-11-03", "2028-11-07")
        rows["cycle"] = rows["cycle"].replace("2026", "2028")
    return rows


@contextmanager
def serving(pages):
    """`pages` may change meanwhile. By path: a table, text, a status code, or "slow"."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages[self.path]
            self.send_response(page if isinstance(page, int) else 200)
            self.end_headers()
            if isinstance(page, pd.DataFrame):
                self.wfile.write(page.to_csv(index=False).encode())
            elif page == "slow":
                with suppress(OSError):
                    for _ in range(40):
                        self.wfile.write(b"x")
                        time.sleep(0.1)
            else:
                self.wfile.write(str(page).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
