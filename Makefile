PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# What Kivy needs to open a window without a screen
WINDOW_PACKAGES := xvfb xauth libgl1 libgl1-mesa-dri libglx-mesa0 libegl1 libgles2 libmtdev1 libglib2.0-0
INT8 := --format tflite --format onnx --precision int8
# Installs those of the packages that are missing, on Debian and Ubuntu.
apt = @if command -v apt-get >/dev/null && apt-get --simulate --no-upgrade install $(1) 2>&1 | grep -qE '^(Inst|E:)'; then \
	$(SUDO) apt-get update -qq && $(SUDO) apt-get install -qq -y --no-upgrade $(1); fi

.PHONY: demo app test elsewhere bundles downloads apk android-tree bench lock

demo: .venv/has-plain
	$(BIN)/acuedge demo

app: .venv/has-app
	$(BIN)/acuedge app

test: .venv/has-all $(if $(shell command -v npm),examples/javascript/node_modules)
	$(call apt,$(WINDOW_PACKAGES) $(if $(shell command -v chromedriver),,chromium-driver) $(if $(shell command -v javac),,default-jdk-headless))
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$$(command -v xvfb-run >/dev/null && echo xvfb-run --auto-servernum) $(BIN)/pytest

# The shipped models in tflite-runtime 2.14, on x86 without VNNI and on ARM64. For Debian 12 on x86-64.
elsewhere: .venv/has-all .venv-elsewhere/ready
	$(call apt,qemu-user)
	ACUEDGE_ELSEWHERE=.venv-elsewhere $(BIN)/pytest tests/export/test_elsewhere.py

bundles: .venv/has-all
	$(BIN)/python assets/make_gates.py
	$(BIN)/acuedge export $(INT8) --out assets/acuedge_assets/models
	$(BIN)/acuedge export $(INT8) --checkpoints assets/checkpoints/open --out assets/acuedge_assets/open_models

# For each format, a zip of the default bundles and one of the open ear bundle, in every precision; and the wheel.
downloads: .venv/has-all
	rm -rf build/downloads && mkdir -p dist
	set -e; for format in tflite onnx coreml; do \
		$(BIN)/acuedge export --format $$format --out build/downloads/acuedge-$$format; \
		$(BIN)/acuedge export --format $$format --checkpoints assets/checkpoints/open --out build/downloads/acuedge-open-$$format; \
	done
	set -e; for folder in build/downloads/*; do \
		git archive HEAD examples docs/embedding.md docs/bundles.md docs/models.md docs/safety.md LICENSE | tar -x -C $$folder; \
		$(BIN)/python -m zipfile --create dist/$$(basename $$folder).zip $$folder; \
	done
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
	cd dist && shasum -a 256 *.zip *.whl > SHA256SUMS

# buildozer packs one folder.
android-tree: TREE ?= build/android
android-tree:
	rm -rf $(TREE) && mkdir -p $(TREE)
	cp -R edge/acuedge app_kivy/acuedge_app app_kivy/main.py assets/acuedge_assets $(TREE)

apk: android-tree | $(BIN)/python
	$(INSTALL) buildozer 'cython<3.1' setuptools
	rm -rf build/buildozer/android/platform/build-*/build/venv
	cd app_kivy && VIRTUAL_ENV=$(CURDIR)/.venv PATH="$(CURDIR)/$(BIN):$$PATH" buildozer android debug

bench: .venv/has-all .venv-face-mesh/ready
	$(BIN)/python benchmarks/speed.py .venv-face-mesh/bin/python
	$(BIN)/python benchmarks/budgets.py

# Keeps the versions that are there. backports-strenum must stay at 1.2.8: pip refuses later ones on Python 3.11.
lock: .venv/has-all
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-annotate --python-version 3.11 \
		--custom-compile-command 'make lock' pyproject.toml --output-file requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: EXTRAS := [app]
.venv/has-all: EXTRAS := [app,archive,export,dev]
.venv/has-%: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable '.$(EXTRAS)'
	@touch $@

.venv-face-mesh/ready:
	$(PYTHON) -m venv .venv-face-mesh
	.venv-face-mesh/bin/python -m pip install --quiet mediapipe==0.10.21 scikit-image
	@touch $@

.venv-elsewhere/ready: tests/export/make_environments.sh requirements.lock
	PYTHON=$(PYTHON) $< .venv-elsewhere
	@touch $@

examples/javascript/node_modules: examples/javascript/package-lock.json
	npm ci --silent --ignore-scripts --prefix examples/javascript
	@touch $@
