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
    PROPOSAL = auto()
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
    Part.PROPOSAL: r"(?:the |our )?(?:proposal|(?:proposed |chosen |selected |detailed )?(?:solution|design"
    r"|approach)|proposed changes?|recommendation)|proposition|vorschlag|losung|propuesta|solucion|proposta"
    r"|solucao|soluzione|voorstel|oplossing|предложение|方案|提案|제안",
    Part.CONSEQUENCES: r"consequences|implications|konsequenzen|consecuencias|consequencias"
    r"|conseguenze|gevolgen|последствия|后果|影响|影響",
}
_STATUSES = {
    RecordStatus.SUPERSEDED: rf"{_SUPERSEDED}|已取代|已被.*取代",
    RecordStatus.DEPRECATED: r"deprecated|obsolete|retired|archived|dead|sunset|deprecie|veraltet|obsolet[oa]"
    r"|устарел|已废弃|廃止|非推奨",
    RecordStatus.REJECTED: r"not (?:accepted|approved|adopted)|rejected|declined|withdrawn|abandon|cancell?ed"
    r"|reverted|rejete|refuse|abgelehnt|verworfen|rechazad|rejeitad|rifiutat|отклонен|已拒绝|却下",
    RecordStatus.PROPOSED: r"not yet|undecided|propos|draft|pending|on hold|open|rfc|wip|deferred|tbd"
    r"|(?:work )?in progress|provisional|tentative|a?waiting|to be (?:decided|accepted|approved|reviewed)"
    r"|(?:(?:in|under|needs|ready for|for|final) )?(?:review|discussion|consideration)\b|reviewing|submitted"
    r"|brouillon|vorgeschlagen|entwurf|propuest|borrador|voorgesteld|предложен|提议|提案|草稿|제안",
    # Only whole words accept: not "acceptance", "承認待ち" or the adjective in "active debate".
    RecordStatus.ACCEPTED: r"(?:accepted|approved|adopted|agreed|decided|(?:accept|adopt|valid|approuv)ee?"
    r"|akzeptiert|angenommen|beschlossen|(?:aceptad|aprobad|aceit|aprovad|accettat)[oa]|geaccepteerd"
    r"|принят[оа]?|已接受|已采纳|已批准|(?:承認|採用)(?:済み?)?|(?:승인|채택)됨?"
    r"|(?:accept|active|implemented|amended|final(?:i[sz]ed)?|done|completed?)"
    r"(?! (?!(?:in|on|as|at|by|since|with|and|via)\b)[a-z]))(?![^\W\d_])",
}
_FILLER = (
    r"this|the|it|adr|decision|record|status|is|was|has|been|now|currently|still|fully|formally|officially"
    r"|unanimously|early|initial|first|part(?:ly|ially|iellement)|teilweise|par[cz]ialmente|gedeeltelijk"
    r"|частично|on(?! hold)|st|nd|rd|th|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may"
    r"|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
)
# What may stand around a status and leave it this record's own: marks, a date, "this decision is".
_AROUND = rf"(?:<[^<>]*>|:[a-z_]+:|(?!adr\W*\d)(?:{_FILLER})\b|部分|一部|(?!~~)[\W\d_])*+"
_PART_PATTERNS = {part: re.compile(words) for part, words in _PARTS.items()}
_STATUS = re.compile(f"{_AROUND}(?:{'|'.join(f'(?P<{key}>{words})' for key, words in _STATUSES.items())})")
_NOTHING_MORE = re.compile(rf"\w*{_AROUND}|(?:(?<=accepted)|(?<=approved)|(?<=rejected)) by [^:,]{{1,40}}")
_TAKEN_BACK = re.compile(
    r"[\s*_]*(?:\?|[:=]\s*(?:no|false|tbd|pending)\b|by[\s:*_]*(?:$|tbd|nobody|none|n/a|pending)"
    r"|[,;(]?\s*(?:(?:but|and) )?(?:then|later|now|since) "
    r"(?:revert|revers|revok|withdr|reject|abandon|cancel|deprecat)"
    r"|[,(]?\s*(?:if|once|when|unless|or)\b|[|/]\s*(?:propos|draft|reject|deprecat|supers)|待|대기)"
)
_REPLACED_ANOTHER = re.compile(r"(?:replaced|obsoleted) \[?(?:the |adr|\d{1,4}\b(?![-./]\d))")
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
    """The status that a line starts with. One further on may be denied, or be another record's."""
    words = folded(stated)
    earlier, _, last = words.replace("->", "→").rpartition("→")
    if earlier and is_only_a_status(earlier.rpartition("→")[2].strip()) and _STATUS.match(last):
        words = last  # As in "Proposed → Accepted".
    found = _STATUS.match(words)
    if not found or not found.lastgroup or _REPLACED_ANOTHER.match(words, found.start(found.lastgroup)):
        return None
    status = RecordStatus(found.lastgroup)
    if status is RecordStatus.ACCEPTED and _TAKEN_BACK.match(words, found.end()):
        return None
    if status is RecordStatus.SUPERSEDED and PARTLY.search(words[: found.end() + 12]):
        return RecordStatus.ACCEPTED  # The rest of it still holds.
    return status


def status_meant(stated: str) -> RecordStatus:
    """What an author's status counts as. An empty one is accepted, an unknown one noted."""
    return status_named(stated) or (RecordStatus.NOTED if stated else RecordStatus.ACCEPTED)


def is_only_a_status(text: str) -> bool:
    """Whether `text` is such as "Approved" or "Rejected on 3 May", and says nothing else."""
    words = folded(text)
    found = _STATUS.match(words)
    return bool(found and _NOTHING_MORE.fullmatch(words, found.end()))
