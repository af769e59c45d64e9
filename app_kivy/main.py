"""Where Android starts the app."""

from acuedge.runtime import MODULES
from acuedge_app.devices.android import Android
from acuedge_app.launch import build_app

MODULES["tflite"] = "acuedge_app.devices.litert"

if __name__ == "__main__":
    build_app(Android(), {}).run()
