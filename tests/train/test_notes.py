from itertools import product

import pytest
import torch

from acuedge.text.tokenizer import Tokenizer
from acuedge_train.text.notes import Record, read_notes, read_terms, term_key, unmark
from acuedge_train.text.taggers import TAGS, Crf
from acuedge_train.text.tagging import UNLABELLED, TaggedTokens, excerpts, strict_f1


def test_marks_become_spans():
    assert unmark("无[-发热]，[p:脉数]") == ("无发热，脉数", [(1, 3, "negated"), (4, 6, "pulse")])


def test_spans_go_to_words_and_back_through_normalising():
    record = Record(*unmark("38℃… [Dry  cough] [d:３天]"))
    words, spans = record.by_word()
    assert [words[first:last] for first, last, _ in spans] == [["dry", "cough"], ["3", "天"]]
    assert record.with_words(spans) == record


def test_a_word_is_tagged_at_its_first_piece():
    texts = list(excerpts([Record(*unmark("[headache]"))]))
    tokens = TaggedTokens(texts, Tokenizer(["[PAD]", "[UNK]", "head", "##ache"]), {"tags": TAGS})
    assert tokens.labelled(8)[1]["tags"].tolist() == [[TAGS.index("S-symptom"), UNLABELLED]]


def test_strict_f1_wants_both_ends_and_the_type():
    truth = [Record("", [(0, 2, "symptom"), (3, 5, "pulse"), (6, 8, "negated")])]
    found = [Record("", [(0, 1, "symptom"), (3, 5, "duration"), (6, 8, "symptom")])]
    assert strict_f1(truth, found) == pytest.approx(1 / 3)


def test_the_crf_gives_every_sequence_its_share_whatever_the_padding():
    torch.manual_seed(0)
    crf, scores, real = Crf(2), torch.randn(1, 4, 2), torch.tensor([[True, True, True, False]])
    torch.nn.init.normal_(crf.steps)
    paths = [torch.tensor([[*path, 0]]) for path in product((0, 1), repeat=3)]
    chances = [(-3 * crf.loss(scores, path, real)).exp().item() for path in paths]
    assert sum(chances) == pytest.approx(1, abs=1e-5)
    assert crf.marginals(scores, real)[0, 0, 1].item() == pytest.approx(sum(chances[4:]), abs=1e-5)


def test_the_real_case_records_and_their_own_wordings_are_never_trained_on(data):
    notes = read_notes(data)
    tested = {note.text for note in notes if note.source == "notes/tcmeval_cases"}
    trained = [note for note in notes if note.split == "train"]
    assert len(tested) >= 150 and not tested & {note.text for note in trained}
    keys = {term_key(words[a:b]) for words, spans in map(Record.by_word, trained) for a, b, _ in spans}
    assert not keys & read_terms("test").keys()
