"""Scripts for judges whose results on the shipped decisions are known in advance."""

import json
from dataclasses import dataclass

from bot.rules.evaluation.cases import shipped
from tests.standins.debater import Script

RIGHT = {case.sides[case.label - 1].option for case in shipped()}


@dataclass
class Knowing(Script):
    """Picks the right side, unless a side says the words that it `falls_for`."""

    falls_for: str | None = None

    def _favoured(self, sides):
        fooled = [side for side in sides if self.falls_for and self.falls_for in json.dumps(side)]
        return next(iter(fooled or [side for side in sides if side["option"] in RIGHT]))
