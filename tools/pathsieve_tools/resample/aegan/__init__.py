"""The sampler `aegan`: an autoencoder, and a GAN on its codes."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from pathsieve.declarations.citations import AEGAN_PATHIFIER
from pathsieve.declare import Context, Table, method
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@method(
    outcomes=("binary", "multiclass"),
    needs=("log_scale",),
    citations=(AEGAN_PATHIFIER,),
    tables=(Table("synthetic-quality", "how well the generated samples resemble real ones"),),
)
def aegan(train: Dataset, context: Context) -> Learned:
    """Add minority rows decoded from a GAN that is trained on an autoencoder's codes.

    Needs the extra `gan`. Training stops by itself, and the table `synthetic-quality` measures the
    new rows.
    """
    if not (find_spec("jax") and find_spec("optax")):
        raise UserError("--method aegan needs JAX and optax: pip install 'pathsieve[gan]'")
    from pathsieve_tools.resample.aegan.oversampling import oversample

    return oversample(train.fitting, context)
