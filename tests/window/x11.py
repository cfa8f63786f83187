"""What a file manager and a window manager do to a window, and xdotool cannot."""

import ctypes
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p

from desktop import UNDER_WINE, ask_windows

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
XDND_VERSION = 5
NORMAL_STATE, ICONIC_STATE = 1, 3

# On 64-bit Linux each member of these events has a long of its own, after four that all share.
Event = c_long * 24


def call(name, result, *arguments):
    function = getattr(ctypes.CDLL("libX11.so.6"), name)
    function.restype = result
    return function(*(c_long(a) if isinstance(a, int) else a for a in arguments))


def connect(viewer):
    return c_void_p(call("XOpenDisplay", c_void_p, viewer.display.encode()))


def set_minimised(viewer, minimised):
    if UNDER_WINE:
        ask_windows("minimise" if minimised else "restore")
        return
    display = connect(viewer)
    name = call("XInternAtom", c_ulong, display, b"WM_STATE", 0)
    state = (c_long * 2)(ICONIC_STATE if minimised else NORMAL_STATE, 0)
    call("XChangeProperty", c_int, display, int(viewer.id), name, name, 32, 0, state, 2)
    call("XCloseDisplay", c_int, display)
    viewer.xdotool("windowunmap" if minimised else "windowmap", "--sync", viewer.id)


def drop(viewer, paths):
    """By the XDND protocol."""
    display = connect(viewer)
    target = int(viewer.id)
    root = call("XDefaultRootWindow", c_ulong, display)
    source = call("XCreateSimpleWindow", c_ulong, display, root, 0, 0, 1, 1, 0, 0, 0)

    def atom(name):
        return call("XInternAtom", c_ulong, display, name.encode(), 0)

    def send(kind, *members):
        call("XSendEvent", c_int, display, target, 0, 0, Event(kind, 0, 0, 0, target, *members))
        call("XSync", c_int, display, 0)

    call("XSetSelectionOwner", c_int, display, atom("XdndSelection"), source, 0)
    send(CLIENT_MESSAGE, atom("XdndEnter"), 32, source, XDND_VERSION << 24, atom("text/uri-list"))
    send(CLIENT_MESSAGE, atom("XdndDrop"), 32, source)

    request = Event()
    viewer.until(lambda: call("XCheckTypedEvent", c_int, display, SELECTION_REQUEST, request))
    selection, kind, name, moment = request[6:10]
    text = "".join(f"{path.as_uri()}\r\n" for path in paths).encode()
    call("XChangeProperty", c_int, display, target, name, kind, 8, 0, c_char_p(text), len(text))
    send(SELECTION_NOTIFY, selection, kind, name, moment)
    # The viewer answers the source, which must last until then.
    viewer.until(lambda: call("XCheckTypedEvent", c_int, display, CLIENT_MESSAGE, Event()))
    call("XCloseDisplay", c_int, display)
