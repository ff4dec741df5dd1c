from bot.rules.topic.roles import CONDUCTOR
from storage.tables.topics import RoleRow
from storage.vocabulary import RoleKind


async def test_the_debate_follows_its_rows_and_is_built_once_between_changes(world):
    opened = await world.open_copy("--pause manual")

    def change(scope):
        assert scope.debate is scope.debate
        scope.row.lane = 3
        assert scope.debate.lane == 3
        expert = RoleRow(topic_id=opened.key, name="expert", kind=RoleKind.ADDED)
        scope.add(expert)
        assert scope.debate.find_role("expert")
        scope.session.flush()
        scope.remove(expert)
        assert not scope.debate.find_role("expert")
        scope.bindings[0].holder_name = "Renamed"
        assert scope.debate.role(CONDUCTOR).holder.name == "Renamed"

    await world.context.write(opened.key, change)
