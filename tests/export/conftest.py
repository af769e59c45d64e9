import pytest

from acuedge.cli import main


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Every model, in every format and precision."""
    pytest.importorskip("litert_torch", reason="the TFLite converter has no build for this platform")
    folder = tmp_path_factory.mktemp("exported")
    assert main(["export", "--out", str(folder)]) == 0
    return folder
