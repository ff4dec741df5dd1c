"""How platforms differ, as far as the debate needs to know. Ask for a trait, never for a platform."""

from dataclasses import dataclass

from storage.vocabulary import Platform


@dataclass(frozen=True)
class Traits:
    """The defaults are those of a chat platform.

    Attributes:
        hosted: A bot process serves it at all times. If not, work runs only while somebody waits for
            their command, and that person is the operator, who may import.
        keeps_posts: Posts stay where others can see them, and Moot can edit them later.
        has_reactions: People can vote by reacting.
        mentions_by_id: A person is written `<@id>`, and not `@name`.
        has_time_picker: People can put a time into a command with `@time`.
        page_size: How many items a list shows at once.
    """

    hosted: bool = True
    keeps_posts: bool = True
    has_reactions: bool = True
    mentions_by_id: bool = True
    has_time_picker: bool = False
    page_size: int = 10


TRAITS = {
    Platform.SLACK: Traits(),
    Platform.DISCORD: Traits(has_time_picker=True),
    Platform.LOCAL: Traits(
        hosted=False, keeps_posts=False, has_reactions=False, mentions_by_id=False, page_size=200
    ),
}
HOSTED = tuple(platform for platform, traits in TRAITS.items() if traits.hosted)
UNHOSTED = tuple(platform for platform in TRAITS if platform not in HOSTED)
