

@pytest.mark.parametrize("limit", ["FILE_BYTES", "BRACKETS"])
def test_a_file_that_would_not_open_again_is_not_written(limit, tmp_path, monkeypatch):
    table = gm.example("ambush")
    monkeypatch.setattr(f"geomove.core.limits.{limit}", 10)
    with pytest.raises(gm.BadArgument, match="would not open again"):
        gm.save(table, tmp_path / "table.toml")
    assert not list(tmp_path.iterdir())
