"""Other people's servers, on loopback: nginx, and SeaweedFS as an S3 store."""

import contextlib
import http.client
import os
import shutil
import socket
import subprocess
import time

from harness import PATIENCE


def reserved_port(stack):
    """For a server that cannot take port 0. It may bind the port, and the system gives it to nobody else."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, what
        time.sleep(0.01)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def serve(stack, command, port, log):
    with open(log, "ab") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, cwd=log.parent)
    stack.callback(process.wait, PATIENCE)
    stack.callback(process.terminate)
    wait_until(lambda: process.poll() is not None or is_listening(port), f"{command[0]} did not start")
    assert process.poll() is None, log.read_text()
    return process


def start_nginx(stack, folder, port, http_block):
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in "client_body proxy fastcgi uwsgi scgi".split())
    (folder / "nginx.conf").write_text(f"""
        load_module /usr/lib/nginx/modules/ngx_http_js_module.so;
        {"user root;" if os.geteuid() == 0 else ""}
        daemon off; worker_processes 2; pid {folder}/nginx.pid; error_log stderr;
        events {{}}
        http {{ access_log off; {temporary} {http_block} }}""")
    nginx = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
    return serve(stack, [nginx, "-e", "stderr", "-c", folder / "nginx.conf"], port, folder / "nginx.log")


def start_s3(stack, folder, identities):
    """Gives its URL. Every port is on loopback, and it reports to nobody."""
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": reserved_port(stack) for part in parts for kind in ("", ".grpc")}
    process = serve(stack, ["weed", "server", "-s3", f"-dir={folder}", f"-s3.config={identities}", "-ip=127.0.0.1",
                            "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=64",
                            "-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())],
                    ports["s3.port"], folder / "weed.log")
    stack.callback(process.kill)  # it would take 20 s to say goodbye
    return f"http://127.0.0.1:{ports['s3.port']}"


def get(connection, path, headers=None, method="GET", body=None):
    with contextlib.closing(connection):
        connection.request(method, path, body, headers or {})
        answer: http.client.HTTPResponse = connection.getresponse()
        return answer.status, answer.read()
