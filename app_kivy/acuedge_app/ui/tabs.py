"""The bar across the top of a practitioner's screens."""

from kivy.uix.widget import Widget

from acuedge_app.ui import theme
from acuedge_app.ui.layout import Screen, on_a_tablet
from acuedge_app.ui.widgets import Child, Pill, choice, grounded, row


def tabs(screen: Screen, current: str) -> Widget:
    app, wide = screen.app, on_a_tablet()
    places = [choice(screen.say(name), name == current, app.going(place), wide) for name, place in app.places.items()]
    more: list[Child] = [
        Widget(size_hint_y=None, height=0),
        Pill(screen.say("next-patient"), app.next_patient, fit=True),
    ]
    return grounded(row(*places, *(more if wide else []), padding=8), theme.CARD, radius=0)
