import json


def test_bench_gives_a_row_for_each_file(run):
    status, output, errors = run("bench", "--models", "open", "--json")
    rows = [json.loads(line) for line in output.splitlines()]
    assert (status, errors) == (0, [])
    assert [(row["model"], row["format"], row["status"]) for row in rows] == [
        (model, kind, "ok") for model in ("detector", "landmarks") for kind in ("tflite", "onnx")
    ]
    assert all(0 < row["median_ms"] <= row["p95_ms"] and row["peak_mb"] > row["size_mb"] > 1 for row in rows)
    assert 0 < rows[2]["change_from_float"]["drift of the points"] < rows[2]["metric"]["error on renders"]


def test_bench_prints_one_table(run):
    header, *rows = run("bench", "--models", "open", "--runtime", "tflite")[1].splitlines()
    assert header.split()[:4] == ["model", "format", "precision", "status"] and len(rows) == 2
