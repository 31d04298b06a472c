"""thaw.compare on JAX's functions, which are pickled and not forked.

Each runs in a new Python, since importing JAX would change how the other tests reach their workers.
"""

import importlib.util

import pytest

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("jax"), reason="JAX is not installed")

HEAD = """
import jax, jax.numpy as jnp, numpy as np, thaw
x = jnp.linspace(-3, 3, 24)
def show(report): print(*(row.verdict for row in report.results))
"""


def test_values_and_gradients(fresh_python, tmp_path):
    code = """
@jax.custom_jvp
def tanh(x): return jnp.tanh(x)
tanh.defjvps(lambda t, y, x: t * (1 - y * jnp.abs(y)))
show(thaw.compare(jnp.tanh, jax.jit(tanh), x, gradients=True))
show(thaw.compare(jax.nn.softplus, lambda x: jnp.log1p(jnp.exp(x)), x))
"""
    verdicts = fresh_python(
        HEAD + code, THAW_CACHE_DIR=str(tmp_path), JAX_PLATFORMS="cpu"
    ).splitlines()
    assert verdicts == ["match native_wrong", "native_wrong"]


def test_what_cannot_be_pickled_is_forked_if_it_can_be_and_is_otherwise_named(fresh_python):
    code = """
import threading
lock = threading.Lock()
def negate(x):
    with lock: return -x
show(thaw.compare(np.negative, negate, np.ones(3, 'f')))
try: thaw.compare(jnp.negative, negate, x)
except thaw.Error as error: print(error)
"""
    first, second = fresh_python(HEAD + code, JAX_PLATFORMS="cpu").splitlines()
    assert first == "match"
    assert "cannot pickle '_thread.lock'" in second
