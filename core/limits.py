"""The two profiles that say how much one run may cost."""

import os
from enum import StrEnum
from functools import cache

PROFILE_VARIABLE = "YONGLIN_PROFILE"
RUN_LOCALLY = "Start the app with the yonglin command to lift this limit."


class Profile(StrEnum):
    SHARED = "shared"  # safe to serve to strangers
    LOCAL = "local"  # one user's own machine

    @classmethod
    def of_server(cls) -> "Profile":
        """Shared, unless the launcher asked for local."""
        return cls.LOCAL if os.environ.get(PROFILE_VARIABLE) == cls.LOCAL else cls.SHARED


MOST_FILE_BYTES = {Profile.SHARED: 5 * 10**6, Profile.LOCAL: 200 * 10**6}


@cache
def use_one_thread() -> None:
    """For the app and the command: NumPy's threads gain little here, and stall for seconds when a core is busy."""
    import numpy  # noqa: F401  # its BLAS has to be loaded before it can be limited
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, user_api="blas")
