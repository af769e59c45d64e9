"""Turn a complaint, in Chinese or English, into meridians and points."""

import argparse

import acuedge
from acuedge.cli.options import add_advice_options, add_model_options, advice_options, model_options
from acuedge.cli.texts import add_text_arguments, answer_each, read_texts
from acuedge.text.summary import paragraphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_text_arguments(parser, "complaint")
    add_advice_options(parser)
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    return answer_each(
        args,
        read_texts(args, "complaint", trim=True),
        lambda: acuedge.Advisor(**model_options(args)),
        lambda advisor, text: advisor.ask(text, **advice_options(args)),
        lambda advisor, advice: paragraphs(advice, advisor.atlas, args.audience),
    )
