from book.notebooks import ROOT, committed, nbval, notebook


def test_nbval_fails_when_a_headline_number_changes(tmp_path, capfd):
    chapter = ROOT / "chapters" / "every-race.qmd"
    tampered = committed(chapter).replace("435", "436")
    assert tampered != committed(chapter)
    assert nbval({"tampered": notebook(chapter, tampered)}, tmp_path) == 1
    report = capfd.readouterr().out
    assert "1 failed" in report and "mismatch 'text/markdown'" in report
