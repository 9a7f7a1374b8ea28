"""Tells a certificate that cannot be verified from a passing fault of a TLS connection."""

import ssl
from collections.abc import Iterator

UNVERIFIED = (
    "the server's TLS certificate could not be verified; add your proxy's certificate to the "
    "system's store, or name its file in SSL_CERT_FILE"
)


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error, then each of those that led to it."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def is_unverified(error: BaseException) -> bool:
    return any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes(error))
