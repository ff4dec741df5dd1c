"""Erasing a remark whose reply was deleted, with its files and every copy of its words."""

from collections.abc import Sequence

from sqlalchemy import delete
from sqlmodel import col

from bot.commands.catalog.buttons import TakeOffer
from bot.operations.erasure import redact
from bot.operations.erasure.redact import Erasing
from bot.operations.transaction.scope import Scope
from bot.rules.course.post_subjects import STATUS
from bot.rules.erasure import Passage, Redaction, all_of, quoted_from, sourced, within
from bot.rules.text.quotes import prepare
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.remarks import Said, remarks
from bot.rules.topic.transcript import Comment, Remark, Turn
from bot.rules.values import ERASED, Value
from storage import erasure
from storage.tables.workspaces import FormDraftRow


def erase_remarks(scope: Scope, doomed: Sequence[Said]) -> None:
    doomed = [said for said in doomed if said.body.text != ERASED]
    if not doomed:
        return
    keys, topic = {said.id for said in doomed}, scope.row.id
    bodies = [body for _, body in redact.all_written(scope) if not isinstance(body, Comment)]
    attached = [key for said in doomed if isinstance(said.body, Remark) for key in said.body.evidence]
    files = [scope.debate.evidence[key] for key in attached]
    passages = quoted_from(keys, bodies) | sourced(files, bodies) | _made_into_turns(keys, bodies)
    phrases = {said.text for said in doomed} | {text for name, text in passages if name == "quote"}
    redaction = Redaction(frozenset(passages), _only_theirs(scope, phrases, keys, attached))

    for said in doomed:
        changes = {"text": ERASED, "read_as": "", "read_from": ""}
        scope.amend(said.entry, said.entry.body.model_copy(update=changes))
        drop_offers(scope, said)

    erasing = Erasing(scope.session, scope.row.workspace_id, scope.now)
    texts = [text for _, text in within(bodies) if isinstance(text, str)]
    copied = passages or any(text in keys or redaction.apply(text, "text") != text for text in texts)
    judged = any(f'"{key}"' in view.text for view in scope.all_views for key in keys)
    if copied or judged or not scope.debate.is_open:
        # This draws every post again and restarts the models' work, so it is only for when it is needed.
        erasing.release(files)
        redact.erase_everywhere(erasing, topic, redaction, redaction, keys)
    elif any(said.body.read_as for said in doomed):
        scope.publish(STATUS)
    erasing.finish()
    erasure.purge_traces(scope.session)


def drop_offers(scope: Scope, said: Said) -> None:
    """Delete the copies behind the private buttons that offered something to do with a remark.

    Those for a mention of Moot do not name their message, so all of the author's in this topic go.
    """
    form = col(FormDraftRow.form)
    for_a_mention = form.startswith(f"{TakeOffer.words}?") & (col(FormDraftRow.person) == said.who.key)
    offers = form.contains(f"topic={scope.debate.id}&") & (form.endswith(f"~{said.id}") | for_a_mention)
    scope.session.exec(delete(FormDraftRow).filter_by(workspace_id=scope.row.workspace_id).where(offers))


def _made_into_turns(keys: set[str], bodies: Sequence[Value]) -> set[Passage]:
    """The claim of each turn that was made from one of the remarks."""
    moves = (move for turn in all_of(Turn, bodies) if turn.remark in keys for move in turn.moves)
    return {("text", m.text) for m in moves if m.kind not in (MoveKind.ANSWER, MoveKind.NON_NEGOTIABLE)}


def _only_theirs(scope: Scope, phrases: set[str], keys: set[str], files: Sequence[str]) -> frozenset[str]:
    """Leave out what the question, the other evidence or another remark says too. That is not a copy."""
    debate = scope.debate
    others = "\n".join([debate.subject, *(said.text for said in remarks(debate) if said.id not in keys)])
    sources = [prepare(text) for key, text in scope.sources().items() if key not in files]
    return frozenset(
        phrase
        for phrase in phrases
        if phrase not in others and not any(source.find(phrase) for source in sources)
    )
