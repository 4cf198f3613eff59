"""The server's Prometheus metrics. No label takes its value from a request, so their number is fixed."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from catanbot_runtime.search.root import Choice

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    """Each app has a registry of its own, so that it clashes with nothing in a program that embeds it."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        counter = partial(Counter, namespace="catanbot", registry=self.registry)
        gauge = partial(Gauge, namespace="catanbot", registry=self.registry)
        histogram = partial(Histogram, namespace="catanbot", registry=self.registry, buckets=_SECONDS)
        self._decisions = counter("decisions", "Decisions of hosted players.", ["kind", "engine"])
        self._steps = counter("steps", "Steps that bots have used.")
        self._fallbacks = counter("fallbacks", "Decisions in which a bot ran out of steps.", ["fallback"])
        self._waits = histogram("queue_wait_seconds", "How long jobs waited for a worker.", ["kind"])
        self._jobs = histogram("job_seconds", "How long jobs held a worker.", ["kind"])
        self.compiles = counter("compiles", "Texts that were compiled.", ["result"])
        self.errors = counter("errors", "Requests that got an error.", ["code"])
        self.forfeits = counter("forfeits", "Seats that house has taken over.", ["cause"])
        self.writes = counter("writes", "Moves and other changes that were stored.")
        self.commits = histogram("commit_seconds", "How long commits took, each with its sync.")
        self.waiting_jobs = gauge("waiting_jobs", "Jobs that are waiting for a worker.")
        self.live_tables = gauge("live_tables", "Games in play.")

    def count_decision(self, kind: str, engine: str, choice: Choice | None) -> None:
        self._decisions.labels(kind, engine).inc()
        if choice is not None:
            self._steps.inc(choice.steps)
            if choice.fallback:
                self._fallbacks.labels(choice.fallback).inc()

    def count_job(self, kind: str, waited: float, took: float) -> None:
        self._waits.labels(kind).observe(waited)
        self._jobs.labels(kind).observe(took)
