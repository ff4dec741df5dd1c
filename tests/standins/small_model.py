"""A small model whose judgement is a word list and whose sentences are scripted."""

import re
from itertools import count

from bot.ports.models import Answered, Usage

BAD = re.compile(r"\b(?:lost|slow\w*|costs|crash\w*|delay\w*|unreliable)\b")
GOOD = re.compile(r"\b(?:fast\w*|saves|easily|cheap\w*|excellent)\b")


def made_up_word(number):
    return "q" + "".join(chr(ord("f") + int(digit)) for digit in f"{number:04}")


class ScriptedSmallModel:
    """Implements `SmallModel`.

    Args:
        says: A sentence for every `complete`, or a function of the reply's start. By default each is new.
        letters: A function from the judge's prompt to the weights of its letters. By default they are even.
    """

    name = "scripted-small"

    def __init__(self, says=None, letters=None):
        self.says, self.letters = says, letters
        self.calls = []
        self._numbers = count()

    async def choose(self, prompt, choices, *, start=""):
        if choices[0] == "A":
            weights = self.letters(prompt.task) if self.letters else [1] * len(choices)
        else:
            note = re.search(r"(?:Note|Argument): (.*)", f"{prompt.task}\n{start}")[1]
            tone = bool(GOOD.search(note)) - bool(BAD.search(note))
            if (about := re.search(r"\nFor (.*), this is$", start)) and not about[1].startswith("the plan"):
                tone *= about[1].casefold() in note.casefold()
            weights = [20.0**tone, 1]
        return self._answer(prompt, start, [weight / sum(weights) for weight in weights])

    async def complete(self, prompt, start, *, max_tokens):
        text = self.says(start) if callable(self.says) else self.says
        if text is None:
            text = " ".join(made_up_word(next(self._numbers)) for _ in range(3)) + "."
        return self._answer(prompt, start, text)

    async def close(self):
        pass

    def _answer(self, prompt, start, value):
        self.calls.append("\n".join((prompt.rules, *prompt.context, prompt.task, start)))
        return Answered(value, Usage(self.name, len(self.calls[-1]) // 4, 1, dollars=0))
