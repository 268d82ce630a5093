"""Writes to HBase through its REST gateway, in the layout of src/store/hbase/layout.ts."""

import json
import sys
import time
from base64 import b64encode
from collections.abc import Iterable
from http.client import HTTPException
from importlib import import_module
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from logkit_record import END_OF_TIME

VERSION = 1
BUCKETS = 16
MAX_RECORD_BYTES = 10_000_000
PUT_BYTES = 2**20
TIMEOUT_SECONDS = 120
COLUMN = b64encode(b"d:r")
HEADERS = {"Accept": "application/json", "Content-Type": "application/json"}

# A row key, a value, and the time that HBase holds against the table's TTL.
Cell = tuple[bytes, bytes, int]


class TroubleError(Exception):
    """A failure that the user can act on."""


def say(message: str) -> None:
    print(f"logkit spark: {message}", file=sys.stderr, flush=True)


def row_key(milliseconds: int, key: bytes) -> bytes:
    return bytes([key[0] % BUCKETS]) + (2**63 - 1 - milliseconds).to_bytes(8, "big") + key


def negotiation(gateway: str) -> str:
    """SPNEGO's header, from this machine's ticket or KRB5_CLIENT_KTNAME. A ticket may come later, like a gateway."""
    try:
        gssapi = import_module("gssapi")
    except ImportError:
        raise TroubleError(f"{gateway} asks for Kerberos. Install Python's package gssapi on every machine.") from None
    name = gssapi.Name(f"HTTP@{urlsplit(gateway).hostname}", gssapi.NameType.hostbased_service)
    try:
        token = gssapi.SecurityContext(name=name, usage="initiate").step()
    except gssapi.exceptions.GSSError as error:
        raise ConnectionError(f"Kerberos has no ticket: {error}") from None
    return f"Negotiate {b64encode(token).decode()}"


class Table:
    def __init__(self, gateway: str, name: str) -> None:
        self.gateway = gateway
        self.name = name
        self.negotiates = False

    def prepare(self, ttl: str | None) -> None:
        """Makes the table if it is absent. A change of schema takes a table off line, so it is made only for a TTL."""
        schema = self._ask("GET", f"/{self.name}/schema", patient=False)
        if schema is None:
            self._make_namespace()
            families = [{"name": "d", "VERSIONS": "1", "BLOOMFILTER": "NONE"}]
        else:
            families = [family for family in json.loads(schema)["ColumnSchema"] if family["name"] == "d"]
        if not families:
            raise TroubleError(f"the table {self.name} has no column family 'd'. Add it, or use another source.")
        wanted = {**families[0], "TTL": ttl} if ttl else families[0]
        if schema is None or wanted != families[0]:
            body = json.dumps({"name": self.name, "ColumnSchema": [wanted]})
            self._ask("POST", f"/{self.name}/schema", body.encode())
        landmark = json.dumps({"version": VERSION}).encode()
        self.put((bytes([bucket, 0xFF]), landmark, END_OF_TIME) for bucket in range(BUCKETS))
        self.put([(b"ready", landmark, END_OF_TIME)])

    def put(self, cells: Iterable[Cell]) -> None:
        rows: list[bytes] = []
        size = 0
        for key, value, milliseconds in cells:
            rows.append(
                b'{"key":"%b","Cell":[{"column":"%b","timestamp":%d,"$":"%b"}]}'
                % (b64encode(key), COLUMN, milliseconds, b64encode(value))
            )
            size += len(rows[-1])
            if size >= PUT_BYTES:
                self._put(rows)
                rows, size = [], 0
        if rows:
            self._put(rows)

    def _put(self, rows: list[bytes]) -> None:
        if self._ask("PUT", f"/{self.name}/rows", b'{"Row":[%b]}' % b",".join(rows)) is None:
            raise TroubleError(f"{self.gateway} has no table {self.name}. Submit the job again to make it.")

    def _make_namespace(self) -> None:
        spaces = self._ask("GET", "/namespaces")
        if spaces is None:
            raise TroubleError(f"{self.gateway} does not answer as HBase's REST gateway does. Check the port.")
        namespace = self.name.rpartition(":")[0]
        if namespace and namespace not in json.loads(spaces)["Namespace"]:
            self._ask("POST", f"/namespaces/{namespace}", b"{}")

    def _ask(self, method: str, path: str, body: bytes | None = None, *, patient: bool = True) -> bytes | None:
        """None if there is no such thing. An outage is waited out, with Kafka as the buffer."""
        request = Request(self.gateway + path, body, HEADERS, method=method)
        tries = 0
        while True:
            try:
                if self.negotiates:
                    request.add_unredirected_header("Authorization", negotiation(self.gateway))
                with build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT_SECONDS) as response:
                    return bytes(response.read())
            except HTTPError as error:
                # 304 answers the later of two writers that make a table at once.
                if error.code in (304, 404):
                    return None
                if not self.negotiates and "Negotiate" in error.headers.get("WWW-Authenticate", ""):
                    self.negotiates = True
                    continue
                problem = f"{self.gateway} answered {error.code} to {method} {path}"
                if error.code < 500 and error.code not in (408, 429):
                    raise TroubleError(f"{problem}. Check what the gateway allows.") from None
            except (OSError, HTTPException) as error:
                problem = f"cannot reach {self.gateway}: {getattr(error, 'reason', error)}"
            if not patient and tries == 5:
                raise TroubleError(f"{problem}. Check --store, and that HBase and its REST gateway are running.")
            if patient and tries % 30 == 0:
                say(f"{problem}. Retrying.")
            time.sleep(min(2, 0.1 * 2 ** min(tries, 5)))
            tries += 1
