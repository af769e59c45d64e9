import io
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from acuedge import Atlas, EarLocator
from acuedge.ear.image import load_photo


def test_the_sample_ear_is_found_with_its_points(locator, sample, miss):
    (ear,) = locator.locate(sample)
    assert (ear.side, ear.warnings, len(ear.landmarks)) == ("left", (), 55)
    assert miss(ear) < 0.04
    assert cv2.pointPolygonTest(np.float32(ear.outline), ear.points["ear:CO15"].xy, False) > 0


def test_every_point_of_the_atlas_is_listed(locator, sample):
    points = locator.locate(sample)[0].points
    assert list(points) == list(Atlas().ear_points)
    assert sum(point.xy is None for point in points.values()) == 9
    assert points["ear:TF4"].visible and points["ear:TF4"].validated
    assert points["ear:AT4"].xy and not points["ear:AT4"].visible and not points["ear:AT4"].validated


def test_a_right_ear_has_its_own_side_and_points(locator, sample, miss):
    (ear,) = locator.locate(sample[:, ::-1])
    assert ear.side == "right"
    assert miss(ear, lambda xy: np.array([799 - xy[0], xy[1]])) < 0.04


def test_mirrored_camera_keeps_the_side(locator, sample):
    assert locator.locate(sample[:, ::-1], mirrored=True)[0].side == "left"


def test_a_patient_lying_down_gets_the_same_points(locator, sample, miss):
    (ear,) = locator.locate(np.rot90(sample))
    assert ear.side == "left"
    assert miss(ear, lambda xy: np.array([xy[1], 799 - xy[0]])) < 0.04


@pytest.mark.parametrize("width", [480, 853, 1600])
def test_an_ear_an_eighth_of_the_height_is_found(locator, sample, miss, width):
    frame = np.full((480, width, 3), 200, np.uint8)
    frame[300:400, 350:450] = cv2.resize(sample, (100, 100), interpolation=cv2.INTER_AREA)
    (ear,) = locator.locate(frame)
    assert miss(ear, lambda xy: xy / 8 + [350, 300]) < 0.05


def test_an_ear_that_fills_the_frame_is_found(locator, sample, miss):
    left, top, right, bottom = map(int, locator.locate(sample)[0].box)
    (ear,) = locator.locate(sample[top:bottom, left:right])
    assert miss(ear, lambda xy: xy - [left, top]) < 0.04


def test_two_people_give_two_ears(locator, sample):
    assert sorted(ear.side for ear in locator.locate(np.hstack([sample, sample[:, ::-1]]))) == ["left", "right"]


@pytest.mark.parametrize("degrees", range(20, 360, 45))
def test_any_rotation_gives_the_same_points(locator, sample, degrees):
    turn = cv2.getRotationMatrix2D((400, 400), degrees, 1)
    (upright,), (turned,) = locator.locate(sample), locator.locate(cv2.warpAffine(sample, turn, (800, 800)))
    before, after = (np.array([p.xy for p in ear.points.values() if p.xy]) for ear in (upright, turned))
    assert np.linalg.norm(before @ turn[:, :2].T + turn[:, 2] - after, axis=1).max() < 0.015 * np.ptp(before[:, 1])


def test_lung_is_an_area_round_heart(locator, sample):
    points = locator.locate(sample)[0].points
    area = np.float32(points["ear:CO14"].area)
    assert [cv2.pointPolygonTest(area, points[id].xy, False) for id in ("ear:CO14", "ear:CO15")] == [1, -1]
    assert cv2.pointPolygonTest(cv2.convexHull(area), points["ear:CO15"].xy, False) == 1
    assert points["ear:CO15"].area is None


def test_the_open_bundle_finds_the_sample(sample, miss):
    assert miss(EarLocator(models="open").locate(sample)[0]) < 0.04


def test_onnx_gives_the_points_of_tflite(locator, sample):
    tflite, onnx = (each.locate(sample)[0] for each in (locator, EarLocator(runtime="onnx")))
    drift = np.linalg.norm(np.subtract(tflite.landmarks, onnx.landmarks), axis=1).mean()
    assert drift < 0.01 * (tflite.box[3] - tflite.box[1])


@pytest.mark.parametrize("kind, orientation", [("JPEG", 1), ("JPEG", 6), ("BMP", 1)])
def test_a_large_photo_is_read_small_and_answered_at_its_full_size(locator, sample, miss, kind, orientation):
    large, exif = Image.new("RGB", (3203, 4001), tuple(sample[0, 0].tolist())), Image.Exif()
    large.paste(Image.fromarray(sample).resize((2400, 2400)), (300, 900))
    exif[0x0112] = orientation
    large.rotate(90 * (orientation == 6), expand=True).save(data := io.BytesIO(), kind, exif=exif)
    photo = load_photo(data.getvalue())
    assert photo.size == (3203, 4001) and photo.pixels.shape == (2001, 1602, 3)
    (ear,), (exact,) = locator.locate(data.getvalue()), locator.locate(np.asarray(large))
    assert miss(ear, lambda xy: 3 * xy + (301, 901)) < 0.04
    assert np.abs(np.subtract(ear.landmarks, exact.landmarks)).mean() < 0.004 * (exact.box[3] - exact.box[1])


def test_threads_can_share_a_locator(locator, sample):
    pictures = [np.roll(sample[::2, ::2], shift, axis=1) for shift in range(0, 48, 3)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(locator.locate, pictures)) == list(map(locator.locate, pictures))
