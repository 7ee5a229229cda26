#!/usr/bin/env python3
"""Runs the benchmarks. It needs Linux, cargo, and for `peer` also wrk, unshare and ip.

parts (all of them by default):
  peer     the emulator beside ferrokinesis, in a network namespace with only loopback
  wide     every operation family of the emulator through each interface
  harness  the conformance harness
"""

import argparse
import base64
import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PARTS = ["peer", "wide", "harness"]
PEER_VERSION = "0.7.0"

PORT = 4566
CONNECTIONS = 16
ROUNDS = 5
ROUND_SECONDS = 2
STARTS = 15
STORED_RECORDS = 500_000
WARM_BYTES = 2 << 30
PATIENCE_SECONDS = 10
DATA = base64.b64encode(bytes(range(256))).decode()

Json = dict[str, Any]


def headers(operation: str) -> dict[str, str]:
    return {
        "Content-Type": "application/x-amz-json-1.1",
        "X-Amz-Target": f"Kinesis_20131202.{operation}",
        "X-Amz-Date": "20270101T000000Z",
        "Authorization": "AWS4-HMAC-SHA256 Credential=test/20270101/us-east-1/kinesis/aws4_request, "
        "SignedHeaders=content-type;host;x-amz-date;x-amz-target, Signature=0",
    }


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"error: {otherwise}")


def call(operation: str, body: Json) -> Json:
    connection = http.client.HTTPConnection("127.0.0.1", PORT, timeout=PATIENCE_SECONDS)
    try:
        connection.request("POST", "/", json.dumps(body).encode(), headers(operation))
        response = connection.getresponse()
        reply: Json = json.loads(response.read() or "{}")
    finally:
        connection.close()
    require(response.status == 200 and not reply.get("FailedRecordCount"), f"{operation} gave {str(reply)[:300]}")
    return reply


def wait_until(what: str, holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        require(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.0001)


def answers() -> bool:
    try:
        return "StreamNames" in call("ListStreams", {})
    except ConnectionRefusedError:
        return False


@dataclass
class Server:
    pid: int
    start_seconds: float

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@contextmanager
def running(command: list[str]) -> Iterator[Server]:
    started = time.perf_counter()
    with subprocess.Popen([*command, "--port", str(PORT)], stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(command[0], answers)
            yield Server(process.pid, time.perf_counter() - started)
        finally:
            process.kill()


def create_stream(shards: int) -> None:
    def is_active() -> bool:
        return bool(call("DescribeStream", {"StreamName": "s"})["StreamDescription"]["StreamStatus"] == "ACTIVE")

    call("CreateStream", {"StreamName": "s", "ShardCount": shards})
    wait_until("the stream", is_active)


def put_record() -> tuple[str, Json]:
    create_stream(4)
    return "PutRecord", {"StreamName": "s", "PartitionKey": "key", "Data": DATA}


def put_records(shards: int = 4) -> tuple[str, Json]:
    create_stream(shards)
    return "PutRecords", {
        "StreamName": "s",
        "Records": [{"PartitionKey": f"key-{n}", "Data": DATA} for n in range(500)],
    }


def get_records() -> tuple[str, Json]:
    batch = put_records(shards=1)
    call(*batch)
    call(*batch)
    oldest = {"StreamName": "s", "ShardId": "shardId-000000000000", "ShardIteratorType": "TRIM_HORIZON"}
    body = call("GetShardIterator", oldest) | {"Limit": 1000}
    require([record["Data"] for record in call("GetRecords", body)["Records"]] == [DATA] * 1000, "a page is short")
    return "GetRecords", body


def run_wrk(operation: str, body: Json) -> int:
    """Gives the number of replies, all of which were successes."""
    options = [f"--header={name}: {value}" for name, value in headers(operation).items()]
    options += ["--threads=1", f"--connections={CONNECTIONS}", f"--duration={ROUND_SECONDS}s", "--timeout=30s"]
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        print(f'wrk.method = "POST"\nwrk.body = [==[{json.dumps(body)}]==]', file=script, flush=True)
        report = subprocess.check_output(["wrk", *options, "-s", script.name, f"http://127.0.0.1:{PORT}/"], text=True)
    replies = int(re.findall(r"(\d+) requests in", report)[0])
    require(replies > 0 and "Non-2xx" not in report and "Socket errors" not in report, f"{operation}:\n{report}")
    return replies


def cpu_microseconds(prepare: Callable[[], tuple[str, Json]], command: list[str]) -> float:
    with running(command) as server:
        request = prepare()
        call(*request)
        before = server.cpu_seconds()
        replies = run_wrk(*request)
        spent = server.cpu_seconds() - before
        # wrk sees only the status, and a batch can fail inside a 200.
        call(*request)
    return spent / replies * 1e6


def batch_microseconds(command: list[str]) -> float:
    # A virtual machine's host may take back its free pages, and charges whoever touches them next. Let that be us.
    b"x".ljust(WARM_BYTES)
    return cpu_microseconds(put_records, command)


def bytes_per_record(command: list[str]) -> float:
    with running(command) as server:
        batch = put_records()
        call(*batch)
        before = server.resident_bytes()
        for _ in range(STORED_RECORDS // 500):
            call(*batch)
        return (server.resident_bytes() - before) / STORED_RECORDS


def idle_mebibytes(command: list[str]) -> float:
    with running(command) as server:
        time.sleep(0.2)
        return server.resident_bytes() / 2**20


def start_milliseconds(command: list[str]) -> float:
    with running(command) as server:
        return server.start_seconds * 1000


def compare(peer: Path) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    commands = [
        [str(TARGET / "release/kinesis-emulator"), "--no-throttle", "--transition-ms", "0", "--log", "error"],
        [str(peer), "--create-stream-ms", "0", "--log-level", "error"],
    ]
    rows: list[tuple[str, int, Callable[[list[str]], float]]] = [
        ("PutRecord, 256 B (µs of CPU)", ROUNDS, partial(cpu_microseconds, put_record)),
        ("PutRecords, 500 × 256 B (µs of CPU)", ROUNDS, batch_microseconds),
        ("GetRecords, 1,000 × 256 B (µs of CPU)", ROUNDS, partial(cpu_microseconds, get_records)),
        ("Memory per stored 256 B record (B)", 1, bytes_per_record),
        ("Idle memory (MiB)", ROUNDS, idle_mebibytes),
        ("Start to first reply (ms)", STARTS, start_milliseconds),
    ]
    print(f"| median | kinesis-emulator | ferrokinesis {PEER_VERSION} | ratio |\n|---|--:|--:|--:|")
    for label, rounds, measure in rows:
        # They take turns, so that a busy moment falls on both.
        samples = [[measure(command) for command in commands] for _ in range(rounds)]
        ours, theirs = map(statistics.median, zip(*samples, strict=True))
        print(f"| {label} | {ours:,.1f} | {theirs:,.1f} | {theirs / ours:.1f} |", flush=True)


def cargo(*arguments: str) -> None:
    subprocess.run(["cargo", *arguments, "--locked"], cwd=ROOT, check=True)


def install_peer() -> Path:
    cargo("install", "ferrokinesis", "--version", PEER_VERSION, "--root", str(TARGET / "peer"))
    return TARGET / "peer/bin/ferrokinesis"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--ferrokinesis", type=Path, metavar="FILE", help="use this binary and install none")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.isolated:
        return compare(options.ferrokinesis)

    parts = options.parts or PARTS
    if "peer" in parts:
        cargo("build", "--release", "-p", "kinesis-emulator")
        again = [sys.executable, __file__, "--isolated", "--ferrokinesis", options.ferrokinesis or install_peer()]
        subprocess.run(["unshare", "--net", "--map-root-user", *again], check=True)
    if "wide" in parts:
        cargo("bench", "-p", "kinesis-emulator", "--bench", "wide")
    if "harness" in parts:
        cargo("bench", "--bench", "harness")


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, FileNotFoundError) as failure:
        sys.exit(f"error: {failure}")
