"""Each command in a process of its own, when things go wrong around it. For Linux."""

import json
import os
import platform
import signal
import struct
import subprocess
import sys
import zlib

import pytest

from acuedge_assets import SAMPLE_EAR

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and devices")
ACUEDGE = [sys.executable, "-m", "acuedge"]
CAPPED = ("--as=2000000000", "--cpu=20")  # address space, which is far more than is used, and seconds


def call(*arguments, limits=CAPPED, **options):
    options = {"stdout": subprocess.PIPE, "env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}} | options
    done = subprocess.run(
        ["prlimit", *limits, *ACUEDGE, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **options
    )
    return (
        done.returncode,
        done.stdout,
        [
            line
            for line in done.stderr.splitlines()
            if line.startswith("acuedge:") or not line.split(": ")[-1][:1].isdigit()
        ],
    )


def png(side):
    """A header that claims a square of this side."""
    parts = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(bytes(99)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(p) - 4) + p + struct.pack(">I", zlib.crc32(p)) for p in parts
    )


def jpeg(side):
    data = SAMPLE_EAR.read_bytes()
    return data.replace(struct.pack(">BHH", 8, 800, 800), struct.pack(">BHH", 8, side, side), 1)


@pytest.mark.parametrize("data", [png(12_000), png(60_000), jpeg(60_000)], ids=["png", "huge png", "jpeg"])
def test_too_many_pixels_are_refused_unread(data, tmp_path):
    (path := tmp_path / "big.png").write_bytes(data)
    status, _, errors = call("ear", path)
    assert status == 1 and len(errors) == 1 and "megapixels" in errors[0]


@pytest.mark.parametrize(
    "command", [["ear"], ["ear", SAMPLE_EAR, "--profile"], ["archive", "words"], ["ask", "--file"]]
)
@pytest.mark.parametrize("endless", [False, True])
def test_a_huge_or_endless_file_is_refused(command, endless, tmp_path):
    with (path := tmp_path / "huge").open("wb") as file:
        file.truncate(10**10)
    status, _, errors = call(*command, "/dev/zero" if endless else path)
    assert status == 1 and len(errors) == 1 and ("too large" in errors[0] or "not UTF-8" in errors[0])


def test_a_line_past_the_limit_is_refused_and_the_rest_answered_in_order(tmp_path):
    lines = [f"牙痛{number}天" for number in range(300)]
    (path := tmp_path / "many.txt").write_text("\n".join([" " + "痛" * 300_000, *lines]), encoding="utf-8")
    status, output, errors = call("ask", "--file", path, "--json")
    first, *rest = map(json.loads, output.splitlines())
    assert status == 1 and len(errors) == 1 and "100,000" in first["error"] and [each["text"] for each in rest] == lines


def test_a_line_in_another_encoding_costs_no_other_line(tmp_path):
    (path := tmp_path / "joined.txt").write_bytes(b"cough\n" * 200 + b"caf\xe9 pain\n\xef\xbb\xbf\nheadache")
    status, output, errors = call("ask", "--file", path, "--json")
    assert status == 1 and len(output.splitlines()) == 202 and len(errors) == 1 and "joined.txt:201" in errors[0]


def test_a_full_disk_gives_one_line_and_leaves_no_output(clip, tmp_path):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert call("point", "hegu", stdout=full)[::2] == (1, ["acuedge: No space left on device"])
    status, _, errors = call("ear", SAMPLE_EAR, clip, "--out", tmp_path, limits=["--fsize=9000"])
    assert status == 1 and len(errors) == 2 and not [*tmp_path.iterdir()]


@pytest.mark.parametrize("command", ["ask", "ear"])
@pytest.mark.parametrize(
    "stop, status", [(lambda p: p.stdout.close(), 141), (lambda p: p.send_signal(signal.SIGINT), 130)]
)
def test_a_closed_pipe_or_ctrl_c_ends_a_batch_quietly(command, stop, status, clip, tmp_path):
    (path := tmp_path / "many.txt").write_text("牙痛\n" * 100_000, encoding="utf-8")
    given = {"ask": ["--file", path], "ear": [*[clip] * 99, "--out", out := tmp_path / "out"]}[command]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    restored = ["env", "--default-signal=INT"]  # a job in the background inherits an ignored Ctrl-C
    with subprocess.Popen([*restored, *ACUEDGE, command, *given, "--json"], **pipes) as process:
        process.stdout.readline()
        stop(process)
        output = b"" if process.stdout.closed else process.stdout.read()
        assert b"Traceback" not in process.stderr.read() and process.wait() == status
    assert output[-1:] in (b"", b"\n") and not [*out.glob(".partial*")]


# A seccomp filter that kills the process at the system call `socket`, which native libraries make too.
NO_SOCKETS = """
import ctypes, os, struct, sys
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, 41), (0x06, 0, 0, 0x80000000), (0x06, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl = ctypes.CDLL(None).prctl
if prctl(38, 1, 0, 0, 0) or prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0):
    sys.exit(77)
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the filter knows one architecture's calls")
def test_no_inference_command_opens_a_socket(clip, tmp_path):
    def guarded(*command):
        return subprocess.run([sys.executable, "-c", NO_SOCKETS, *map(str, command)], cwd=tmp_path).returncode

    if (control := guarded(sys.executable, "-c", "import socket; socket.socket()")) == 77:
        pytest.skip("this kernel has no seccomp filters")
    assert control < 0
    (tmp_path / "visits.csv").write_text("症状,处方\n" + "咳嗽,杏仁\n头痛,川芎\n" * 9, encoding="utf-8")
    for command in [
        ["demo"], ["point", "hegu"], ["note", "咳嗽三天"], ["ask", "牙痛", "--runtime", "onnx"],
        ["ear", SAMPLE_EAR, clip, "--for", "失眠", "--out", "out"], ["ear", SAMPLE_EAR, "--runtime", "onnx"],
        ["archive", "build", "visits.csv", "--out", "archive"], ["archive", "report", "archive"],
    ]:  # fmt: skip
        assert guarded(*ACUEDGE, *command) == 0, command
