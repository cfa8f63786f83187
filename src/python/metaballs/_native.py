"""Calls into the C libraries: errors, Ctrl-C, devices, and who frees what."""

import contextlib
import functools
import logging
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import _declarations

ffi: Any = _declarations.ffi
lib: Any = ffi.dlopen(str(Path(__file__).with_name("metaballs.native")))

PathLike = str | os.PathLike[str]


class DeviceError(RuntimeError):
    """There is no Vulkan driver, or the device has failed or run out of memory."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.MB_ERROR_ARGUMENT: ValueError,
    lib.MB_ERROR_LIMIT: ValueError,
    lib.MB_ERROR_FORMAT: ValueError,
    lib.MB_ERROR_UNSUPPORTED: ValueError,
    lib.MB_ERROR_FILE: OSError,
    lib.MB_ERROR_MEMORY: MemoryError,
}


class _Thread(threading.local):
    """What a callback raised, as Ctrl-C does. It cannot pass through C, so it waits here."""

    raised: BaseException | None = None


_thread = _Thread()


def _keep_raised(_kind: object, raised: BaseException, _traceback: object) -> None:
    _thread.raised = raised


def _goes_on(*_: object) -> bool:
    return _thread.raised is None


def _log_note(_user: object, line: Any) -> None:
    logging.getLogger("metaballs").info("%s", text_of(line))


# Python handles its pending signals whenever one of these runs.
on_progress = ffi.callback("bool(void *, double)", _goes_on, onerror=_keep_raised)
on_stage = ffi.callback("bool(void *, const char *, double)", _goes_on, onerror=_keep_raised)
on_note = ffi.callback("void(void *, const char *)", _log_note, onerror=_keep_raised)


def text_of(string: Any) -> str:
    return str(ffi.string(string).decode(errors="replace"))


def c_text(text: PathLike) -> Any:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return ffi.new("char[]", encoded)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function that ends in an mb_error, without the GIL, and raises its failure."""
    error = ffi.new("mb_error *")
    status = function(*arguments, error)
    raised, _thread.raised = _thread.raised, None
    if raised:
        raise raised
    if status != lib.MB_OK:
        raise _EXCEPTIONS.get(status, DeviceError)(text_of(error.message))


@contextlib.contextmanager
def output_file(path: PathLike) -> Iterator[Any]:
    """An mb_output, which appears whole or not at all."""
    output = ffi.new("mb_output **")
    call(lib.mb_output_create, c_text(path), output)
    try:
        yield output[0]
    except BaseException:
        lib.mb_output_discard(output[0])
        raise
    call(lib.mb_output_commit, output[0])


# A device and its scenes belong to one thread at a time.
_device_lock = threading.Lock()
_unclosed: list[Any] = []


def _close_unclosed() -> None:
    while _unclosed and _device_lock.acquire(blocking=False):
        try:
            while _unclosed:
                lib.mb_document_close(_unclosed.pop())
        finally:
            _device_lock.release()


def close_document(document: Any) -> None:
    """The collector may call this on any thread, even inside a callback, so it never waits."""
    _unclosed.append(document)
    _close_unclosed()


@contextlib.contextmanager
def using_device() -> Iterator[None]:
    try:
        with _device_lock:
            yield
    except DeviceError:
        context_named.cache_clear()  # a lost device is opened anew
        raise
    finally:
        _close_unclosed()


@functools.cache
def context_named(device: str | None) -> Any:
    """It lasts as long as the process, so its pipelines stay built and no scene outlives it."""
    name = ffi.NULL if device is None else c_text(device)
    context = ffi.new("mb_context **")
    try:
        call(lib.mb_context_create, ffi.new("mb_context_desc *", {"device": name}), context)
    except ValueError as error:
        raise DeviceError(str(error)) from None
    return context[0]
