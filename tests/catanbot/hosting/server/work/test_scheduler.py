"""The scheduler's order, on a clock that the test moves."""

from collections import Counter

from catanbot.hosting.server.work.scheduler import SPARES, Owner, Scheduler


class Simulation:
    def __init__(self, workers):
        self.now = 0.0
        self.scheduler = Scheduler(workers, lambda: self.now)

    def add(self, client, table=0, guess=None, attended=True):
        return self.scheduler.add(Owner("move", client, table, guess=guess, is_attended=lambda: attended))

    def start(self):
        if job := self.scheduler.next():
            self.scheduler.start(job)
        return job

    def run(self, seconds):
        job = self.start()
        self.now += seconds(job.owner) if callable(seconds) else seconds
        self.scheduler.finish(job)
        return job

    def shares(self, costs, seconds=120):
        """Keeps a job waiting for each `(client, table)`, and gives the part of the time that each got."""
        used = Counter()
        for client, table in costs:
            self.add(client, table)
        while self.now < seconds:
            owner = self.run(lambda owner: costs[owner.client, owner.table]).owner
            used[owner.client, owner.table] += costs[owner.client, owner.table]
            self.add(owner.client, owner.table)
        return {key: round(each / self.now, 1) for key, each in used.items()}


def test_clients_share_by_work_and_then_their_tables_do():
    costs = {("many", table): cost for table, cost in enumerate((0.05, 0.05, 0.1, 0.1, 0.2))} | {("one", 0): 0.01}
    assert Simulation(1).shares(costs) == {**{("many", table): 0.1 for table in range(5)}, ("one", 0): 0.5}


def test_a_newcomer_goes_before_a_long_queue():
    simulation = Simulation(1)
    for table in range(30):
        simulation.add("hog", table)
    simulation.run(1)
    newcomer = simulation.add("newcomer")
    assert simulation.start() is newcomer


def test_a_cheap_table_goes_before_its_clients_dear_ones_even_before_they_have_run():
    simulation = Simulation(1)
    simulation.add("site", "cheap")
    simulation.run(0.01)
    for table in range(30):
        simulation.add("site", table)
    simulation.run(0.5)
    cheap = simulation.add("site", "cheap")
    assert simulation.start() is cheap


def test_equal_jobs_go_in_order_of_arrival_and_a_removed_one_never_runs():
    simulation = Simulation(1)
    jobs = [simulation.add(client) for client in "abcd"]
    simulation.scheduler.remove(jobs.pop(1))
    assert [simulation.run(1) for _ in jobs] == jobs
    assert simulation.start() is None


def test_a_running_job_counts_so_that_one_client_does_not_take_every_free_worker():
    simulation = Simulation(2)
    first, _, other = simulation.add("a", 0, guess=1), simulation.add("a", 1, guess=1), simulation.add("b", guess=1)
    assert [simulation.start(), simulation.start()] == [first, other]


def test_old_work_is_forgiven():
    simulation = Simulation(1)
    for client, seconds, pause in (("old", 10, 120), ("recent", 0.1, 0)):
        simulation.add(client)
        simulation.run(seconds)
        simulation.now += pause
    _, old = simulation.add("recent"), simulation.add("old")
    assert simulation.start() is old


def longest_wait(simulation, person, others):
    """That of a table of 2 ms jobs, which has had the server to itself, once others of 4 ms jobs arrive."""
    while simulation.now < 1:
        simulation.add(*person)
        simulation.run(0.002)
    for each in (*others, person):
        simulation.add(*each)
    waits = []
    while simulation.now < 6:
        job = simulation.run(lambda owner: 0.002 if owner[1:3] == person else 0.004)
        simulation.scheduler.add(job.owner)
        waits += [job.started_at - job.queued_at] * (job.owner[1:3] == person)
    return max(waits, default=5)


def test_a_burst_is_not_paid_for_in_one_long_wait():
    """By least use alone, the others would take over ten seconds to catch up."""
    assert longest_wait(Simulation(1), ("person", 0), [(number, 0) for number in range(20)]) < 1.5
    assert longest_wait(Simulation(1), ("site", -1), [("site", number) for number in range(20)]) < 1.5


def test_a_table_with_a_person_waiting_goes_before_its_clients_others():
    unattended = [("site", number, None, False) for number in range(20)]
    assert longest_wait(Simulation(1), ("site", -1), unattended) < 0.4


def test_a_dear_job_is_not_starved_by_an_endless_supply_of_cheap_ones():
    simulation = Simulation(1)
    dear = simulation.add("site", "dear", guess=1)
    for table in range(10_000):
        simulation.add("site", table, guess=0.01)
        if simulation.run(0.01) is dear:
            break
    assert 1 < simulation.now < 90


def held_by_a_hog():
    simulation = Simulation(2)
    for table in range(10):
        simulation.add("hog", table)
    assert all(simulation.start() for _ in range(2))
    return simulation


def test_a_cheap_job_takes_a_spare_once_the_workers_jobs_are_seen_to_be_dear():
    for client in ("person", "hog"):
        simulation = held_by_a_hog()
        cheap = simulation.add(client, "cheap", guess=0.01)
        assert simulation.start() is None
        simulation.now = 0.05
        assert (simulation.start(), cheap.on_spare) == (cheap, True)


def test_no_spare_goes_to_a_dear_job_its_clients_next_table_or_a_job_that_nobody_waits_for():
    simulation = held_by_a_hog()
    simulation.add("absent", guess=0, attended=False)
    simulation.add("other", guess=1)
    simulation.now = 2
    assert simulation.start() is None


def test_a_client_whose_job_only_looked_cheap_leaves_a_spare_for_the_others():
    simulation = held_by_a_hog()
    simulation.now = 1
    disguised = [simulation.add("hog", ("disguised", number), guess=0) for number in range(3)]
    assert [simulation.start(), simulation.start()] == [disguised[0], None]
    others = [simulation.add(number, guess=0) for number in range(SPARES)]
    assert [simulation.start() for _ in others] == [*others[:-1], None]
