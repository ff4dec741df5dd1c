"""The sides' colours. They follow the markers in chat, and never carry a meaning alone."""

from bot.rules.topic.roles import SIDE_NAMES

LIGHT = dict(zip(SIDE_NAMES, ("#00695c", "#b9430b", "#1f4fb8", "#7d6200"), strict=True))
DARK = dict(zip(SIDE_NAMES, ("#5fd0c0", "#ffa273", "#94b4ff", "#e6c84f"), strict=True))
