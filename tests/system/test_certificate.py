"""Renewing the daemon's certificate."""

import signal
import socket
import ssl
import subprocess

from harness import PATIENCE, Watch
from servers import wait_until


def issue(folder, name, *flags):
    subprocess.run(["openssl", "req", "-x509", "-nodes", "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out",
                    f"{name}.pem", "-addext", "subjectAltName=IP:127.0.0.1", "-newkey", *flags],
                   cwd=folder, check=True, capture_output=True)
    return (folder / f"{name}.pem").read_text(), (folder / f"{name}.key").read_text()


def shown_name(daemon, authority, ciphers="DEFAULT"):
    context = ssl.create_default_context(cafile=daemon.folder / authority)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(ciphers)
    with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as plain, \
            context.wrap_socket(plain, server_hostname="127.0.0.1") as secure:
        return secure.getpeercert()["subject"][0][0][1]


def test_sighup_takes_up_a_renewed_certificate_and_keeps_connections(field):
    elliptic = "ec", "-pkeyopt", "ec_paramgen_curve:P-256"
    old, old_key = issue(field.folder, "old", "rsa:2048")
    issue(field.folder, "root", *elliptic)
    middle, _ = issue(field.folder, "middle", *elliptic, "-CA", "root.pem", "-CAkey", "root.key")
    new, new_key = issue(field.folder, "new", *elliptic, "-CA", "middle.pem", "-CAkey", "middle.key")
    field.restart("--tls-cert", field.folder / field.file("tls.pem", old),
                  "--tls-key", field.folder / field.file("tls.key", old_key))
    watch = Watch(field, "a", "--ca-file", field.folder / "old.pem")

    field.file("tls.pem", new + middle)
    field.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "stays in use: --tls-key" in field.log(), "half a renewal was not refused")
    assert shown_name(field, "old.pem") == "old"

    field.file("tls.key", new_key)
    field.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "tls.pem again" in field.log(), "the renewal was not taken up")
    assert shown_name(field, "root.pem", "ECDHE+aRSA:ECDHE+aECDSA") == "new"
    field.sward("paint a/g --channel density --value 0 --radius 3 9,9 --ca-file root.pem")
    assert watch.next_event("patch")["surface"] == "g"
    watch.finish()


def test_sighup_is_harmless_without_tls(field):
    field.process.send_signal(signal.SIGHUP)
    assert field.blades() > 0 and "stopping" not in field.log()
