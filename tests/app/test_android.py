import configparser
import itertools
import re
import shutil
import subprocess
import sysconfig
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest

from acuedge_app.devices.rotation import upright

ROOT, DOUBLES = Path(__file__).parents[2], Path(__file__).with_name("doubles")
SPEC = configparser.ConfigParser()
SPEC.read(ROOT / "app_kivy/buildozer.spec")
# What each requirement's recipe installs
IMPORTS = {
    "kivy": "[Kk]ivy|filetype",
    "numpy": "numpy",
    "pillow": "PIL|pillow.libs",
    "opencv": "cv2|opencv",
    "pyjnius": "jnius",
}


def test_the_spec_asks_for_the_camera_alone_and_no_backup():
    app = SPEC["app"]
    assert (app["android.permissions"], app["android.allow_backup"]) == ("android.permission.CAMERA", "False")
    assert app["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


@pytest.mark.parametrize(
    "sensor, front, tablet", list(itertools.product((0, 90, 180, 270), (True, False), (False, True)))
)
def test_markers_land_on_the_same_anatomy_however_the_sensor_is_mounted(sample, locator, miss, sensor, front, tablet):
    # The tablet is turned anticlockwise. Its back camera sees the world turn clockwise; its front one, the reverse.
    held = np.rot90(sample, tablet * (1 if front else -1))
    planes = cv2.cvtColor(np.rot90(held, sensor // 90).copy(), cv2.COLOR_RGB2YUV_I420)
    nv21 = planes[:800].tobytes() + planes[800:].reshape(2, -1)[::-1].T.tobytes()
    frame = upright(nv21, 800, sensor, 90 * tablet, front)
    (ear,) = locator.locate(frame)
    assert ear.side == "left" and miss(ear) < 0.04 and np.abs(frame.astype(int) - sample).mean() < 3


@pytest.mark.parametrize("name", ["Camera", "Phone"])
def test_a_double_has_the_public_members_of_its_class(name):
    def members(folder):
        source = (folder / f"org/acuedge/{name}.java").read_text()
        found = re.findall(
            r"^    public (?:synchronized )?((?!void on[A-Z])[\w\[\] ]+?(?:\(.*?\)|(?= =|;)))", source, re.M
        )
        return sorted(found)

    assert members(DOUBLES) == members(ROOT / "app_kivy/java") != []


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_packaged_app_runs_through_pyjnius(journey, tmp_path, monkeypatch):
    """With permission denied, granted late and revoked, 20 pauses, and an inference that raises."""
    from buildozer import Buildozer

    subprocess.run(["make", "-s", "android-tree", f"TREE={tmp_path}/build/android"], cwd=ROOT, check=True)
    (tmp_path / "app_kivy").mkdir()
    monkeypatch.chdir(tmp_path / "app_kivy")
    buildozer = Buildozer(shutil.copy(ROOT / "app_kivy/buildozer.spec", tmp_path / "app_kivy"))
    buildozer.targetname = "android"
    buildozer._copy_application_sources()
    assert not list(Path(buildozer.app_dir).rglob("*.onnx"))

    (packages := tmp_path / "packages").mkdir()
    wanted = "|".join(IMPORTS[name] for name in SPEC["app"]["requirements"].split(",") if name in IMPORTS)
    for installed in Path(sysconfig.get_path("platlib")).iterdir():
        if re.match(wanted, installed.name):
            (packages / installed.name).symlink_to(installed)
    subprocess.run(["javac", "-d", tmp_path / "classes", *DOUBLES.rglob("*.java")], check=True)
    journey("phone.py", buildozer.app_dir, packages, tmp_path / "classes")
