from book.notebooks import ROOT, committed, frozen, nbval, notebook


def test_nbval_fails_when_a_headline_or_a_table_changes(tmp_path, capfd):
    chapter = ROOT / "chapters" / "record.qmd"
    tampered = committed(chapter).replace("| 0 |", "| 1 |")
    assert tampered != committed(chapter)
    book = notebook(chapter, frozen(tmp_path / "project"), tampered)
    assert nbval({"tampered": book}, tmp_path / "notebooks") == 1
    report = capfd.readouterr().out
    assert "1 failed" in report and "mismatch 'text/markdown'" in report
