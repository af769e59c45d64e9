"""The order of ear training. docs/models.md describes the stages."""

import copy
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from acuedge.errors import InputError
from acuedge_train.checkpoint import load_checkpoint, save_checkpoint
from acuedge_train.ear import folds, stages
from acuedge_train.ear.backbones import Dino, MobileNet
from acuedge_train.ear.labelling import label_photos
from acuedge_train.ear.models import Landmarks, landmarks_from
from acuedge_train.ear.photos import SOURCES, Photo
from acuedge_train.ear.renders import SAMPLES, copy_samples, read_renders
from acuedge_train.ear.stages import EarRecipe
from acuedge_train.ear.tuning import Tuning
from acuedge_train.ear.work import Work
from acuedge_train.fitting import DEVICE, seed


@dataclass(frozen=True)
class EarJob:
    out: Path
    photos: list[Photo]  # the real ones, held out or not; with none, the models learn from renders alone
    head: Path | None  # None only with `start`
    start: Path | None = None  # checkpoints to tune, in place of the stages before tuning
    folds: int = 0

    @property
    def real(self) -> list[Photo]:
        return [photo for photo in self.photos if not photo.held_out]

    @property
    def about(self) -> dict[str, Any]:
        held_out = _public_people([photo for photo in self.photos if photo.held_out])
        return {"held_out": sorted(held_out), "sources": ["renders", *sorted({photo.source for photo in self.real})]}


@dataclass(frozen=True)
class Base:
    """The models before they learn from people's marks."""

    landmarks: Landmarks
    about: dict[str, Any]
    detector: tuple[dict[str, torch.Tensor], dict[str, Any]]  # its checkpoint
    photos: list[Photo]  # real and rendered, with keypoints
    samples: Path

    def write(self, folder: Path, landmarks: Landmarks, about: dict[str, Any]) -> None:
        copy_samples(self.samples, folder / "samples")
        save_checkpoint(folder / "detector.safetensors", *self.detector)
        save_checkpoint(folder / "landmarks.safetensors", landmarks.state_dict(), self.about | about)


def train_ear(job: EarJob, recipe: EarRecipe) -> None:
    """Write `landmarks.safetensors`, `detector.safetensors` and `samples/` to `out`, and to `out/folds/N`."""
    seed()
    people = folds.deal([photo for photo in job.real if photo.marked], job.folds)
    work = Work(job.out, recipe, replace(job, out=Path()))
    base = _loaded(job, job.start, work) if job.start else _trained(job, work)
    if any(photo.marked for photo in base.photos):
        tune(base, people, work, job.out)
    else:
        misses = folds.misses_of(base.landmarks, [photo for photo in job.photos if photo.marked])
        base.write(job.out, base.landmarks, {"radii": folds.radii(misses)})
    for fold in job.out.glob("folds/*/landmarks.safetensors"):
        if fold.parent.name.isdecimal() and int(fold.parent.name) > job.folds:
            shutil.rmtree(fold.parent)  # an earlier run's, which would be scored with these
    work.clear()


def _trained(job: EarJob, work: Work) -> Base:
    assert job.head
    photos = drawn = work.render(job.head)
    model = work.stage("drawn", stages.new_landmarks(), stages.fit_drawn, drawn)
    if job.real:
        # Marked photos have no landmarks. A teacher trained on them bare draws a real ear's in towards the marks.
        teacher = work.stage("teacher", Landmarks(Dino()).to(DEVICE), stages.fit_teacher, drawn)
        photos = label_photos(teacher, Dino.SIZE, job.real) + drawn
    if any(not photo.marked for photo in job.real):
        model = work.stage("adapted", model, stages.fit_adapted, photos)
    detector = work.stage("detector", stages.new_detector(), stages.fit_detector, photos)
    return Base(model, job.about, (detector.state_dict(), job.about), photos, work.renders)


def _loaded(job: EarJob, start: Path, work: Work) -> Base:
    weights, about = load_checkpoint(start / "landmarks.safetensors")
    sources, unseen = about.get("sources", SOURCES), set(about["held_out"])
    tested = _public_people([photo for photo in job.photos if photo.held_out or job.folds])
    if "ear210" in sources and not tested <= unseen:
        raise InputError(f"{start} has learnt from {min(tested - unseen)}, who cannot now be held out")
    about["held_out"] = sorted((unseen | set(job.about["held_out"])) - {photo.person for photo in job.real})
    about["sources"] = sorted({*sources, *job.about["sources"]})
    model = landmarks_from(weights, MobileNet(stride=8).ready_to_train()).to(DEVICE)
    drawn = work.render(job.head) if job.head else read_renders(start / "samples", SAMPLES)
    photos = label_photos(model, model.SIZE, job.real) + drawn
    return Base(model, about, load_checkpoint(start / "detector.safetensors"), photos, start / "samples")


def tune(base: Base, people: list[list[str]], work: Work, out: Path) -> None:
    """Once without each fold's `people`, then on everyone. A fold's radii come from the other folds alone."""
    marked, tuning = [photo for photo in base.photos if photo.marked], Tuning(base.landmarks, base.photos, work.recipe)
    runs: dict[str, list[str]] = {f"fold-{number}": fold for number, fold in enumerate(people, 1)} | {"tuned": []}
    models, misses = {}, []
    for name, fold in runs.items():
        seen = [photo for photo in marked if photo.person not in fold]
        models[name] = work.stage(name, copy.deepcopy(base.landmarks), partial(tuning.fit, name), seen)
        misses += folds.misses_of(models[name], [photo for photo in marked if photo.person in fold])
    if misses:
        before, after = folds.mean_error(folds.misses_of(base.landmarks, marked)), folds.mean_error(misses)
        print(f"error on people left out: {before:.2%} of ear length before tuning, {after:.2%} after")
    for name, fold in runs.items():
        radii = base.about.get("radii", {}) | folds.radii([miss for miss in misses if miss.person not in fold])
        held_out = sorted({*base.about["held_out"], *_public_people(marked) & set(fold)})
        folder = out / "folds" / name.removeprefix("fold-") if fold else out
        base.write(folder, models[name], {"held_out": held_out, "radii": radii})


def _public_people(photos: list[Photo]) -> set[str]:
    """A model may name Ear210's people, and never a user's patients."""
    return {photo.person for photo in photos if photo.source == "ear210"}
