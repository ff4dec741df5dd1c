"""A scripted player for every seat. Like a real model, it sees only the prompt's text and the schema.

It also writes like one: long sentences, several to a move, with ids and abbreviations in its prose.
"""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import chain, count, cycle, product

from bot.ports.models import Answered, Prompt, Usage
from bot.rules.arguing.conversations import ConversationRead
from bot.rules.topic.drafts import (
    AnswerDraft,
    ChallengeDraft,
    FrameDraft,
    ProposalDraft,
    ReviewDraft,
    StanceDraft,
    TurnDraft,
    VerdictDraft,
)

DRAFTS = {
    ConversationRead: "_conversation",
    FrameDraft: "_frame",
    TurnDraft: "_turn",
    AnswerDraft: "_answer",
    ReviewDraft: "_review",
    VerdictDraft: "_verdict",
    ChallengeDraft: "_challenge",
    StanceDraft: "_stance",
    ProposalDraft: "_proposal",
}
SCHEMAS = {schema.__name__: schema for schema in DRAFTS}
HISTORY = dict.fromkeys(("event", "era", "parallel", "differences", "lesson", "caveat"), "The gauge war")
SCENARIO = {
    **dict.fromkeys(("premise", "impact", "falsifier"), "Traffic triples"),
    "chain": ["The queue fills", "Invoices are late"],
    "probability": "low",
    "warnings": ["A growing backlog"],
}

FRAME_PROMPT = Prompt(
    "Frame it.",
    ('{"personas": []}',),
    '{"assignment": {"question": "Tabs or spaces?", "options": [], "language": ""}}',
)
"""The least that the script can answer, with a `FrameDraft`."""

_WORDS = [
    "cost",
    "speed",
    "risk",
    "upkeep",
    "staffing",
    "latency",
    "support",
    "security",
    "growth",
    "tooling",
    "training",
    "recovery",
    "licensing",
    "capacity",
    "migration",
    "monitoring",
    "onboarding",
    "auditing",
    "hosting",
    "testing",
]


@asynccontextmanager
async def closing(model):
    try:
        yield model
    finally:
        await model.close()


def text_of(prompt):
    return "\n\n".join((prompt.rules, *prompt.context, prompt.task))


def data_in(text):
    """The prompt's lines of JSON, merged. A label that repeats keeps its last value."""
    return {k: v for line in text.split("\n") if line.startswith("{") for k, v in json.loads(line).items()}


@dataclass
class Script:
    """Makes a valid draft for any prompt.

    Attributes:
        favours: The option that the judge picks, or part of it. By default, the first in the alphabet.
        first_position: The judge picks whichever side it is shown first.
        abstains: "too_close" or "evidence_missing" (True is the former): the judge picks nobody.
        holdouts: The seats that endorse no proposal.
        inject: Text added to every claim.
        tamper: By draft class, a function that takes the draft and returns another, or raises.
    """

    favours: str | None = None
    first_position: bool = False
    abstains: str | bool = False
    holdouts: tuple = ()
    inject: str = ""
    tamper: dict = field(default_factory=dict)

    def draft(self, text, schema):
        write, data = getattr(self, DRAFTS[schema]), data_in(text)
        data["messages"] = [
            json.loads(line)["message"] for line in text.split("\n") if line.startswith('{"message":')
        ]
        draft = schema.model_validate(write(data, data["assignment"]))
        return self.tamper[schema](draft) if schema in self.tamper else draft

    def _conversation(self, data, _):
        """Reads "I want X" as a position, and "Decided: X" as the decision."""
        options, positions, settled_on = ["Postgres", "Redis"], [], 0
        for message, (number, option) in product(data["messages"], enumerate(options, 1)):
            if f"I want {option}" in message["text"]:
                positions.append(
                    {"message": message["number"], "quote": f"I want {option}", "option": number}
                )
            if f"Decided: {option}" in message["text"]:
                settled_on = number
        points = {"agreed": ["No invoice job may be lost."], "open": ["How high the launch will peak."]}
        read = {"question": "Postgres or Redis?", "options": options, "positions": positions, **points}
        return read | {"settled_on": settled_on, "reason": "One store is less to run."}

    def _frame(self, data, assignment):
        named = [part.strip(" ?") for part in re.split(r",? or |, ", assignment["question"])]
        usable = " or " in assignment["question"] and len(set(named)) == len(named) <= 4
        usable = usable and all(0 < len(part) <= 80 for part in named)
        options = assignment["options"] or (named if usable else ["Yes", "No"])
        return {
            "question": assignment["question"],
            "options": options,
            "personas": [
                persona["key"] for persona in data["personas"][: assignment.get("voices") or len(options)]
            ],
            "language": assignment["language"] or "English",
        }

    def _turn(self, data, assignment):
        duties, option, grounds = assignment["duties"], assignment["option"], _grounds(data)
        made = len(duties["own_claims"])
        grounds = chain(_colleagues(data, option), grounds)
        return {
            "answers": [
                {
                    "point": point["id"],
                    "text": f"{option} meets that point. Nothing was measured for either option, but we "
                    "already have the habits that it needs, e.g. a weekly check.",
                    "grounds": next(grounds),
                }
                for point in duties["answers"]
            ],
            "arguments": [
                self._argument(option, _WORDS[(5 * _seat(data) + made + n) % len(_WORDS)], next(grounds))
                for n in range(duties["arguments"]["least"] or duties["arguments"]["most"])
            ],
            "attacks": [
                {
                    "target": target,
                    "type": "warrant_attack",
                    "text": f"{target} does not follow from its grounds. They describe one trial on a quiet "
                    "day, and say nothing about the busy weeks that this decision is for.",
                    "warrant": "A result under light load is no promise about heavy load.",
                    "grounds": next(grounds),
                }
                for target in duties["targets"][::-1][: duties["attacks"]["least"]]
            ],
            "defences": [
                {
                    "target": own,
                    "text": f"{own} still stands. The objection concerns a rare case, but the gain comes on "
                    "every ordinary working day.",
                }
                for own in duties["own_claims"][:1]
            ],
            "acknowledgements": [
                {
                    "target": target,
                    "text": f"{target} has merit, though the saving is small and comes once.",
                }
                for target in duties["targets"][: duties["acknowledgements"]["least"]]
            ],
            "last_case": _last_case(option, duties["own_claims"]) if duties["last_case"] else "",
            "history": [HISTORY] * duties["history"]["least"],
            "scenarios": [SCENARIO] * duties["scenarios"]["least"],
            "suggestions_used": [s["id"] for s in assignment["signals"] if s["kind"] == "suggestion"],
        }

    def _argument(self, option, subject, grounds):
        return {
            "title": f"Better {subject}",
            "claim": f"{option} does better on {subject}, because the people who would look after it already "
            f"know its habits, whereas anything else has to be learned while the work goes on. {self.inject}",
            "type": "fact" if grounds else "inference",
            "grounds": grounds,
            "assumptions": [] if grounds else [f"The team cares about {subject}."],
            "warrant": f"What helps {subject} helps the team.{_sum(grounds)}",
            "implication": f"Less time goes on {subject}.",
            "trigger": "The next busy month.",
            "falsifier": f"A trial shows no gain in {subject}.",
        }

    def _answer(self, data, assignment):
        return {
            "point": assignment["asked"]["id"],
            "text": f"{assignment['option'] or 'The plan'} allows for that.",
            "grounds": next(_grounds(data)),
        }

    def _review(self, data, assignment):
        favoured = self._favoured(data["sides"])
        ahead = {move.get("id") for move in favoured["moves"]}
        claims = [m for side in data["sides"] for m in side["moves"] if m["kind"] == "argument"]
        round_number = max((m["round"] for side in data["sides"] for m in side["moves"]), default=0)
        subject = _WORDS[round_number % len(_WORDS)]
        return {
            "summary": "Every side made its case, though the quotes are mostly forecasts and none was "
            "measured under the load that the team expects next year. The choice turns on upkeep, and on "
            "whether a gain that comes every day outweighs a failure that is rare but costly to put right.",
            "contention": ["Which option needs less upkeep."],
            "convergence": ["Something must be chosen."],
            "scores": [
                {"id": key, "score": 0.6 if key in ahead else 0.1, "comment": "Weighed on its grounds."}
                for key in assignment["to_score"]
            ],
            "findings": [
                {"claim": claim["id"], "finding": "supported"}
                for claim in claims
                if any(ground["checked"] for ground in claim.get("grounds", ()))
            ],
            "positions": [
                {"remark": remark["id"], "side": side["letter"], "quote": wish[0]}
                for remark in data.get("remarks", ())
                for side in data["sides"]
                if (wish := re.search(f"I want {re.escape(side['option'])}", remark["a_colleague_says"]))
            ],
            "points": [
                {"side": side["letter"], "text": f"What does {side['option']} mean for {subject}?"}
                for side in data["sides"]
                if assignment["wants_points"]
            ],
        }

    def _verdict(self, data, assignment):
        side = self._favoured(data["sides"])
        cited = [move["id"] for one in (side, *data["sides"]) for move in one["moves"] if "id" in move][:1]
        unsettled = {
            "missing_facts": ["The cost of a year's upkeep."],
            "cheapest_step": "Log a week's upkeep; under an hour favours the simpler option.",
        }
        if self.abstains or not cited:
            outcome = self.abstains if isinstance(self.abstains, str) else "too_close"
            why = {"text": "Both cases rest on upkeep, which nobody has measured.", "claims": cited}
            return {"reasons": [why], "outcome": outcome, "confidence": 0.3, **unsettled}
        why = (
            f"Side {side['letter']} had the better grounds, since its main claim ({cited[0]}) rests on "
            "what was observed and the other cases on what is expected."
        )
        told = [
            {
                "text": f"A colleague reports first-hand experience of {side['option']}.",
                "claims": [said["evidence"]],
            }
            for [said] in _colleagues(data, side["option"])
        ]
        return {
            "reasons": [{"text": why, "claims": cited}, *told],
            "outcome": "winner",
            "winner": side["letter"],
            "dissent": "The other case was never disproved.",
            "conditions": ["The load stays as it is."],
            "reversal": "A trial shows the opposite.",
            "confidence": 0.8,
            **unsettled,
        }

    def _challenge(self, data, assignment):
        return {"upheld": "outdated" in assignment["objection"], "reason": "The source shows as much."}

    def _stance(self, data, assignment):
        if "review" in data:
            return {"text": "I have weighed it.", "endorses": assignment["role"] not in self.holdouts}
        return {
            "text": f"Put {_WORDS[_seat(data)]} first.",
            "grounds": next(_grounds(data)),
            "non_negotiables": ["No lost work."],
        }

    def _proposal(self, data, assignment):
        proposal = f"Try plan {data['turn']['round']}."
        return {
            "summary": "They are close.",
            "agreement": ["Act soon."],
            "tension": ["Cost."],
            "proposal": proposal,
        }

    def _favoured(self, sides):
        if self.first_position:
            return sides[0]
        wanted = (self.favours or "").casefold()
        matching = [side for side in sides if wanted in side["option"].casefold()]
        assert matching, f"The script favours {self.favours!r}, which is not an option."
        return min(
            matching, key=lambda side: (side["option"].casefold() != wanted, side["option"].casefold())
        )


def _sum(grounds):
    """A shown calculation on the quote's first plain number, if it has one."""
    number = re.search(r"(?<=[a-z] )[1-9]\d{1,2}(?= [a-z])", grounds[0]["quote"]) if grounds else None
    return f" Twelve such months make 12 × {number[0]} = {12 * int(number[0]):,}." if number else ""


def _last_case(option, own_claims):
    cited = f" ({', '.join(own_claims[:2])})" if own_claims else ""
    return (
        f"{option} is the safer choice. The trade is a little effort now against a second move later, and "
        f"the gains that were shown{cited} have survived every attack on them."
    )


def _seat(data):
    return list(data["topic"]["sides"]).index(data["assignment"]["role"])


def _grounds(data):
    """Endless lists of grounds: one real quote each, dealt out so that sides differ, or else none."""
    quotes = [
        {"evidence": item["id"], "quote": " ".join(sentence.split()[:30]), "relevance": "It bears on this."}
        for item in data["evidence"]
        for passage in item["passages"]
        for sentence in re.split(r"(?<=[^\W\d][.!?])\s+|(?<=。)|\n\s*\n", passage)
        if any(char.isalpha() for char in sentence) and _ends_cleanly(sentence)
    ]
    quotes = [quote for quote in quotes if len(quote["quote"]) > 25] or quotes
    if not quotes:
        return cycle([[]])
    sides, made = len(data["topic"]["sides"]), len(data["assignment"]["claims"])
    return ([quotes[n % len(quotes)]] for n in count(made + _seat(data), sides))


def _colleagues(data, option):
    """At most one list of grounds, which quotes the first remark that speaks of `option`."""
    return [
        [{"evidence": remark["id"], "quote": remark["a_colleague_says"].split(". ")[0]}]
        for remark in data.get("remarks", ())
        if option in remark["a_colleague_says"]
    ][:1]


def _ends_cleanly(sentence):
    """Whether its first 30 words are short, and stop outside a spaced number or a wrapped word."""
    words = sentence.split()
    return len(" ".join(words[:30])) < 600 and (len(words) <= 30 or words[29].isalpha())


@dataclass(frozen=True)
class Call:
    prompt: Prompt
    schema: type

    @property
    def text(self):
        return text_of(self.prompt)

    @property
    def data(self):
        return data_in(self.text)


class ScriptedModel:
    """The script as a `Model`. Other keywords go to `Script`, which `.script` lets a test change later.

    `gate.clear()` holds every call, already recorded in `calls`, until `gate.set()`.
    """

    def __init__(self, *, name="scripted", evidence_chars=200_000, dollars=0.01, **knobs):
        self.name = name
        self.evidence_chars = evidence_chars
        self.dollars = dollars
        self.script = Script(**knobs)
        self.calls = []
        self.closed = False
        self.gate = asyncio.Event()
        self.gate.set()
        self._called = asyncio.Event()

    def calls_for(self, schema):
        return [call for call in self.calls if call.schema is schema]

    async def called(self, times, schema=None):
        """Wait until that many calls have arrived in all, or for one schema."""
        async with asyncio.timeout(10):
            while len(self.calls_for(schema) if schema else self.calls) < times:
                self._called.clear()
                await self._called.wait()

    async def structured(self, prompt, schema):
        call = Call(prompt, schema)
        self.calls.append(call)
        self._called.set()
        await self.gate.wait()
        draft = self.script.draft(call.text, schema)
        tokens = len(call.text) // 4, len(draft.model_dump_json()) // 4
        return Answered(draft, Usage(self.name, *tokens, dollars=self.dollars))

    async def check(self):
        pass

    async def close(self):
        self.closed = True
