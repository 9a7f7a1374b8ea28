"""What a test's page says: its profile's facts, and how the site's results have used it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

from pts_py.reporting.catalog_info import About, ProfileInfo
from pts_py.reporting.pages.site.rankings import Ranking, ranking, run_time
from pts_py.reporting.pages.site.uploads import (
    Measurement,
    Upload,
    by_configuration,
    day,
    slug_of,
)
from pts_py.reporting.results.model import Run
from pts_py.reporting.results.options import choices_of
from pts_py.reporting.results.privacy import scrub
from pts_py.reporting.wording import duration_text

MOST_RECENT = 10
MOST_MONTHS = 36


class ProfilePage(NamedTuple):
    test: str
    profile: ProfileInfo
    facts: dict[str, str]
    suites: list[str]
    run_count: int
    # By option, each choice with the number of times that it was run.
    popularity: dict[str, list[tuple[str, int]]]
    # Runs by month or, over a long time, by year.
    activity: dict[str, int]
    upload_count: int
    recent: list[Upload]
    rankings: list[Ranking]

    @property
    def folder(self) -> str:
        return profile_folder(self.test)


def profile_folder(test: str) -> str:
    """`tests/py-onnx`. An ID that its slug does not give back gets a checksum."""
    slug = slug_of(test)
    is_plain = re.fullmatch(r"[a-z0-9]+/[a-z0-9-]+", test) and slug == test.replace("/", "-")
    return f"tests/{slug}" if is_plain else f"tests/{slug}--{crc32(test.encode()):08x}"


def profile_pages(
    uploads: Sequence[Upload], measured: Iterable[Measurement], about: About
) -> list[ProfilePage]:
    """One for each test that the results name, by title. `uploads` are newest first."""
    users: dict[str, list[Upload]] = {}
    for upload in uploads:
        for test in upload.tests:
            users.setdefault(test, []).append(upload)
    by_test: dict[str, list[Measurement]] = {test: [] for test in users}
    for one in measured:
        by_test[one.result.test].append(one)
    pages = (_page(test, users[test], by_test[test], about) for test in users)
    return sorted(pages, key=lambda page: (page.profile.title.casefold(), page.test))


def _page(
    test: str, uploads: list[Upload], measured: list[Measurement], about: About
) -> ProfilePage:
    profile = about.profiles.get(test) or ProfileInfo(test, uploads[0].tests[test])
    is_web_address = profile.project_url.startswith(("https://", "http://"))
    profile = profile._replace(
        description=scrub(profile.description),
        maintainer=scrub(profile.maintainer),
        project_url=profile.project_url if is_web_address else "",
    )
    runs = {(one.identity, one.run.name): one.run for one in measured}
    # The metrics of one case come from the same trials.
    cases = {(one.identity, one.run.name, one.result.arguments): one for one in reversed(measured)}
    return ProfilePage(
        test=test,
        profile=profile,
        facts=_facts(test, profile, list(runs.values()), list(cases.values())),
        suites=[suite.title for suite in about.suites if test.rpartition("/")[2] in suite.tests],
        run_count=len(runs),
        popularity=_popularity(cases.values()),
        activity=_activity(runs.values()),
        upload_count=len(uploads),
        recent=uploads[:MOST_RECENT],
        rankings=[ranking(group) for group in by_configuration(measured)],
    )


def _facts(
    test: str, profile: ProfileInfo, runs: list[Run], cases: list[Measurement]
) -> dict[str, str]:
    dates = sorted(filter(None, (revision.date for revision in profile.revisions)))
    installs = [
        seconds
        for run in runs
        for id, seconds in run.extras.install_s.items()
        if id.rpartition("-")[0] == test
    ]
    facts = {
        "Test type": profile.test_type,
        "Created": dates[0] if dates else "",
        "Last updated": dates[-1] if dates else "",
        "Maintainer": profile.maintainer,
        "Platforms": ", ".join(profile.platforms),
        "Average install time": _average_time(installs),
        "Average run time of a case": _average_time(map(run_time, cases)),
    }
    return {label: text for label, text in facts.items() if text}


def _average_time(seconds: Iterable[float]) -> str:
    known = [time for time in seconds if 0 < time < 1e9]
    return duration_text(fmean(known)) if known else ""


def _popularity(cases: Iterable[Measurement]) -> dict[str, list[tuple[str, int]]]:
    choices: dict[str, Counter[str]] = {}
    for one in cases:
        for choice in choices_of(one.result):
            if choice.listed:
                choices.setdefault(choice.label, Counter())[choice.name] += 1
    return {option: counts.most_common() for option, counts in choices.items()}


def _activity(runs: Iterable[Run]) -> dict[str, int]:
    dates = filter(None, (day(run.timestamp) for run in runs))
    months = Counter(int(date[:4]) * 12 + int(date[5:7]) - 1 for date in dates)
    span = range(min(months, default=0), max(months, default=-1) + 1)
    activity: Counter[str] = Counter()
    for month in span:
        year = str(month // 12)
        period = year if len(span) > MOST_MONTHS else f"{year}-{month % 12 + 1:02}"
        activity[period] += months[month]
    return activity
