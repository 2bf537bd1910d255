"""The certificate that a table makes for itself. No authority has signed it, so each browser warns once."""

import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from zlib import crc32

from faro_table.appliance.own_addresses import LOCAL_NAME
from faro_table.errors import Unavailable
from faro_table.journal.folder import DataFolder
from faro_table.state_file import StateFile

VALID_FROM, VALID_UNTIL = datetime(2019, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
"""A Pi does not know the date, so the dates are fixed. Apple refuses a life of more than 825 days, but only
in a certificate that begins after 1 July 2019. The second date means "no end" (RFC 5280)."""


@dataclass(frozen=True)
class CertificateFile:
    """`certificate.json`. It names no address, so it stays the same on every network."""

    pem: str = field(repr=False)
    """The secret key, and then the certificate."""
    crc: int
    format: Literal[2] = 2

    def __post_init__(self) -> None:
        """A browser offers no way past a certificate that it cannot read, so any damage must be noticed."""
        if self.crc != crc32(self.pem.encode()):
            raise ValueError("its checksum is wrong")


class Certificate:
    """It is made when the table's first HTTPS caller comes, and is then kept."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._file = StateFile(folder.path / "certificate.json", CertificateFile)
        self._stored = self._file.load()

    @cached_property
    def pem(self) -> str:
        if self._stored:
            return self._stored.pem
        pem = _made_for(self._folder)
        with suppress(Unavailable):
            self._file.save(CertificateFile(pem, crc32(pem.encode())))
        return pem

    @cached_property
    def context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with TemporaryDirectory(prefix="faro-tls-") as private:  # `ssl` takes a key only from a file
            (file := Path(private, "table.pem")).write_bytes(self.pem.encode())
            context.load_cert_chain(file)
        return context


@cache
def _made_for(folder: DataFolder) -> str:
    """If the disk cannot keep it, each new try at starting the table must still show the same one."""
    # This library takes 13 MB, and a table needs it only once in its life.
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
    from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Faro Table")])
    signed = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())  # Firefox refuses two with one issuer and one number.
        .not_valid_before(VALID_FROM)
        .not_valid_after(VALID_UNTIL)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(LOCAL_NAME)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, SHA256())
    )
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return (secret + signed.public_bytes(Encoding.PEM)).decode()
