"""Find the ear points in photos, folders or videos."""

import argparse
from pathlib import Path

import acuedge
from acuedge.cli.options import add_advice_options, add_model_options, add_profile_option, advice_options, model_options
from acuedge.cli.output import print_paragraphs
from acuedge.errors import InputError
from acuedge.text.summary import paragraphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a photo, a video, or a folder of them")
    parser.add_argument(
        "--point", action="append", default=[], metavar="ID", help="mark this point: ear:TF4, TF4 or 神门"
    )
    parser.add_argument("--for", dest="complaint", metavar="TEXT", help="mark the ear points for this complaint")
    parser.add_argument("--protocol", metavar="NAME", help="mark, in order: nada, battlefield or smoking-cessation")
    parser.add_argument("--out", metavar="DIR", help="write a marked copy of each input here")
    parser.add_argument("--mirrored", action="store_true", help="the pictures are mirror images, as many selfies are")
    add_profile_option(parser)
    add_advice_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    from acuedge.cli.marking import Marking, files_in
    from acuedge.ear.profile import OWN, load_profile

    if args.out and Path(args.out).is_file():
        raise InputError(f"{args.out}: --out must be a folder, and this is a file")
    atlas = acuedge.Atlas()
    protocol = None if args.protocol is None else atlas.protocol(args.protocol)
    own = (
        {point.name.casefold(): point.id for point in load_profile(args.profile).points if point.id != point.anchor}
        if args.profile
        else {}
    )
    picked = [
        own.get(name.removeprefix(OWN).casefold()) or _ear_point(atlas, name, args.audience) for name in args.point
    ]
    first = protocol.points if protocol else ()
    ids, advice = list(dict.fromkeys([*first, *picked])) or None, None
    if args.complaint is not None:
        advice = acuedge.Advisor(**model_options(args)).ask(args.complaint, **advice_options(args))
        ids = (
            []
            if advice.withheld
            else list(dict.fromkeys([*first, *(point.id for point in advice.ear_points), *picked]))
        )
        if not args.json:
            print_paragraphs(paragraphs(advice, atlas, args.audience))
            print()
    elif args.pregnant and args.audience == "patient":
        raise InputError("no ear points are given to a pregnant patient; ask a midwife or doctor")

    sources = [source for given in args.paths for source in files_in(given) or [given]]
    return Marking(args, atlas, sources, ids, advice, protocol).mark(sources)


def _ear_point(atlas: "acuedge.Atlas", name: str, audience: str) -> str:
    point = next((point for point in atlas.find(name) if point.id in atlas.ear_points), None)
    if point is None:
        raise InputError(f"{name!r} is no ear point; expected an id, code or name such as ear:TF4, TF4 or Shenmen")
    if audience == "patient" and "no-pressing" in point.cautions:
        raise InputError(f"{point.id} is not for self-pressing; only --audience practitioner shows it")
    return point.id
