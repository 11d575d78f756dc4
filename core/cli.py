"""The yonglin command."""

import os
import runpy
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from . import catalog
from .experiment import Experiment, OptionError, Params, Result
from .limits import PROFILE_VARIABLE, Profile, use_one_thread

APP = Path(__file__).resolve().parents[1] / "app.py"


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--share", is_flag=True, help="Serve to your network too, with the shared profile's limits.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free port from 8501.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.pass_context
def yonglin(context: click.Context, share: bool, port: int | None, no_browser: bool) -> None:
    """Does long reasoning fall back to the training prior? With no command, start the app."""
    if context.invoked_subcommand:
        return
    os.environ[PROFILE_VARIABLE] = Profile.SHARED if share else Profile.LOCAL
    sys.argv = ["streamlit", "run", str(APP), "--server.address", "0.0.0.0" if share else "127.0.0.1"]
    sys.argv += ["--server.port", str(port)] if port else []
    sys.argv += ["--server.headless", "true"] if no_browser else []
    if share:
        click.echo(f"Others can open the address below with {socket.gethostname()}, or your IP address, for localhost.")
    runpy.run_module("streamlit", run_name="__main__")


@yonglin.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_experiments(as_json: bool) -> None:
    """List the experiments with their options, bounds, defaults and presets."""
    from . import report

    experiments = [catalog.experiment(name) for name in catalog.MODULES]
    if as_json:
        click.echo(report.strict_json([report.describe(experiment) for experiment in experiments]))
    else:
        click.echo("\n\n".join(map(report.listing, experiments)))


class RunGroup(click.Group):
    """One subcommand for each experiment, made from its declaration."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(catalog.MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        from . import report

        experiment = catalog.experiment(cmd_name)

        @click.command(cmd_name, help=experiment.question, short_help=experiment.question)
        @click.option("--preset", help=f"Start from one of: {', '.join(experiment.presets)}.")
        @click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON, and nothing else.")
        @click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write JSON and CSV files here.")
        def command(preset: str | None, as_json: bool, out: Path | None, **options: str | None) -> None:
            params = experiment.params.parse(_settings(experiment, preset, options))
            if out:
                out.mkdir(parents=True, exist_ok=True)  # before the work, so that a bad folder loses none
            result = _finish(experiment, params)
            if out:
                report.save(out, experiment.name, params, result)
            click.echo(report.as_json(experiment.name, params, result) if as_json else report.as_lines(result))

        command.params += [
            click.Option([report.flag(name), name], metavar="VALUE", help=f"{option.help} Accepts {option.accepts}.")
            for name, option in experiment.params.options().items()
        ]
        return command


yonglin.add_command(RunGroup("run", help="Run one experiment. See yonglin run NAME --help for its options."))


@yonglin.command()
@click.argument("name")
def record(name: str) -> None:
    """Make a recorded run again, and replace the one that the app shows."""
    from . import recordings

    if name not in recordings.SCRIPTS:
        raise click.UsageError(f"NAME accepts one of {', '.join(recordings.SCRIPTS)}; got {name!r}")
    click.echo(f"Wrote {recordings.record(name, _finish)}")


def _settings(
    experiment: Experiment[Any, Any], preset: str | None, options: Mapping[str, str | None]
) -> dict[str, Any]:
    settings = dict(experiment.settings(preset))
    for name, text in options.items():
        if text is not None:
            try:
                settings[name] = experiment.params.options()[name].from_command_line(text)
            except ValueError as error:
                raise OptionError(name, f"{text!r}: {error}") from None
    return settings


def _finish(experiment: Experiment[Any, Any], params: Params) -> Result:
    from tqdm import tqdm

    use_one_thread()
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(total=1.0, desc=experiment.name, bar_format=layout, leave=False, disable=not experiment.is_slow) as bar:
        for progress in experiment.stream(params):
            bar.update(progress.done - bar.n)
    assert progress.result is not None
    return progress.result


def main() -> None:
    """Run the command. Bad input exits with 2 and one line."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # a Windows pipe cannot hold η otherwise
    try:
        yonglin.main(prog_name="yonglin", standalone_mode=False)
        return
    except OptionError as error:
        name = error.option if error.option == "experiment" else "--" + error.option.replace("_", "-")
        message = f"{name} {error.problem}"
    except click.ClickException as error:
        message = error.format_message()
    except OSError as error:
        message = f"cannot use {error.filename}: {error.strerror}"
    except click.Abort:
        sys.exit(130)
    click.echo(f"yonglin: {message}", err=True)
    sys.exit(2)
