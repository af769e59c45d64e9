"""Mine a clinic's records: build a feature table, find its words and themes, and write a report."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from acuedge.cli.options import add_model_options, model_options, positive
from acuedge.cli.output import print_json
from acuedge.errors import InputError
from acuedge.extras import needs_extra
from acuedge.files import lines_of, read_bytes, text_of, write_whole
from acuedge.text.normalise import normalise, origins
from acuedge_archive.archive import Archive
from acuedge_archive.kinds import KINDS, THEME_KINDS

LARGEST_CORPUS = 100 * 10**6  # bytes
_SHOWN = 50  # lines for a person


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")

    def step(name: str, work: Callable[[argparse.Namespace], None], given: str, about: str) -> argparse.ArgumentParser:
        each = steps.add_parser(name, help=work.__doc__, description=work.__doc__)
        each.add_argument("path", type=Path, metavar=given, help=about)
        each.add_argument("--json", action="store_true", help="print JSON Lines")
        each.set_defaults(work=work)
        return each

    build = step("build", _build, "TABLE", "CSV, TSV, Excel or JSON Lines, with a row for each visit")
    build.add_argument("--out", required=True, type=Path, metavar="DIR", help="a rebuild keeps the edits there")
    pairs = {"action": "append", "type": _pair, "default": []}
    build.add_argument("--column", metavar="FIELD=HEADER", help="such as symptoms=所苦, or ignore=备注", **pairs)  # type: ignore[arg-type]
    build.add_argument("--where", metavar="HEADER=VALUE", help="read only the rows with this value", **pairs)  # type: ignore[arg-type]
    build.add_argument("--dates", choices=("dmy", "mdy", "ymd"), help="the order in dates such as 03/04/21")
    build.add_argument("--language", choices=("zh", "en"), help="of standard names (default: the table's)")
    add_model_options(build)

    words = step("words", _words, "FILE", "any text")
    words.add_argument("--terms", type=Path, metavar="FILE", help="words that always stay, one a line")
    words.add_argument("--longest", type=positive, default=8, metavar="N", help="characters in a word (default: 8)")
    words.add_argument("--least", type=positive, default=3, metavar="N", help="times that it occurs (default: 3)")
    words.add_argument("--segment", action="store_true", help="print each line cut into words")

    themes = step("themes", _themes, "DIR", "the output of `archive build`")
    themes.add_argument(
        "--kinds", nargs="+", choices=KINDS, default=THEME_KINDS, metavar="KIND",
        help=f"of items (default: {' '.join(THEME_KINDS)}); `--kinds point` gives point combinations",
    )  # fmt: skip
    themes.add_argument("--within", action="store_true", help="also themes of findings alone or of treatments alone")
    themes.add_argument("--all-visits", action="store_true", help="default: first visits")
    themes.add_argument("--longest", type=positive, default=6, metavar="N", help="items in a theme (default: 6)")
    themes.add_argument("--largest", type=positive, default=30, metavar="N", help="items in a visit (default: 30)")
    themes.add_argument("--support", type=float, default=0.001, metavar="SHARE", help="of visits (default: 0.001)")
    themes.add_argument("--candidates", type=positive, default=20_000, metavar="N", help="of a size (default: 20000)")

    report = step("report", _report, "DIR", "the output of `archive build`")
    report.add_argument("--out", type=Path, metavar="FILE", help="default: DIR/report.html")
    report.add_argument("--language", choices=("zh", "en"), help="of the page (default: the archive's)")
    for each in (build, words):
        each.add_argument("--encoding", default="utf-8", help="such as gb18030, big5 or utf-16 (default: utf-8)")
    for each in (words, themes):
        each.add_argument("--top", type=positive, metavar="N", help=f"lines (default: {_SHOWN}, or all with --json)")


def run(args: argparse.Namespace) -> int:
    with needs_extra("archive"):
        args.work(args)
    return 0


def _pair(text: str) -> tuple[str, str]:
    left, sign, right = text.partition("=")
    if not (sign and left.strip()):
        raise argparse.ArgumentTypeError(f"expected two names with = between them, got {text!r}")
    return left.strip(), right.strip()


def _tell(line: str) -> None:
    print("acuedge:", line, file=sys.stderr)


def _top(args: argparse.Namespace) -> int | None:
    return args.top or (None if args.json else _SHOWN)


def _build(args: argparse.Namespace) -> None:
    """Turn a table of visits into a feature codebook, a term dictionary, a term-feature map and a feature table."""
    from acuedge.words import words
    from acuedge_archive.building import build
    from acuedge_archive.records.headers import FIELDS, IGNORE

    known = {*FIELDS, IGNORE}
    columns = dict(pair if pair[1] in known and pair[0] not in known else pair[::-1] for pair in args.column)
    built = build(
        args.path, args.out, columns=columns, where=dict(args.where), encoding=args.encoding, dates=args.dates,
        language=args.language, tell=_tell, **model_options(args),
    )  # fmt: skip
    figures = {name: value for name, value in built.manifest.items() if name not in ("files", "edits")}
    if args.json:
        print_json({"archive": str(args.out), **figures})
    else:
        print(words(built.language, "archive")["built"].format(folder=args.out, **figures))


def _words(args: argparse.Namespace) -> None:
    """Discover the words of a text with TopWORDS, the most significant first."""
    from acuedge_archive.topwords.discovery import discover_words

    def lines(path: Path) -> list[str]:
        remedy = "name its encoding, such as --encoding gb18030 or utf-16"
        return lines_of(text_of(read_bytes(path, LARGEST_CORPUS), path, args.encoding, remedy).rstrip())

    if not any(map(str.strip, texts := lines(args.path))):
        raise InputError(f"{args.path}: the file holds no text")
    found = discover_words(texts, lines(args.terms) if args.terms else (), args.longest, args.least)
    for text in texts if args.segment else ():
        at = origins(text)
        pieces = [text[at[start] : at[end - 1] + 1] for start, end in found.spans(normalise(text))]
        print_json({"text": text, "words": pieces}) if args.json else print(" | ".join(pieces))
    for word in () if args.segment else found.words[: _top(args)]:
        print_json(word) if args.json else print(f"{word.score:10.1f} {word.count:7}  {word.word}")


def _themes(args: argparse.Namespace) -> None:
    """Find the findings, herbs and points that go together, with the Theme Dictionary Model."""
    from acuedge_archive.report.labels import label
    from acuedge_archive.themes.saved import limits_of, save_themes, themes_of

    (archive := Archive(args.path)).check_built()
    limits = {name: getattr(args, name) for name in ("longest", "largest", "support", "candidates")}
    found = themes_of(archive, args.kinds, not args.all_visits, cross=not args.within, **limits)
    save_themes(archive, found)
    for line in limits_of(found, "en" if args.json else archive.language):
        _tell(line)
    for theme in found.themes[: _top(args)]:
        named = " + ".join(label(item, archive.language) for item in theme.items)
        print_json(theme) if args.json else print(f"{theme.score:10.1f} {theme.count:7}  {named}")


def _report(args: argparse.Namespace) -> None:
    """Write one HTML page: correlations, enrichment, the embedding, the map of records and the themes."""
    from acuedge_archive.report.page import SIGNATURE, report_page

    (archive := Archive(args.path)).check_built()
    out = args.out or args.path / "report.html"
    if out.is_dir() or (out.exists() and SIGNATURE not in out.read_bytes()[:500]):
        raise InputError(f"{out}: this is not an earlier report, so it stays; choose another --out")
    write_whole(out, report_page(archive, args.language).encode())
    print_json({"report": str(out)}) if args.json else print(out)
