"""Streams, the life of arrays, waits and cancels."""

import gc
import signal
import threading
import time
import weakref

import numpy as np
import pytest

import cdpkit

from .libraries import need

CYCLES = 200_000_000  # About a tenth of a second.


def test_cupy_arrays_run_in_the_current_stream(gpu, module, cupy):
    late = module["late_copy"]
    with cupy.cuda.Stream(non_blocking=True):
        first, second = cupy.zeros(1, "f4"), cupy.zeros(1, "f4")
        first += 5
        gpu.run(late, 1, 1, second, first, CYCLES)
        assert (second + 1).get()[0] == 6


@pytest.mark.parametrize("apart", [False, True])
def test_tensors_are_ordered_before_and_after(gpu, module, torch, apart):
    late = module["late_copy"]
    first, second = torch.zeros(1, device="cuda"), torch.zeros(1, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(3 * CYCLES)
        first.fill_(5)
        gpu.run(late, 1, 1, second, first, CYCLES, stream=torch.cuda.Stream() if apart else None)
        assert second.item() == 5


def test_arrays_of_two_streams_are_ordered_with_both(gpu, module):
    cuda = need("numba.cuda")
    late = module["late_copy"]
    one, two = cuda.stream(), cuda.stream()
    five = cuda.to_device(np.array([5], "f4"), one)
    first = cuda.to_device(np.zeros(1, "f4"), one)
    second = cuda.to_device(np.zeros(1, "f4"), two)
    with cdpkit.Executor() as producer:
        producer.run(late, 1, 1, first, five, 3 * CYCLES)
        gpu.run(late, 1, 1, second, first, CYCLES)
        assert second.copy_to_host(stream=None)[0] == 5


def test_a_run_waits_for_a_jax_array(gpu, module, cupy):
    jax = need("jax")
    slow = jax.jit(lambda x: jax.lax.fori_loop(0, 20_000, lambda _, y: y + 1, x))
    slow(jax.numpy.zeros(1)).block_until_ready()
    late, out = module["late_copy"], cupy.zeros(1, "f4")
    gpu.run(late, 1, 1, out, slow(jax.numpy.zeros(1)), 0)
    assert out.get()[0] == 20_000


def test_a_run_is_captured_in_a_graph(gpu, module, torch):
    add, values = module["add<double>"], torch.zeros(4, device="cuda", dtype=torch.float64)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        gpu.run(add, 1, 1, values, 4, 1.5)
    for _ in range(3):
        graph.replay()
    assert values.tolist() == [4.5] * 4


def test_an_array_lives_until_its_run_has_ended_and_no_longer(gpu, module, library):
    out, source = (library.to_gpu(np.array([value], "f4")) for value in (0, 7))
    gpu.run(module["late_copy"], 1, 1, out, source, 5 * CYCLES)
    watched = weakref.ref(source)
    del source
    gc.collect()
    assert watched() is not None
    gpu.wait()
    gc.collect()
    assert watched() is None
    assert library.to_host(out)[0] == 7


def test_a_loop_that_never_waits_lets_go_of_its_arrays(gpu, module, cupy):
    watched = []
    for _ in range(20):
        values = cupy.zeros(4)
        gpu.run(module["add<double>"], 1, 1, values, 4, 1)
        watched.append(weakref.ref(values))
        cupy.cuda.Device().synchronize()
    assert sum(each() is not None for each in watched) == 1


def test_another_thread_runs_and_cancels_during_a_wait(gpu, module):
    gpu.run(module["endless"], 1, 1)
    assert not gpu.check()
    assert not gpu.wait_for(0.12)
    threading.Timer(0.2, gpu.cancel).start()
    with pytest.raises(cdpkit.Error) as raised:
        gpu.wait()
    assert raised.value.kind == "cancelled"
    assert gpu.check()


def test_a_wait_does_not_hold_the_gil(gpu, module):
    gpu.run(module["endless"], 1, 1)
    seen = []

    def look():
        # It could not see a native wait in progress if that held the GIL.
        for _ in range(20):
            seen.append(gpu._lock.locked())
            time.sleep(0.001)
        gpu.cancel()

    threading.Thread(target=look).start()
    with gpu._lock, pytest.raises(cdpkit.Error, match="cancel"):
        gpu._native.wait_for(20)
    assert any(seen)


@pytest.mark.parametrize("wait", ["wait", "take_trace"])
def test_ctrl_c_cancels_the_run(module, cupy, wait):
    gpu = cdpkit.Executor(trace=True, trace_events=16)
    gpu.run_program(module["endless_program"])
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(gpu, wait)()
    if wait == "take_trace":  # It leaves every fault.
        with pytest.raises(cdpkit.Error, match="cancelled"):
            gpu.wait()
    assert gpu.check()
    values = cupy.zeros(4)
    gpu.run(module["add<double>"], 1, 1, values, 4, 1)
    gpu.close()
    assert values.tolist() == [1] * 4


def test_threads_share_an_executor(gpu, module, cupy):
    add, values = module["add<double>"], cupy.zeros(4)

    def work():
        for _ in range(200):
            gpu.run(add, 1, 1, values, 4, 1)
            gpu.check()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    gpu.wait()
    assert values.tolist() == [800] * 4


def test_a_fault_that_nobody_waited_for_is_printed(module, capfd):
    cdpkit.Executor().run(module["fails"], 1, 1, 9)
    assert "stopped with code 9" in capfd.readouterr().err
