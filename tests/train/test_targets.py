"""The shipped bundles against the product's targets, as `acuedge eval` measures them."""

import json


def figures(run, *arguments):
    status, output, _ = run("eval", *arguments, "--json")
    assert status == 0
    return {figure["name"]: figure["value"] for figure in map(json.loads, output.splitlines())}


def test_photos_left_out_of_training(run, data):
    """The shipped landmark model has learnt from every marked person, so its points cannot be scored here."""
    scores = figures(run, "ear", "--data", data)
    assert scores["error of the 16 validated points, in ear lengths, by person"] is None
    assert scores["close-ups found, with the right side"] >= 0.98
    assert scores["the same, with the ear an eighth of the height"] >= 0.98
    assert scores["the same, with the ear filling the frame"] >= 0.98
    assert scores["close-ups that get a warning"] <= 0.05
    assert scores["AWE-W ears of 60 px or more, at IoU 0.5"] >= 0.85
    assert scores["photos without ears that give one"] <= 0.01


def test_the_open_bundle_on_real_ears(run, data):
    scores = figures(run, "ear", "--data", data, "--models", "open")
    assert scores["error of the 16 validated points, in ear lengths, by person"] < 0.045
    assert scores["close-ups found, with the right side"] >= 0.9
    assert scores["outlines that enclose all of an ear's labels"] >= 0.9
    assert scores["any rotation: drift of the points"] < 0.015
    assert (
        min(scores[f"{fault}: no confident marker"] for fault in ("small", "blurred", "dark", "covered", "cut-off"))
        > 0.9
    )


def test_phrases_left_out_of_training(run):
    scores = figures(run, "text")
    assert min(scores["zh: meridian macro-F1"], scores["en: meridian macro-F1"]) > 0.7
    assert scores["two labelling passes give the same meridian"] > 0.8
    assert scores["written messages: emergencies flagged"] > 0.9
    assert scores["ordinary complaints that give a patient points"] > 0.85
