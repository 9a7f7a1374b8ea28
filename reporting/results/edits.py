"""Edits of a result file, as pure functions."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.results.model import Entry, ResultFile, Run, finite_number, json_text
from pts_py.reporting.results.names import checked_run_name


def find_run(file: ResultFile, name: str) -> str:
    """The run of exactly this name, or else the only one that differs in letter case alone."""
    names = [run.name for run in file.runs]
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise unknown_name("run", name, names)
    return alike[0]


def rename_run(file: ResultFile, old: str, new: str) -> ResultFile:
    old, new = find_run(file, old), checked_run_name(new)
    if new != old and any(run.name == new for run in file.runs):
        raise InputError(f"There is already a run named {new!r}.")
    return rename_runs(file, {old: new})


def rename_runs(file: ResultFile, names: Mapping[str, str]) -> ResultFile:
    """Rename all at once. The caller sees to it that the names stay distinct."""
    if all(old == new for old, new in names.items()):
        return file
    return replace(
        file,
        runs=tuple(replace(run, name=names.get(run.name, run.name)) for run in file.runs),
        results=tuple(
            replace(r, entries=tuple(_renamed(e, names) for e in r.entries)) for r in file.results
        ),
    )


def remove_runs(file: ResultFile, names: Collection[str]) -> ResultFile:
    removed = {find_run(file, name) for name in names}
    return _with_runs(file, [run.name for run in file.runs if run.name not in removed])


def keep_runs(file: ResultFile, names: Sequence[str]) -> ResultFile:
    """Only these runs, in this order."""
    return _with_runs(file, [find_run(file, name) for name in names])


def reorder_runs(file: ResultFile, first: Sequence[str]) -> ResultFile:
    """These runs, then the others in their present order."""
    return keep_runs(file, [*first, *(run.name for run in file.runs)])


def set_prices(file: ResultFile, settings: Sequence[str]) -> ResultFile:
    """Each setting is `RUN=PRICE` or `RUN=PRICE/h`. An empty price removes both."""
    for setting in settings:
        name, equals, price = setting.rpartition("=")
        if not equals:
            raise InputError(f"Give a price as RUN=PRICE, not as {setting!r}.")
        file = _with_price(file, name, price)
    return file


def _with_price(file: ResultFile, name: str, price: str) -> ResultFile:
    name, price = find_run(file, name), price.strip().removeprefix("$")
    amount = finite_number(price.lower().removesuffix("/h"))
    if price and (amount or 0) <= 0:
        raise InputError(f"A price is a positive number such as 1299.50 or 0.10/h, not {price!r}.")

    def priced(run: Run) -> Run:
        is_hourly = price.lower().endswith("/h")
        if is_hourly or (run.extras.hourly_price and not price):
            extras = replace(run.extras, hourly_price=amount)
            run = replace(run, json_text=json_text(run.data, extras))
        return run if is_hourly else replace(run, price_text=price)

    return replace(file, runs=tuple(priced(run) if run.name == name else run for run in file.runs))


def _renamed(entry: Entry, names: Mapping[str, str]) -> Entry:
    """An entry names its own run, and perhaps the one that its output was compared with."""
    agreement = entry.extras.agreement
    if agreement and agreement.against in names:
        agreement = replace(agreement, against=names[agreement.against])
        extras = replace(entry.extras, agreement=agreement)
        entry = replace(entry, json_text=json_text(entry.data, extras))
    return replace(entry, run=names.get(entry.run, entry.run))


def _with_runs(file: ResultFile, names: Sequence[str]) -> ResultFile:
    """A result goes when its last entry does."""
    position = {name: index for index, name in enumerate(dict.fromkeys(names))}
    runs = {run.name: run for run in file.runs}
    results = []
    for result in file.results:
        kept = (entry for entry in result.entries if entry.run in position)
        entries = tuple(sorted(kept, key=lambda entry: position[entry.run]))
        if entries or not result.entries:
            results.append(replace(result, entries=entries))
    return replace(file, runs=tuple(runs[name] for name in position), results=tuple(results))
