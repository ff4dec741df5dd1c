"""The words that ADRs use for their fields, sections and statuses, in the languages most often met."""

import re
import unicodedata
from enum import StrEnum, auto

from storage.vocabulary import RecordStatus


class Part(StrEnum):
    STATUS = auto()
    DATE = auto()
    SUPERSEDED_BY = auto()
    SUPERSEDES = auto()
    LINKS = auto()
    CHANGELOG = auto()
    CONTEXT = auto()
    OPTIONS = auto()
    DECISION = auto()
    CONSEQUENCES = auto()


_SUPERSEDED = (
    r"super[sc]ee?ded|replaced|obsoleted|remplacee?|ersetzt|abgelost|reemplazad[oa]|sustituid[oa]"
    r"|substituid[oa]|sostituit[oa]|vervangen|заменен[оа]?"
)
_PARTS = {
    Part.STATUS: r"(?:current |adr |decision )?status|state|statut|etat|estado|stato|статус"
    r"|状态|状態|狀態|ステータス|상태",
    Part.DATE: r"(?:decision )?date|date (?:of decision|decided|accepted|created)"
    r"|(?:decided|created)(?: on| at)?|datum|fecha|data|дата|日期|日付|날짜",
    Part.SUPERSEDED_BY: rf"(?:{_SUPERSEDED}) ?(?:by|par|durch|por|da|door)",
    Part.SUPERSEDES: r"super[sc]ee?des|replaces|obsoletes|remplace|ersetzt|reemplaza(?: a)?|sustituye(?: a)?"
    r"|substitui|sostituisce|vervangt|заменяет",
    Part.LINKS: r"links|liens|metadata|related(?: .*)?|references|more information",
    Part.CHANGELOG: r"change ?log|(?:revision|change) history",
    Part.CONTEXT: r"(?:context[eo]?|kontext|contesto|background|problem|issue|контекст)\b.*"
    r"|(?:背景|上下文|コンテキスト|맥락|배경).*",
    Part.OPTIONS: r"(?:considered )?(?:options|alternatives)(?: considered| envisagees| considerees)?"
    r"|betrachtete (?:optionen|varianten)|(?:opciones|opcoes) consideradas",
    Part.DECISION: r"(?:the |final |proposed )?decisions?(?: outcome| made| retenue)?|outcome|resolution"
    r"|entscheidung(?:sergebnis)?|decisao|decisione|besluit|beslissing|решение|决策|决定|決定(?:事項|内容)?|결정",
    Part.CONSEQUENCES: r"consequences|implications|konsequenzen|consecuencias|consequencias"
    r"|conseguenze|gevolgen|последствия|后果|影响|影響",
}
_STATUSES = {
    RecordStatus.SUPERSEDED: rf"{_SUPERSEDED}|已取代|已被.*取代",
    RecordStatus.DEPRECATED: r"deprecated|obsolete|retired|archived|dead|sunset|deprecie|veraltet|obsolet[oa]"
    r"|устарел|已废弃|廃止|非推奨",
    RecordStatus.REJECTED: r"not (?:accepted|approved|adopted)|rejected|declined|withdrawn|abandon|cancell?ed"
    r"|reverted|rejete|refuse|abgelehnt|verworfen|rechazad|rejeitad|rifiutat|отклонен|已拒绝|却下",
    RecordStatus.PROPOSED: r"not yet|undecided|propos|draft|pending|on hold|open|rfc|wip|in progress|deferred"
    r"|(?:in|under) (?:review|discussion)|brouillon|vorgeschlagen|entwurf|propuest|borrador|voorgesteld"
    r"|предложен|提议|提案|草稿|제안",
    RecordStatus.ACCEPTED: r"accept|approved|adopt|agreed|active|implemented|decided|amended|final|done"
    r"|complete|valide|approuve|akzeptiert|angenommen|beschlossen|aceptad|aprobad|aceit|aprovad|accettat"
    r"|geaccepteerd|принят|已接受|已采纳|已批准|承認|採用|승인|채택",
}
_PART_PATTERNS = {part: re.compile(words) for part, words in _PARTS.items()}
_STATUS_WORDS = re.compile("|".join(f"(?<![a-z])(?P<{key}>{words})" for key, words in _STATUSES.items()))
_NUMBERING = re.compile(r"^[\W\d]+|[\W]+$")

PARTLY = re.compile(
    r"\b(?:part(?:ly|ial(?:ly)?|s? of|iellement)|in parte?|en partie|teilweise|only|par[cz]ialmente"
    r"|gedeeltelijk|частично|в части|только)\b|部分|一部"
)
ADR_PREFIX = r"(?:[a-z]{1,12}[-_](?=adr))?[a-z]{0,3}dr"
"""What stands before a record's number, such as ADR or DR, perhaps after the project's initials."""
SUPERSEDED_BY = re.compile(rf"\b(?:{_SUPERSEDED})\b[^.\n]{{0,30}}?\b(?:by|par|durch|por|da|door)\b")
SUPERSEDES = re.compile(rf"\b(?:{_PARTS[Part.SUPERSEDES]})\b")
LINK_LINE = re.compile(
    rf"(?:{_PARTS[Part.SUPERSEDES]}|amends|amended by|clarifie[sd]|extends|relate[sd])\b(?! (?:par|durch)\b)"
)
"""adr-tools writes a record's links in its Status section."""


def folded(text: str) -> str:
    """Lower case without accents, one character for each of `text`, so that positions carry over."""
    return "".join(unicodedata.normalize("NFD", c)[0].lower()[0] if c < "\u0500" else c for c in text)


def part_named(label: str) -> Part | None:
    """What a heading or a field's label stands for."""
    words = _NUMBERING.sub("", " ".join(re.split(r"[\s_-]+", folded(label[:80])))).strip()
    return next((part for part, pattern in _PART_PATTERNS.items() if pattern.fullmatch(words)), None)


def status_named(stated: str) -> RecordStatus | None:
    """The status that is named first. A record that is partly superseded still holds."""
    words = folded(stated)
    found = _STATUS_WORDS.search(words)
    status = RecordStatus(found.lastgroup) if found and found.lastgroup else None
    if found and status is RecordStatus.SUPERSEDED and PARTLY.search(words[: found.end() + 12]):
        return RecordStatus.ACCEPTED
    return status
