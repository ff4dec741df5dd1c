"""The built-in personas, and who takes which seat."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.rules.identity import Identity
from bot.rules.text.passages import relevance
from bot.rules.values import Value
from storage.vocabulary import IdentityKind

MAX_PERSONAS = 100


class Persona(Value):
    key: str
    name: str
    icon: str
    title: str
    expertise: str
    style: str
    principles: str

    @property
    def identity(self) -> Identity:
        return Identity(kind=IdentityKind.PERSONA, key=self.key, name=self.name)


def _persona(key: str, icon: str, title: str, expertise: str, style: str, principles: str) -> Persona:
    name = f"The {key.capitalize()}"
    return Persona(
        key=key, name=name, icon=icon, title=title, expertise=expertise, style=style, principles=principles
    )


ADVOCATES = (
    _persona(
        "pragmatist", "🔧", "Delivery lead",
        "keep, stay, simple, plain, deadline, scope, effort, maintenance",
        "Plain and brief. Counts the work.",
        "The cheapest thing that works wins until it stops working.",
    ),
    _persona(
        "architect", "📐", "Systems architect",
        "move, migrate, design, database, API, format, standard, schema, scaling",
        "Reasons from constraints to consequences.",
        "Prefer choices that can be undone. Every part must earn its place.",
    ),
    _persona(
        "operator", "📟", "Reliability engineer",
        "incident, outage, on-call, latency, capacity, deploy, monitoring, hosting",
        "Asks what breaks and who is woken.",
        "Judge a system by its worst day.",
    ),
    _persona(
        "economist", "🧮", "Finance partner",
        "cost, price, budget, revenue, vendor, contract, buy, licence",
        "Puts a figure on each side of the trade.",
        "Money already spent is no argument. Time is a cost.",
    ),
    _persona(
        "guardian", "🔒", "Security and privacy lead",
        "security, privacy, risk, compliance, legal, audit, access, encryption",
        "Names the threat, then its likelihood.",
        "What you do not hold cannot leak.",
    ),
    _persona(
        "designer", "🧭", "Product designer",
        "user, customer, usability, onboarding, interface, accessibility, support",
        "Follows one person through the task.",
        "What people do outweighs what they say.",
    ),
    _persona(
        "scientist", "🔬", "Data scientist",
        "data, experiment, metric, benchmark, model, measurement, research, test",
        "Separates what was measured from what was hoped.",
        "A figure without a baseline says nothing.",
    ),
    _persona(
        "strategist", "♟️", "Product strategist",
        "market, competitor, growth, launch, roadmap, partner, brand",
        "Looks two moves ahead.",
        "Every yes is a no to something else.",
    ),
    _persona(
        "coach", "🤝", "Team lead",
        "hiring, team, remote, office, meeting, training, culture, process",
        "Concrete about who does what.",
        "A plan is as good as the team's ability to keep to it.",
    ),
)  # fmt: skip
ARBITER = _persona(
    "arbiter",
    "⚖️",
    "Generalist",
    "weighing evidence in any field",
    "Even and brief.",
    "Evidence over eloquence.",
)
NEUTRAL = _persona(
    "advocate", "💬", "Advocate", "the evidence at hand", "Neutral and plain.", "Claim only what is shown."
)


def neutral_voice(role: str) -> Persona:
    """The neutral persona for a side. Each side's has its own key, since nobody may hold two sides."""
    return NEUTRAL.model_copy(update={"key": f"{NEUTRAL.key}-{role}"})


def best_fit(question: str, option: str, free: Sequence[Persona], proposed: Sequence[str] = ()) -> Persona:
    """The free persona that the framer proposed, or else the one whose expertise is closest."""
    for persona in free:
        if persona.key in (key.casefold() for key in proposed):
            return persona
    expertise = [f"{persona.title} {persona.expertise}" for persona in free]
    fits = [
        2 * a + b for a, b in zip(relevance(option, expertise), relevance(question, expertise), strict=True)
    ]
    return free[fits.index(max(fits))]


@dataclass(frozen=True)
class Manifest:
    """The personas that could be read, and a sentence for each row that could not."""

    personas: tuple[Persona, ...]
    skipped: tuple[str, ...] = ()
