"""Plants bugs one at a time in a copy of the source, and requires the simulator to catch each.

Usage: python3 tests/sim/plant_bugs.py [WORD]. With WORD, only the bugs whose names have it.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build-planted"
DETAIL = "kernels/include/cdp/detail/"
SEEDS = (1, 2, 3)


class Bug(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str


BUGS = [
    Bug(
        "a scan's board is used before it is clear",
        DETAIL + "workers/look_back.cuh",
        "warp.ballot(seen >= is_clear) == 0",
        "false",
    ),
    Bug(
        "a scan reuses a row that is still being read",
        DETAIL + "workers/look_back.cuh",
        "!full_warp().all(reads_ >= reads_due())",
        "false",
    ),
    Bug(
        "a scan takes an entry of an earlier round",
        DETAIL + "workers/look_back.cuh",
        "seen.post() != round + 1",
        "seen.post() == 0",
    ),
    Bug(
        "a tree's gift is not fenced",
        DETAIL + "tree/sharing.cuh",
        "      fence_release();\n",
        "",
    ),
    Bug(
        "a tree's gift is not acquired",
        DETAIL + "tree/sharing.cuh",
        "load_acquire(gift)",
        "load_fresh(gift)",
    ),
    Bug(
        "a tree's gift earns no credit",
        DETAIL + "tree/sharing.cuh",
        "atomicAdd(&board_->credits, hands)",
        "atomicAdd(&board_->credits, hands - 1)",
    ),
    Bug(
        "a tree's total is left without a fence",
        DETAIL + "tree/totals.cuh",
        "fence_release();",
        "",
    ),
    Bug(
        "a tree's join does not wait for writes",
        DETAIL + "tree/joins.cuh",
        "count_down(&parent->pending, 1)",
        "atomicSub(&parent->pending, 1)",
    ),
    Bug(
        "a tile's result is not fenced",
        DETAIL + "workers/reduction_tasks.cuh",
        "fence_release();",
        "",
    ),
    Bug(
        "the last warp of a reduction does not fence",
        DETAIL + "workers/reduction_tasks.cuh",
        "fence_gpu();",
        "",
    ),
    Bug(
        "a seat is left without a fence",
        DETAIL + "memory/seats.cuh",
        "fence_release();",
        "",
    ),
    Bug(
        "a task's threads do not wait for each other at its end",
        DETAIL + "workers/task_runner.cuh",
        "    await_others(takes_part);",
        "",
    ),
    Bug(
        "a post is not released",
        DETAIL + "scheduler/posts.cuh",
        "fence_release();",
        "",
    ),
    Bug(
        "a worker's report is not released",
        DETAIL + "scheduler/posts.cuh",
        "add_release(&at.word,",
        "atomicAdd(&at.word,",
    ),
    Bug(
        "a child's report is not released",
        DETAIL + "workers/drain.cuh",
        "add_release(",
        "atomicAdd(",
    ),
    Bug(
        "the leader counts on blocks that have not started",
        DETAIL + "scheduler/orders.cuh",
        "if (rarely(present < blocks)) {",
        "if (false) {",
    ),
    Bug(
        "a wave starts before the last is collected",
        DETAIL + "scheduler/leader.cuh",
        "collect_order(run, pass);",
        "",
    ),
    Bug(
        "a turn waits for no other block",
        DETAIL + "scheduler/turns.cuh",
        "await_arrivals(run, all, blocks).word != blocks",
        "load_acquire(&all.word) >> 32 != 0",
    ),
    Bug(
        "a shared loop starts with no warp barrier",
        DETAIL + "workers/share.cuh",
        "group.sync();\n  unsigned begun",
        "unsigned begun",
    ),
    Bug(
        "children are launched with no barrier",
        DETAIL + "scheduler/scheduler.cuh",
        "return __syncthreads_or(has_jobs) != 0;",
        "return pass.leader.wave.slices_started != pass.leader.wave.slices;",
    ),
    Bug(
        "the next pass is not a tail launch",
        DETAIL + "scheduler/crew.cuh",
        "sizeof(scheduler_pass)}, cudaStreamTailLaunch",
        "sizeof(scheduler_pass)}, cudaStreamFireAndForget",
    ),
    Bug(
        "a chained wave is not a tail launch",
        DETAIL + "scheduler/crew.cuh",
        "pass.stream = cudaStreamTailLaunch;",
        "{}",
    ),
    Bug(
        "a root launches after a fault",
        DETAIL + "scheduler/root.cuh",
        "| run->faulted",
        "",
    ),
    Bug(
        "a run ends with calls on the leader's stack",
        DETAIL + "scheduler/leader.cuh",
        "| pass.leader.stack.lists",
        "",
    ),
    Bug(
        "a block's record is searched one off",
        DETAIL + "queue/view.cuh",
        "(run, middle) <= item",
        "(run, middle) < item",
    ),
    Bug(
        "a tile's padding runs one item",
        DETAIL + "workers/drain.cuh",
        "(own) < held.end",
        "(own) <= held.end",
    ),
    Bug(
        "the last launch of a wave is lost",
        DETAIL + "workers/launch_tasks.cuh",
        "return queue.counter.records();",
        "return max_of(queue.counter.records() - 1, 1U);",
    ),
    Bug(
        "a page is released while it holds records",
        DETAIL + "scheduler/wave_stack.cuh",
        "} else if (page != no_page) {",
        "}\nif (i + 1 >= move.filled && page != no_page) {",
    ),
    Bug(
        "a page is used before it is mapped",
        DETAIL + "memory/pages.cuh",
        "while (page == unmapped_page) {",
        "while (false) {",
    ),
    Bug(
        "a turn's bank is cleared while it is read",
        DETAIL + "scheduler/turns.cuh",
        "clear_bank(run, turn + 1);",
        "clear_bank(run, turn + 3);",
    ),
    Bug(
        "a team's loop is posted with no fence",
        DETAIL + "program/loops.cuh",
        "if (wants_workers(pass)) fence_release();",
        "",
    ),
    Bug(
        "a posted result is not cleared",
        DETAIL + "workers/strips.cuh",
        "if (has_strip) store_fresh(&own[w].word, 0);",
        "",
    ),
    Bug(
        "workers are recalled before the last have gone",
        DETAIL + "program/workers.cuh",
        "!= signals.workers_sent) return;",
        "> signals.workers_sent) return;",
    ),
    Bug(
        "a program counts on children that never start",
        DETAIL + "program/children.cuh",
        "return pass.children_start;",
        "return true;",
    ),
]


def run(*command: str | Path, seed: int = 1) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=os.environ | {"CDP_SIM_SEED": str(seed)},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
        timeout=900,
    )


def require(done: subprocess.CompletedProcess[str]) -> None:
    if done.returncode != 0:
        sys.exit(f"{done.stdout}\nThis failed, with no bug to blame: {done.args}")


def first_failure() -> str | None:
    """Builds the random programs and the tests of direct calls, teams, trees and the look-back, and
    says how they fail."""
    require(
        run(
            "cmake",
            "--build",
            COPY / "build",
            "--parallel",
            "--target",
            "cdp-planted-tests",
        )
    )
    program = COPY / "build/bin/cdp-planted-tests"
    with ThreadPoolExecutor() as pool:
        for done in pool.map(lambda seed: run(program, "--abort", seed=seed), SEEDS):
            if done.returncode != 0:
                reports = [line for line in done.stdout.splitlines() if "simulator: " in line]
                return reports[0].split(":")[1].strip() if reports else "A wrong result or a crash"
    return None


def main() -> int:
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns(".*", "build*"))
    (ROOT / ".deps").mkdir(exist_ok=True)
    (COPY / ".deps").symlink_to(ROOT / ".deps")
    require(
        run(
            "cmake",
            "-S",
            COPY,
            "-B",
            COPY / "build",
            "-DCDP_BUILD_BENCH=OFF",
            "-DCDP_PLANTED=ON",
        )
    )
    if failure := first_failure():
        sys.exit(f"The tests fail with no bug planted: {failure}")

    missed = 0
    for bug in BUGS:
        if sys.argv[1:] and sys.argv[1] not in bug.name:
            continue
        file = COPY / bug.file
        right = file.read_text()
        if right.count(bug.right) != 1:
            sys.exit(f"{bug.file} should have {bug.right!r} once. Update '{bug.name}'.")
        file.write_text(right.replace(bug.right, bug.wrong))
        failure = first_failure()
        file.write_text(right)
        print(f"{bug.name:52} {failure or 'MISSED'}", flush=True)
        missed += failure is None
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
