"""Work that goes on beside a test."""

import contextlib
import threading


@contextlib.contextmanager
def in_background(work):
    """Runs `work(done)` in a thread. When the block is left, it sets the event `done` and waits for the thread."""
    done = threading.Event()
    thread = threading.Thread(target=work, args=(done,))
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
