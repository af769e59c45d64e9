import json

import numpy as np
import pytest

from acuedge.ear.video import video_writer
from acuedge_train.marks.reading import read_marked


@pytest.fixture(scope="module")
def camera(tmp_path_factory, sample):
    """An ear that comes into the middle, and stays."""
    path = tmp_path_factory.mktemp("camera") / "ear.mp4"
    with video_writer(path, 30) as write:
        for index in range(150):
            write(np.roll(sample[::2, ::2], 3 * min(index - 20, 0), axis=1))
    return path


def test_the_app_reads_its_profile_before_it_opens(run, clip):
    status, _, (error,) = run("app", "--video", clip, "--profile", clip)
    assert status == 1 and "not a profile" in error


@pytest.mark.parametrize("language, size", [("zh", "360x800"), ("en", "1280x800")])
def test_a_patients_journey(journey, camera, language, size):
    journey("journeys.py", "patient", language, "--size", size, "--video", camera, "--folder", "private")


def test_a_patient_without_a_camera(journey):
    journey("journeys.py", "without_camera", "en", "--size", "360x800", "--camera", "99", "--folder", "private")


@pytest.mark.parametrize("language, size", [("zh", "1280x800"), ("en", "360x800")])
def test_a_practitioners_journey(journey, camera, tmp_path, locator, language, size):
    journey("journeys.py", "practitioner", language, "--size", size, "--video", camera, "--folder", "private")
    assert (tmp_path / "sheet.pdf").read_bytes().count(b"/Type /Page\n") == 1
    (marked,) = read_marked([tmp_path / "corrections"], locator).ears
    assert list(marked.marks) == ["ear:TF4"] and marked.spot("ear:TF4")[0] > marked.ear.points["ear:TF4"].xy[0] + 2
    assert json.loads((tmp_path / "private/settings.json").read_text()) == {
        "language": language,
        "role": "practitioner",
    }
