"""Checking each workspace that may install Moot."""

from contextlib import closing
from functools import partial

from sqlalchemy.exc import DBAPIError

from adapters.findings import Finding
from adapters.settings import Settings
from adapters.slack.api import Api, SlackError, new_session
from adapters.slack.doctor import sign_in
from adapters.slack.manifest import INSTALL_PATH
from storage import installations
from storage.database import Database, StorageError


async def check_workspaces(settings: Settings) -> list[Finding]:
    load = partial(installations.load, key=settings.moot_secret_key.get_secret_value())
    try:
        with closing(Database(settings.database_url)) as database:
            tokens = {installed.team: installed.token for installed in await database.read(load)}
    except (StorageError, DBAPIError):
        return [Finding("The installed workspaces could not be read.", "Mend the database first.")]
    findings = []
    for team in settings.slack_workspaces:
        link = f"{settings.moot_public_url}{INSTALL_PATH}?team={team}"
        if team not in tokens:
            findings.append(Finding(f"{team} may install Moot, at {link}"))
        elif not tokens[team]:
            remedy = f"Put the earlier key back, or install Moot again at {link}"
            findings.append(Finding(f"MOOT_SECRET_KEY does not open the token of {team}.", remedy))
        else:
            try:
                async with new_session() as session:
                    findings += await sign_in(
                        Api(tokens[team], settings.slack_api_url, session), f"The token of {team}"
                    )
            except SlackError as error:
                remedy = f"Install Moot again at {link}" if error.permanent else str(error)
                findings.append(Finding(f"The token of {team} does not work.", remedy))
    return findings
