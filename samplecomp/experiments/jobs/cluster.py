"""Jobs on a Dask cluster. Dask cannot stop a running task, so each task only watches a worker process of ours."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from distributed import Client, KilledWorker, get_worker

from samplecomp.experiments.jobs.job import Outcome
from samplecomp.experiments.jobs.supervision import Order, WarmWorkers
from samplecomp.runtime.errors import InputError
from samplecomp.runtime.limits import progress

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2.0
_QUEUED_PER_THREAD = 2

_workers = WarmWorkers()


def _supervise(order: Order) -> Outcome:
    host = get_worker()
    task = host.state.tasks.get(host.get_current_task())
    return _workers.run(order, lambda: task is None or task.state == "cancelled")


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        self._threads, self._counted = 0, -_RECOUNT_SECONDS
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def slots(self) -> int:
        """Counted again and again, as a batch system brings workers and takes them away."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            with self._connected():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        if not self._threads:
            progress("waiting for a Dask worker")
        return max(1, self._threads * _QUEUED_PER_THREAD)

    def submit(self, order: Order) -> Any:
        with self._connected():
            return self._client.submit(_supervise, order, pure=False)

    def collect(self, future: Any) -> Outcome:
        try:
            with self._connected():
                outcome: Outcome = future.result()
        except KilledWorker:  # Dask has already tried it on other workers.
            return Outcome(None, "crash", detail="every Dask worker that ran this job died")
        return outcome

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """What Dask raises depends on the moment at which the scheduler goes."""
        lost = f"lost the Dask scheduler at {self._address}"
        if self._client.status != "running":
            raise InputError(lost)
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise InputError(f"{lost}: {error!s:.200}") from error
            raise

    def close(self) -> None:
        self._client.close()
