"""What people see, as platform-neutral blocks."""

from bot.discovery import import_modules

import_modules(__name__)  # Importing a module registers its renderings.
