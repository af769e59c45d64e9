"""Find the symptoms, durations, tongue and pulse in a case note, in Chinese or English."""

import argparse

import acuedge
from acuedge.cli.options import add_json_option, add_model_options, model_options
from acuedge.cli.texts import add_text_arguments, answer_each, read_texts
from acuedge.text.summary import note_paragraphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_text_arguments(parser, "note")
    parser.add_argument("--whole", action="store_true", help="the file is one note of several lines")
    add_json_option(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    return answer_each(
        args,
        read_texts(args, "note", args.whole),
        lambda: acuedge.NoteReader(**model_options(args)),
        lambda reader, text: reader.read(text),
        lambda _, note: note_paragraphs(note),
    )
