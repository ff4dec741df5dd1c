# Written by scripts/write_reference.py. Paste it at api.slack.com/apps; see docs/slack.md.
display_information:
  name: Moot
  description: Debate a decision, vote on the ruling, and keep it with its reasons.
  background_color: '#1f3a5f'
features:
  bot_user:
    display_name: Moot
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
  - command: /debate
    description: Start a debate, or take part in one
    usage_hint: '[a question, or help]'
    should_escape: true
  shortcuts:
  - name: Debate this
    type: message
    callback_id: debate_this
    description: Draft a decision from this conversation
  - name: Record it
    type: message
    callback_id: record_it
    description: Log what this conversation decided
oauth_config:
  scopes:
    bot:
    - app_mentions:read
    - channels:history
    - channels:read
    - chat:write
    - commands
    - files:read
    - files:write
    - groups:history
    - groups:read
    - im:history
    - im:write
    - reactions:read
    - reactions:write
    - users:read
settings:
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
    - app_home_opened
    - app_mention
    - app_uninstalled
    - channel_left
    - channel_shared
    - group_left
    - member_joined_channel
    - member_left_channel
    - message.channels
    - message.groups
    - message.im
    - reaction_added
    - reaction_removed
    - user_change
