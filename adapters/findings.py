"""What `moot doctor` reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One check. A `remedy` says how to mend what is wrong; without one, all is well."""

    fact: str
    remedy: str = ""
