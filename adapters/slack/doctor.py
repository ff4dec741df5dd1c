"""Checking the tokens and the scopes, and saying how to mend them."""

from adapters.findings import Finding
from adapters.slack.api import REINSTALL, Api, SlackError, new_session, translated
from adapters.slack.manifest import SCOPES
from bot.ports.chat import ChatError

SOCKET_MODE_OFF = "Socket Mode is off for this app. Turn it on under Socket Mode at api.slack.com/apps."

_BOT_REMEDY = "Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions at api.slack.com/apps."
_APP_REMEDY = (
    "At api.slack.com/apps, under Basic Information, App-Level Tokens, "
    "generate one (xapp-…) with the scope connections:write."
)
_NETWORK = "Check the network, HTTPS_PROXY and SLACK_API_URL, then try again."


async def check(bot_token: str, app_token: str | None, api_url: str) -> list[Finding]:
    """Over HTTP there is no `app_token`."""
    if faults := misshapen(bot_token, app_token):
        return faults
    async with new_session() as session:
        findings = await _check_bot(Api(bot_token, api_url, session))
        if app_token is not None:
            findings.append(await _check_app(Api(app_token, api_url, session)))
        return findings


def misshapen(bot_token: str, app_token: str | None = None) -> list[Finding]:
    """What can be told without asking Slack."""
    if bot_token.startswith("xapp-") and app_token and app_token.startswith("xoxb-"):
        remedy = "SLACK_BOT_TOKEN takes the one that starts xoxb-, and SLACK_APP_TOKEN the xapp- one."
        return [Finding("The two Slack tokens are swapped.", remedy)]
    faults = []
    for name, token, prefix, remedy in (
        ("SLACK_BOT_TOKEN", bot_token, "xoxb-", _BOT_REMEDY),
        ("SLACK_APP_TOKEN", app_token, "xapp-", _APP_REMEDY),
    ):
        if token is None:
            continue
        if not token:
            faults.append(Finding(f"{name} is not set.", remedy))
        elif not token.startswith(prefix):
            faults.append(Finding(f"{name} is the wrong kind of token: it must start {prefix}.", remedy))
        elif not (token.isascii() and token.isprintable()) or " " in token:
            faults.append(Finding(f"{name} has a space or a stray character in it.", remedy))
    return faults


def bot_token_fault(error: SlackError) -> Finding:
    return _fault("SLACK_BOT_TOKEN", error, _BOT_REMEDY)


def app_token_fault(error: SlackError) -> Finding:
    return _fault("SLACK_APP_TOKEN", error, _APP_REMEDY)


def as_error(fault: Finding, *, permanent: bool) -> ChatError:
    return ChatError(f"{fault.fact} {fault.remedy}", permanent=permanent)


def _fault(name: str, error: SlackError, remedy: str) -> Finding:
    if error.permanent:
        return Finding(f"Slack refuses {name} ({error.code}).", remedy)
    return Finding(f"{name} could not be checked. {error}", _NETWORK)


async def _check_bot(api: Api) -> list[Finding]:
    try:
        return await sign_in(api, "SLACK_BOT_TOKEN")
    except SlackError as error:
        return [bot_token_fault(error)]


async def sign_in(api: Api, name: str) -> list[Finding]:
    """Who a bot token is, and the scopes that it lacks."""
    with translated():
        auth = await api.client.api_call("auth.test")
    granted = {scope.strip() for scope in auth.headers.get("x-oauth-scopes", "").split(",")}
    missing = [
        Finding(f"The scope {scope} is missing, so Moot cannot {use}.", REINSTALL)
        for scope, use in SCOPES.items()
        if scope not in granted
    ]
    signed_in = Finding(f"{name} is @{auth['user']} in {auth['team']}.")
    return [signed_in, *(missing or [Finding("It has every scope that Moot needs.")])]


async def _check_app(api: Api) -> Finding:
    try:
        await api.call("apps.connections.open")
    except SlackError as error:
        return app_token_fault(error)
    return Finding("SLACK_APP_TOKEN can open a Socket Mode connection.")
