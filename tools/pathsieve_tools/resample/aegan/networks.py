"""The autoencoder and the GAN, and the rules by which their training stops.

JAX compiles a function anew for each shape, which takes longer than training these networks. So only
the two update steps are compiled, on shapes that do not follow the number of rows; the rest is numpy.
"""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
import optax

from pathsieve.base.arrays import Floats
from pathsieve.base.caches import private_folder

T = TypeVar("T")
Network: TypeAlias = list[tuple[Any, Any]]

CODE_SIZE = 32
_HIDDEN = 128
_GAN_HIDDEN = 64
_BATCH = 64
_GAN_STEPS_PER_ROUND = 40
_PROBE = 512
_MOST_ROUNDS = 500
_PATIENCE = 10
_INSTANCE_NOISE = 0.3

# Flattened, Adam compiles to one loop instead of one for each layer.
_AUTOENCODER_OPTIMISER = optax.flatten(optax.adam(1e-3))
_GAN_OPTIMISER = optax.flatten(optax.adam(1e-3, b1=0.5))


def keep_compiled_steps() -> None:
    """Let later runs load the update steps instead of compiling them, unless the user has chosen a cache."""
    if not jax.config.jax_compilation_cache_dir:
        jax.config.update("jax_compilation_cache_dir", str(private_folder() / "jax"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def _network(sizes: list[int], rng: np.random.Generator, last_gain: float = 1.0) -> Network:
    gains = [2.0] * (len(sizes) - 2) + [last_gain]
    return [
        (rng.standard_normal(shape, np.float32) * (gain / shape[0]) ** 0.5, np.zeros(shape[1], np.float32))
        for shape, gain in zip(pairwise(sizes), gains, strict=True)
    ]


def _forward(network: Network, rows: Any, activations: tuple[str, ...]) -> Any:
    """Apply the layers, the last of them linear, to a numpy or a JAX array."""
    xp = rows.__array_namespace__()
    for (weights, bias), activation in zip(network, (*activations, "linear"), strict=True):
        rows = rows @ weights + bias
        if activation != "linear":
            rows = xp.tanh(rows) if activation == "tanh" else xp.maximum(rows, 0)
    return rows


def _best_round(rounds: Iterator[T], loss: Callable[[T], float], least_gain: float) -> tuple[T, int]:
    """Train until the loss stops falling by `least_gain`; give the best state and the rounds run."""
    best = next(rounds)
    lowest, best_number = loss(best), 0
    for number, state in enumerate(islice(rounds, _MOST_ROUNDS), start=1):
        if (current := loss(state)) < lowest - least_gain:
            best, lowest, best_number = state, current, number
        if number - best_number == _PATIENCE:
            break
    return best, number


class Autoencoder(NamedTuple):
    encoder: Network
    decoder: Network

    def encode(self, rows: Any) -> Any:
        return _forward(self.encoder, rows, ("relu",))

    def decode(self, codes: Any) -> Any:
        return _forward(self.decoder, codes, ("relu",))

    def error(self, rows: Any) -> Any:
        return ((self.decode(self.encode(rows)) - rows) ** 2).sum() / len(rows)


@jax.jit
def _autoencoder_step(model: Autoencoder, state: Any, batch: Any) -> tuple[Autoencoder, Any]:
    updates, state = _AUTOENCODER_OPTIMISER.update(jax.grad(Autoencoder.error)(model, batch), state)
    return optax.apply_updates(model, updates), state


def _initial_state(optimiser: optax.GradientTransformation, model: Any) -> Any:
    """Adam starts from zeros. Making them in numpy saves a compilation for each layer."""
    return jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), jax.eval_shape(optimiser.init, model))


def autoencoder_epochs(rows: Floats, chances: Floats, rng: np.random.Generator) -> Iterator[Autoencoder]:
    """The autoencoder before training, then after each epoch on batches drawn with the given chances."""
    width = rows.shape[1]
    model = Autoencoder(
        _network([width, _HIDDEN, CODE_SIZE], rng, width / CODE_SIZE),
        _network([CODE_SIZE, _HIDDEN, width], rng, 0.0),
    )
    state = _initial_state(_AUTOENCODER_OPTIMISER, model)
    while True:
        yield jax.device_get(model)
        for batch in rng.choice(len(rows), (max(4, len(rows) // _BATCH), _BATCH), p=chances):
            model, state = _autoencoder_step(model, state, rows[batch])


def train_autoencoder(rows: Floats, chances: Floats, rng: np.random.Generator) -> tuple[Autoencoder, int]:
    """Train until a tenth of the rows, set aside, are reconstructed no better."""
    order = rng.permutation(len(rows))
    aside, used = np.split(order, [max(1, len(rows) // 10)])
    epochs = autoencoder_epochs(rows[used], chances[used] / chances[used].sum(), rng)
    watched = rows[aside]
    least_gain = 0.002 * float(np.square(watched).sum()) / len(watched)
    return _best_round(epochs, lambda model: float(model.error(watched)), least_gain)


class Generator(NamedTuple):
    """Noise to codes, as a correction to the Gaussian that has the real codes' mean and covariance.

    Each batch is brought back to the real codes' spreads, so the network learns shape alone. Without
    that, a GAN trained on a few dozen rows shrinks steadily towards their centre.
    """

    network: Network
    spreads: Any

    def __call__(self, noise: Any) -> Any:
        codes = noise + _forward(self.network, noise, ("tanh", "tanh"))
        return (codes - codes.mean(axis=0)) / codes.std(axis=0) * self.spreads


@jax.jit
def _gan_step(networks: tuple[Network, Network], state: Any, spreads: Any, real: Any, noise: Any) -> Any:
    def logits(discriminator: Network, codes: Any) -> Any:
        return _forward(discriminator, codes, ("relu", "tanh"))

    def losses(networks: tuple[Network, Network]) -> Any:
        """Both cross-entropies in one sum, each blind to the other network's weights."""
        generator, discriminator = networks
        blur = _INSTANCE_NOISE * spreads * noise[1:]
        made = Generator(generator, spreads)(noise[0]) + blur[0]
        fooling = logits(jax.lax.stop_gradient(discriminator), made)
        on_real, on_made = jnp.split(
            logits(discriminator, jnp.vstack([real + blur[1], jax.lax.stop_gradient(made)])), 2
        )
        return jax.nn.softplus(jnp.vstack([-fooling, -on_real, on_made])).mean()

    updates, state = _GAN_OPTIMISER.update(jax.grad(losses)(networks), state)
    return optax.apply_updates(networks, updates), state


def _gan_rounds(codes: Floats, rng: np.random.Generator) -> Iterator[Generator]:
    spreads = codes.std(axis=0, ddof=1)
    networks = (
        _network([CODE_SIZE, _GAN_HIDDEN, _GAN_HIDDEN, CODE_SIZE], rng, 0.0),
        _network([CODE_SIZE, _GAN_HIDDEN, _GAN_HIDDEN, 1], rng),
    )
    state = _initial_state(_GAN_OPTIMISER, networks)
    average = networks[0]
    while True:
        yield Generator(average, spreads)
        for _ in range(_GAN_STEPS_PER_ROUND):
            real = codes[rng.integers(len(codes), size=_BATCH)]
            noise = rng.standard_normal((3, _BATCH, CODE_SIZE), np.float32)
            networks, state = _gan_step(networks, state, spreads, real, noise)
        # The two networks circle their equilibrium; a running average of the weights lies nearer to it.
        average = optax.incremental_update(jax.device_get(networks[0]), average, 0.4)


def generate_codes(codes: Floats, number: int, rng: np.random.Generator) -> tuple[Floats, int]:
    """Train a GAN until its quantiles along the principal axes of `codes` come no nearer to theirs.

    Return `number` new codes, and the steps taken.
    """
    centre = codes.mean(axis=0)
    centred = codes - centre
    variances, axes = np.linalg.eigh(centred.T @ centred / len(codes))
    scale = np.sqrt(variances[-1]) or 1.0
    real = centred @ axes / scale
    real_quantiles = np.sort(real, axis=0)
    probe = rng.standard_normal((_PROBE, CODE_SIZE), np.float32)
    ranks = ((np.arange(len(real)) + 0.5) / len(real) * _PROBE).astype(int)

    def mismatch(generator: Generator) -> float:
        return float(np.square(np.sort(generator(probe), axis=0)[ranks] - real_quantiles).sum())

    generator, rounds = _best_round(_gan_rounds(real, rng), mismatch, 0.001 * np.square(real).sum())
    made = generator(rng.standard_normal((max(number, _PROBE), CODE_SIZE), np.float32))[:number]
    return made * scale @ axes.T + centre, rounds * _GAN_STEPS_PER_ROUND
