"""Starting Ray on this machine alone, or joining a cluster."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import ray

from egraph.errors import EgraphError

log = logging.getLogger(__name__)

# Without the first, Ray listens on every interface, and finds its own address by a socket to a public DNS server.
_PRIVATE = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
# What workers print would otherwise be mixed into standard output, which may be the documents.
_QUIET: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
# Ray's core reports, as an error, the ordinary way in which Ray Data makes its actors.
_QUIET_BACKEND = {"RAY_BACKEND_LOG_LEVEL": "fatal"}


@contextmanager
def local_ray(**options: Any) -> Iterator[None]:
    """A new Ray instance that listens on loopback only and contacts no other host. `options` are `ray.init`'s."""
    if ray.is_initialized():
        raise EgraphError("Ray is already running in this process; use it as it is, or call ray.shutdown() first")
    # Where there are TPUs, Ray asks the cloud's metadata server about them, unless it is told that there are none.
    options["resources"] = {"TPU": 0} | options.get("resources", {})
    with (
        patch.dict(os.environ, _QUIET_BACKEND | dict(os.environ) | _PRIVATE),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # Read from the environment on import.
        # Even with the dashboard and usage reports off, this process queries cloud metadata addresses, and no option
        # stops it. Should Ray rename it, `patch` fails, and nothing starts.
        patch("ray._private.node.Node.start_api_server"),
    ):
        try:
            ray.init(address="local", include_dashboard=False, **_QUIET | options)
            yield
        finally:
            ray.shutdown()


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """This process's Ray if it has one, or else the cluster at `address` or `RAY_ADDRESS`, or else a local one."""
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    with ExitStack() as stack:
        # Ray would report a worker's death on standard output too.
        stack.enter_context(patch("ray._private.worker.print_to_stdstream", _log_notice))
        if not ray.is_initialized():
            stack.enter_context(local_ray() if address == "local" else _joined(address))
        yield


@contextmanager
def _joined(address: str) -> Iterator[None]:
    try:
        ray.init(address=address, **_QUIET)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        raise EgraphError(f"cannot join the Ray cluster at {address!r}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _log_notice(notice: dict[str, Any], *_: Any, **__: Any) -> None:
    for line in notice["lines"]:
        if "ray.kill" not in line:  # That is only Ray Data ending its workers.
            log.warning("Ray: %s", line)
