"""Stands in for a world's own process: joins its standard streams to a socket of worlds.js."""

import os
import select
import socket
import sys

with socket.socket(socket.AF_UNIX) as host:
    host.connect(sys.argv[1])
    sources = [0, host]
    while True:
        ready, _, _ = select.select(sources, [], [])
        if 0 in ready:
            if request := os.read(0, 1 << 16):
                host.sendall(request)
            else:
                host.shutdown(socket.SHUT_WR)
                sources.remove(0)
        if host in ready:
            if not (reply := host.recv(1 << 16)):
                break
            sys.stdout.buffer.write(reply)
            sys.stdout.buffer.flush()
