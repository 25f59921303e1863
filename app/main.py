"""The ASGI application, for `uvicorn app.main:app`. It takes its settings from the environment."""

import sys

from uvicorn.config import STARTUP_FAILURE

from wordcompany.app.config import ServiceSettings
from wordcompany.app.server.service import create_app
from wordcompany.errors import WordCompanyError

try:
    app = create_app(ServiceSettings.from_environment())
except WordCompanyError as error:
    print(f"Error: {error}", file=sys.stderr)
    raise SystemExit(STARTUP_FAILURE) from None  # after any other code, uvicorn starts the worker again
