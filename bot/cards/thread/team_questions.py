"""The framer's questions for the team, on the status card."""

from bot.cards.blocks import Block, Bold, Button, actions, small, text
from bot.commands.catalog.buttons import AnswerForTeam
from bot.rules.arguing.team_questions import unanswered
from bot.rules.topic.debate import Debate


def team_question_blocks(debate: Debate) -> list[Block]:
    blocks: list[Block] = []
    for number, question in unanswered(debate).items():
        buttons = (
            Button(answer, AnswerForTeam(topic=debate.id, number=number, choice=choice))
            for choice, answer in enumerate(question.answers, 1)
        )
        blocks += [text(Bold("Only you know: "), question.text), *actions(*buttons)]
    note = small("Optional: an answer becomes evidence, and nothing waits for it.")
    return [*blocks, note] if blocks else []
