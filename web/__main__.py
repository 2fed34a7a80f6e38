"""python -m web build, and python -m web serve."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from tracer.basics.errors import TracerError
from web import building, serving

_folder = click.argument(
    "folder", default=building.SITE, type=click.Path(file_okay=False, path_type=Path)
)


@click.group(help="Build or serve the playground. FOLDER is web/dist unless you name another.")
def web() -> None:
    pass


@web.command(help="Write the site into FOLDER. The first build downloads Pyodide and the wheels.")
@_folder
def build(folder: Path) -> None:
    building.build(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    click.echo(f"Wrote {size / 1e6:.0f} MB to {folder}. Try it with: python -m web serve")


@web.command(help="Serve the site in FOLDER to this machine.")
@_folder
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="Default: 8000.")
def serve(folder: Path, port: int) -> None:
    with serving.server_for(folder, port) as server, suppress(KeyboardInterrupt):
        click.echo(f"The playground is at {serving.address_of(server)} until you press Ctrl-C.")
        server.serve_forever()


if __name__ == "__main__":
    try:
        web(prog_name="python -m web")
    except TracerError as error:
        sys.exit(str(error))
