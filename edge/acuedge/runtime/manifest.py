"""A bundle is a folder of models and data. Its `manifest.json` describes them, and holds their checksums."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from acuedge.errors import BundleError
from acuedge_assets import MODELS, OPEN_MODELS

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
Entry: TypeAlias = dict[str, Any]
Folder: TypeAlias = str | os.PathLike[str] | None


def models_folder(models: Folder) -> Path:
    """None and `open` mean the two sets that ship with acuedge."""
    if models is None:
        return MODELS
    return OPEN_MODELS if models == "open" and not Path(models).is_dir() else Path(models)


def file_key(runtime: str, precision: str) -> str:
    return runtime if precision == "int8" else f"{runtime}-{precision}"


def read_manifest(folder: Path) -> Entry:
    with refusing(folder):
        manifest: Entry = json.loads((folder / MANIFEST).read_bytes())
        if (version := manifest["format_version"]) > FORMAT_VERSION:
            raise BundleError(f"{folder}: bundle format {version} is newer than this acuedge reads; upgrade it")
        if "checksum" in manifest and manifest["checksum"] != checksum(manifest):
            raise BundleError(
                f"{folder / MANIFEST}: the manifest is damaged or edited, and may not match its models; "
                "copy the bundle again"
            )
        held = "text" if "text" in manifest["models"] else "ear"
        if folder.name in {"ear", "text"} - {held}:
            raise BundleError(f"{folder}: this folder holds the {held} bundle; name it {held}")
        for entry in manifest.get("data", {}).values():
            checked_path(folder, entry)
        return manifest


def checked_path(folder: Path, entry: Entry) -> Path:
    """Where a file of the manifest is, once it has proved to be that file."""
    with refusing(folder):
        if Path(entry["name"]).anchor or ".." in Path(entry["name"]).parts:
            raise ValueError(f"{entry['name']} is outside the bundle")
        if digest(path := folder / entry["name"]) != entry["sha256"]:
            raise BundleError(f"{path}: the checksum is not the manifest's; copy the bundle again")
        return path


def checksum(manifest: Entry) -> str:
    """Of the content and not the bytes, so that other line endings or indents do not matter."""
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def digest(path: Path) -> str:
    """SHA-256 of a file; of a package, that of its files' digests in the order of their paths."""
    if path.is_dir():
        parts = sorted((part for part in path.rglob("[!.]*") if part.is_file()), key=Path.as_posix)
        return hashlib.sha256("".join(map(digest, parts)).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def size_of(path: Path) -> int:
    return sum(part.stat().st_size for part in [path, *path.rglob("*")] if part.is_file())


@contextmanager
def refusing(folder: Path) -> Iterator[None]:
    """Turns a missing file or field into the line that names it."""
    try:
        yield
    except OSError as error:
        raise BundleError(f"{error.filename}: {error.strerror}; expected a bundle from `acuedge export`") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BundleError(f"{folder / MANIFEST}: the manifest is damaged ({error!r:.80})") from None
