"""The framer's questions for the team, on the status card."""

from bot.cards.blocks import Block, Bold, Button, Typed, actions, small, text
from bot.commands.catalog.buttons import AnswerForTeam
from bot.rules.arguing.team_questions import unanswered
from bot.rules.topic.debate import Debate


def team_question_blocks(debate: Debate) -> list[Block]:
    blocks: list[Block] = []
    for key, question in unanswered(debate).items():
        buttons = (
            Button(answer, AnswerForTeam(topic=debate.id, question=key, choice=choice))
            for choice, answer in enumerate(question.answers, 1)
        )
        blocks += [text(Bold("Question for the team: "), question.text), *actions(*buttons)]
        if not debate.workspace.traits.hosted:  # A terminal has no buttons.
            blocks.append(small(Typed(f"answer {debate.id} {key} TEXT")))
    note = "Optional: an answer becomes evidence, and nothing waits for it."
    if debate.usable_evidence:  # The framer asked once, and has not seen what came since.
        note += " Skip a question that the evidence already answers."
    return [*blocks, small(note)] if blocks else []
