"""A small model whose judgement is a word list and whose sentences are scripted."""

import re
from itertools import count

from bot.ports.models import Answered, Usage

BAD = re.compile(r"\b(?:lost|slow\w*|costs|crash\w*|delay\w*|unreliable)\b")
GOOD = re.compile(r"\b(?:fast\w*|saves|easily|cheap\w*|excellent)\b")
WEIGHTY = re.compile(r"\b(?:price|contract)\b")


def made_up_word(number):
    return "q" + "".join(chr(ord("f") + int(digit)) for digit in f"{number:04}")


class ScriptedSmallModel:
    """Implements `SmallModel`.

    Args:
        says: A sentence for every `complete`, or a function of the reply's start. By default each is new.
        letters: A function from the judge's prompt to the weights of its letters. By default they are even.
        leans: A function from a sentence to how much it favours each option, or to None if it has no say.
        sureness: The odds that it gives to what it believes.
    """

    name = "scripted-small"

    def __init__(self, says=None, letters=None, leans=None, sureness=20.0):
        self.says, self.letters, self.leans, self.sureness = says, letters, leans, sureness
        self.calls = []
        self._numbers = count()

    async def choose(self, prompt, choices, *, start=""):
        if choices[0] == "A":
            weights = self.letters(prompt.task) if self.letters else [1] * len(choices)
        else:
            note = re.search(r"(?:Note|Argument): (.*)", f"{prompt.task}\n{start}")[1]
            weights = [self.sureness**leaning for leaning in self._leanings(note, choices)]
        return self._answer(prompt, start, [weight / sum(weights) for weight in weights])

    def _leanings(self, note, choices):
        tone = bool(GOOD.search(note)) - bool(BAD.search(note))
        if choices[0] == "high":
            return [1 if tone or WEIGHTY.search(note) else -1, 0]
        if not choices[0].endswith("."):
            return [tone, 0]
        if self.leans and (leanings := self.leans(note)):
            return leanings
        if any(" not " in choice or choice.endswith(" no.") for choice in choices):
            return [0 if " not " in choice or choice.endswith(" no.") else 2 * tone for choice in choices]
        return [2 * tone * (choice.rstrip(".").split()[-1] in note) for choice in choices]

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
