"""The app's one theme."""

PAPER, CARD, LINE = "#f6f4ef", "#ffffff", "#d9d5cb"
INK, MUTED, NIGHT = "#17211f", "#505c59", "#17211f"
ACCENT, ACCENT_WASH = "#0b6b5d", "#dcece7"
ALARM, ALARM_WASH, NOTICE_WASH = "#b3261e", "#fbe4e1", "#fcefc9"
MARK, WHITE, CLEAR = "#19e0bb", "#ffffff", "#00000000"

TITLE, HEADING, BODY, SMALL = 24, 19, 16, 14  # sp
TOUCH, GAP, RADIUS = 48, 12, 12  # dp
COLUMN = 620  # dp; the widest that text runs
