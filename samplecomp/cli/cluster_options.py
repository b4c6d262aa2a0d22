"""The options that say where `search` and `bench` run."""

from pathlib import Path
from typing import Annotated, Any

import typer

from samplecomp.cli.options import Workers, grouped
from samplecomp.runtime.errors import InputError


def _file(text: str) -> Any:
    return typer.Option(metavar="FILE", exists=True, dir_okay=False, help=text, rich_help_panel="Cluster")


def _place(
    workers: Workers = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel="Cluster")
    ] = None,
    tls_ca_file: Annotated[Path | None, _file("The certificate that the cluster's are signed by.")] = None,
    tls_cert: Annotated[Path | None, _file("The certificate to show to the scheduler.")] = None,
    tls_key: Annotated[Path | None, _file("Its private key, unless that file holds it too.")] = None,
) -> dict[str, Any]:
    files = {"tls_ca_file": tls_ca_file, "tls_client_cert": tls_cert, "tls_client_key": tls_key}
    given = {name: str(path) for name, path in files.items() if path}
    if given and not (tls_ca_file and tls_cert):
        raise InputError("TLS needs both --tls-ca-file and --tls-cert")
    security = {**given, "require_encryption": True} if given else None
    return {"workers": workers, "scheduler": scheduler, "security": security}


with_place = grouped("place", _place)
