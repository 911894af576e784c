"""The option that every command which fits a survival model shares."""

from typing import Annotated

from pathsieve.declarations.options import Option

Horizon = Annotated[
    float | None,
    Option(
        "For survival, the time at which each patient's chance of surviving is given, in the unit of the "
        "follow-up times. By default a round time near the median follow-up.",
        label="Survival horizon",
        minimum=0,
        exclusive=True,
    ),
]
