"""Telling a question about what was decided from one about what to decide. It knows only English."""

import re

_OPENING = r"(?:(?:so|hey|and|but|remind me|(?:does )?any(?:one|body) (?:know|remember)),? )*"
_DECIDED = r"(?:decided|chose|chosen|picked|agreed|approved|settled|considered|rejected|discussed)"
_PAST = re.compile(
    rf"""{_OPENING.replace(" ", "[ ]")}(?:
        (?:why|how[ ]come)\b(?![ ]not\b)
      | (?:(?:what|when|who|which|where|how)\b.{{0,40}}?[ ])?did(?:n['’]?t)?[ ]we\b
      | (?:what|who|which|when|have|haven['’]?t|has|was)\b.{{0,40}}?\b{_DECIDED}\b
      | what(?:['’]s|[ ]is|[ ]was)[ ](?:the|our)[ ](?:decision|reason|reasoning|rationale)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_STILL_OPEN = re.compile(rf"\b(?:should|shouldn['’]?t|shall|ought|would|be {_DECIDED})\b", re.IGNORECASE)


def is_about_the_past(line: str) -> bool:
    """Whether a line asks such as "why did we…" or "have we decided…", and not also what should be done."""
    return bool(_PAST.match(line)) and not _STILL_OPEN.search(line)
