"""Open the app, for a patient or a practitioner."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from acuedge.cli.options import add_model_options, add_profile_option, model_options
from acuedge.errors import InputError

if TYPE_CHECKING:
    from acuedge_app.ui.app import AcuedgeApp


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--video", type=Path, metavar="FILE", help="play this video in place of the camera")
    parser.add_argument("--camera", type=int, default=0, metavar="N", help="which camera (default: 0)")
    parser.add_argument("--mirrored", action="store_true", help="the camera or video gives a mirror image")
    parser.add_argument("--size", type=_size, default=(1120, 700), metavar="WxH", help="such as 360x800, for a phone's")
    parser.add_argument("--folder", type=Path, metavar="DIR", help="keep saved records here, not in the user's folder")
    add_profile_option(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    app_for(args).run()
    return 0


def app_for(args: argparse.Namespace) -> "AcuedgeApp":
    from acuedge.ear.video import Video, silence_opencv
    from acuedge_app.devices.desktop import Desktop, private_folder
    from acuedge_app.launch import build_app

    silence_opencv()
    try:
        camera = Video(args.video) if args.video else args.camera
    except InputError as error:
        raise InputError(f"{args.video}: {error}") from None
    device = Desktop(args.folder or private_folder(), camera, args.mirrored)
    return build_app(device, model_options(args), args.profile, args.size)


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d{2,3})x([1-9]\d{2,3})", text)):
        raise argparse.ArgumentTypeError(f"expected a size such as 1280x800, got {text!r}")
    return int(match[1]), int(match[2])
