"""The real HTTP path, against a server on the loopback address."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ballotbook.sources import download as module
from ballotbook.sources import transfer
from ballotbook.sources.download import Source, SourceError, catalogue, download, pinned_files

BODY = b"state,votes\nOH,1\n" * 500
PATH = "Senate Polls/all #1.csv"
SOURCE = Source(
    "sample", "Votes", "owner/repo", "abc123", "Us", "CC0", {PATH: hashlib.sha256(BODY).hexdigest()}
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BALLOTBOOK_CACHE", str(tmp_path / "cache"))
    transfer._session.cache_clear()
    yield tmp_path / "cache"
    transfer._session.cache_clear()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", asked.append)
    return asked


@pytest.fixture
def serve(monkeypatch):
    """Answer with each (status, body) in turn, then repeat the last. Returns who asked for what."""
    answers, asked = [], []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            asked.append((self.client_address, self.path))
            status, body = answers[min(len(asked), len(answers)) - 1]
            self.send_response(status)
            self.send_header("Content-Length", str(len(BODY) if status == 200 else 0))
            if status == 429:
                self.send_header("Retry-After", "37")
            self.end_headers()
            self.close_connection = 0 < len(body) < len(BODY)
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("BALLOTBOOK_MIRROR", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield lambda *given: answers.extend(given) or asked
    server.shutdown()
    server.server_close()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_path_with_spaces_is_downloaded_once_with_progress(serve, capsys):
    asked = serve((200, BODY))
    assert download(SOURCE, PATH).read_bytes() == BODY
    download(SOURCE, PATH)
    assert [path for _, path in asked] == ["/owner/repo/abc123/Senate%20Polls/all%20%231.csv"]
    assert "100%" in capsys.readouterr().err


def test_passing_faults_are_retried(serve):
    serve((429, b""), (503, b""), (200, BODY[:100]), (200, BODY))
    assert download(SOURCE, PATH).read_bytes() == BODY


def test_it_waits_as_long_as_the_server_asks(serve, waits):
    serve((429, b""), (200, BODY))
    download(SOURCE, PATH)
    assert waits == [37]


def test_files_share_one_connection(serve):
    asked = serve((200, BODY))
    download(SOURCE, PATH).unlink()
    download(SOURCE, PATH)
    assert len(asked) == 2 and asked[0] == asked[1]


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((404, b""), "not there. Check its pin", 1),
        ((429, b""), "limiting requests. Try again", transfer.ATTEMPTS),
        ((200, BODY[:100]), "cut short. Check the network", transfer.ATTEMPTS),
        ((200, BODY.replace(b"1", b"2")), "does not match its pinned SHA-256", 1),
    ],
    ids=["missing", "limited", "truncated", "altered"],
)
def test_a_failure_names_source_and_remedy_and_leaves_nothing(
    serve, cache, answer, cause, requests
):
    asked = serve(answer)
    with pytest.raises(SourceError, match=f"Source sample .*{cause}.*BALLOTBOOK_MIRROR"):
        download(SOURCE, PATH)
    assert len(asked) == requests
    assert files_in(cache) == []


def test_a_damaged_copy_in_the_cache_is_replaced(serve):
    serve((200, BODY))
    download(SOURCE, PATH).write_bytes(b"damaged")
    assert download(SOURCE, PATH).read_bytes() == BODY


def test_an_interrupted_copy_leaves_nothing(tmp_path, cache, monkeypatch):
    def interrupted(origin, target):
        target.write_bytes(BODY[:100])
        raise KeyboardInterrupt

    monkeypatch.setenv("BALLOTBOOK_MIRROR", str(tmp_path))
    monkeypatch.setattr(module.shutil, "copyfile", interrupted)
    with pytest.raises(KeyboardInterrupt):
        download(SOURCE, PATH)
    assert files_in(cache) == []


def test_a_folder_serves_as_a_mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("BALLOTBOOK_MIRROR", str(tmp_path / "mirror"))
    with pytest.raises(SourceError, match="not there"):
        download(SOURCE, PATH)
    original = tmp_path / "mirror" / "owner/repo/abc123" / PATH
    original.parent.mkdir(parents=True)
    original.write_bytes(BODY)
    assert download(SOURCE, PATH).read_bytes() == BODY


def test_every_source_is_pinned_and_credited():
    for source in catalogue().values():
        assert len(source.commit) == 40, source.id
        assert {len(sha256) for sha256 in source.files.values()} == {64}, source.id
        assert source.name and source.publisher and source.licence, source.id


def test_a_refit_is_sent_to_few_files_and_none_of_those_already_tidied():
    needed, every = pinned_files(), pinned_files(with_tidied=True)
    assert len(needed) < 150 and {source.id for source, _ in every} == set(catalogue())
    assert set(catalogue()) - {source.id for source, _ in needed} == {"cvap"}
