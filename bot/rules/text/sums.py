"""The arithmetic that a text shows, worked out by code."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

_MOST_DIGITS, _MOST_OPERANDS, _LONGEST_GAP = 30, 20, 40
_ROUNDING = Fraction(1, 20)
_LEAST_UNSHOWN = 10  # Smaller results match by chance too often.

_OPERATORS = {
    "*": re.compile(r"[×*·]|(?<![^\W\d])x(?!\w)|\b(?:times|multiplied by|at)\b"),
    "/": re.compile(r"÷|/(?! ?[^\W\d])|\bdivided by\b"),  # Not the stroke of "$5/month".
    "+": re.compile(r"\+|\bplus\b"),
    "-": re.compile(r"(?<![^\W\d])[-−–](?![^\W\d])|\bminus\b"),
}
_GROUP_MARK = re.compile("[.,']")
_OF = re.compile(r"\bof\b")
_ASIDE = re.compile(r"\([^()]*\)")
_BREAK = re.compile(r"[=≈,;:\n。，]|[.!?]\s|\b(?:is|are|equals|makes|gives|so|and)\b")


@dataclass(frozen=True)
class Figure:
    """A figure in a text.

    Attributes:
        bare: Its sign, digits and marks, without spaces or currency. A percentage ends in "%".
        scale: 1,000 for "22k", and so on.
        gap: The text between the figure before and this one.
    """

    typed: str
    bare: str
    scale: int = 1
    gap: str = ""

    @property
    def is_percentage(self) -> bool:
        return self.bare.endswith("%")

    def amount(self, decimal_mark: str) -> Fraction | None:
        """The number before any per cent sign, or None if it cannot be read with this decimal mark."""
        whole, _, decimals = self.bare.rstrip("%").partition(decimal_mark)
        if len(self.bare) > _MOST_DIGITS or not re.fullmatch(r"[-+]?\d*(?:[.,']\d{3})*", whole):
            return None
        with suppress(ValueError):
            return Fraction(f"{_GROUP_MARK.sub('', whole)}.{decimals}0") * self.scale
        return None


@dataclass(frozen=True)
class Sum:
    operands: tuple[Figure, ...]
    result: Figure


def right_sums(figures: Sequence[Figure]) -> Iterator[Sum]:
    """Each written calculation, such as "12 × $1,500", with a figure of the text that is its result."""
    for operands, formula in calculations(figures):
        for mark in ".,":  # "1.500" is fifteen hundred in German.
            with suppress(ArithmeticError, SyntaxError):
                value = _value(ast.parse(formula, mode="eval").body, operands, mark)
                results = (f for f in figures if f not in operands and _states(f, value, mark))
                yield from (Sum(operands, result) for result in results)


def plain_sums(figures: Sequence[Figure]) -> Iterator[Sum]:
    """Exact results of two figures with no sign between them: "$900 against $700, so $200 more"."""
    for mark in ".,":
        amounts = {f: amount for f in figures[:_MOST_OPERANDS] if (amount := f.amount(mark))}
        for first, second in permutations(amounts, 2):
            a, b = amounts[first], amounts[second]
            numbers, shares = {a + b, a - b, a * b}, {100 * a / b, 100 * abs(a - b) / b}
            if second.is_percentage:
                numbers, shares = {a * b / 100, a + a * b / 100, a - a * b / 100}, set()
            if first.is_percentage:
                numbers, shares = set(), {a + b, a - b} if second.is_percentage else set()
            for result, amount in amounts.items():
                if amount >= _LEAST_UNSHOWN and amount in (shares if result.is_percentage else numbers):
                    yield Sum((first, second), result)


def calculations(figures: Sequence[Figure]) -> Iterator[tuple[tuple[Figure, ...], str]]:
    """Each run of figures that operators join, with a formula in which numbers stand for their places."""
    runs: list[list[tuple[str, Figure]]] = []
    for figure in figures:
        joint = _joint(runs[-1][-1][1], figure) if runs else ""
        if joint:
            runs[-1].append((joint, figure))
        else:
            runs.append([("", figure)])
    for run in runs:
        if 2 <= len(run) <= _MOST_OPERANDS:
            formula = "".join(f"{joint}{place}" for place, (joint, _) in enumerate(run))
            # The outermost brackets stand before the first figure and after the last.
            depths = [formula.count("(", 0, at) - formula.count(")", 0, at) for at in range(len(formula) + 1)]
            balanced = "(" * -min(depths) + formula + ")" * (depths[-1] - min(depths))
            yield tuple(figure for _, figure in run), balanced


def _joint(before: Figure, figure: Figure) -> str:
    """The one operator between two figures, with its brackets. Units may stand around it."""
    gap = _ASIDE.sub("", figure.gap[: 2 * _LONGEST_GAP])
    if len(figure.gap) > _LONGEST_GAP or _BREAK.search(gap):
        return ""
    found = [operator for operator, written in _OPERATORS.items() if written.search(gap)]
    if not found and before.is_percentage and _OF.search(gap):
        found = ["*"]
    if not found and not gap.strip() and figure.bare[0] in "+-":
        found = ["+"]
    return ")" * gap.count(")") + found[0] + "(" * gap.count("(") if len(found) == 1 else ""


def _value(node: ast.expr, operands: Sequence[Figure], mark: str) -> Fraction:
    if not isinstance(node, ast.BinOp):
        figure: Figure = operands[ast.literal_eval(node)]
        amount = figure.amount(mark)
        if amount is None:
            raise ArithmeticError(figure.typed)
        return amount / 100 if figure.is_percentage else amount
    left, right = _value(node.left, operands, mark), _value(node.right, operands, mark)
    if isinstance(node.op, ast.Mult | ast.Div):
        return left * right if isinstance(node.op, ast.Mult) else left / right
    last = isinstance(node.right, ast.Constant) and operands[ast.literal_eval(node.right)]
    if last and last.is_percentage and not operands[0].is_percentage:
        right *= left  # "$200 + 40%" adds 40% of $200.
    return left + right if isinstance(node.op, ast.Add) else left - right


def _states(figure: Figure, value: Fraction, mark: str) -> bool:
    """Whether `figure` is `value`, rounded to its own last digit that is not zero, and by 5% at most."""
    stated = abs(figure.amount(mark) or Fraction(0))
    if not stated:
        return figure.amount(mark) == value
    step = Fraction(10) ** _MOST_DIGITS
    while stated % step:
        step /= 10
    meant = (100 * value, value) if figure.is_percentage else (value,)
    return any(abs(stated - abs(each)) <= min(step / 2, stated * _ROUNDING) for each in meant)
