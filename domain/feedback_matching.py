"""Which reports of a pair's feedback are of the same piece. The rules are those of check-ins."""

from collections.abc import Sequence

from more_itertools import map_reduce

from venuerec.domain.feedback import VERDICTS, Feedback
from venuerec.domain.matching import Matcher, differ_in_precision
from venuerec.domain.values import NO_TIME

Pieces = Sequence[Feedback]


def matched(stored: Pieces, news: Pieces, *, posted: bool) -> tuple[Pieces, Pieces]:
    """Both, where each repeat is left out or has the very id or time of the piece that it repeats."""
    dated = [one for one in (*stored, *news) if one.time != NO_TIME]
    if not (any(one.stamped for one in dated) or differ_in_precision(one.time for one in dated)):
        return stored, news
    if posted:
        stored, news = _edited_back(stored, news)
    pieces: list[Feedback | None] = [*stored, *news]
    verdict = next((_said(one) for one in reversed(stored) if one.kind in VERDICTS), None)
    rows = ((row, one) for row, one in enumerate((*stored, *news)) if one.time != NO_TIME)
    for said, alike in map_reduce(rows, lambda item: _said(item[1])).items():
        overruled = said[0] in VERDICTS and said != verdict
        for row, one in _match(dict(alike), len(stored), posted=posted, overruled=overruled).items():
            pieces[row] = one
    return list(filter(None, pieces[: len(stored)])), list(filter(None, pieces[len(stored) :]))


def _said(one: Feedback) -> tuple[str, float | None]:
    return one.kind, one.value


def _edited_back(stored: Pieces, news: Pieces) -> tuple[Pieces, Pieces]:
    """A POST with no time is a retry only of its id's latest verdict. It takes the place of an earlier one.

    Its time is then no stamp, or the earlier one's row in a file would move it back.
    """
    verdicts = [one for one in stored if one.id and one.kind in VERDICTS]
    latest, known = {one.id: _said(one) for one in verdicts}, {(one.id, _said(one)) for one in verdicts}
    again, told = set(), []
    for one in news:
        if one.id and one.kind in VERDICTS:
            if one.stamped and (one.id, _said(one)) in known and latest[one.id] != _said(one):
                again.add((one.id, _said(one)))
                one = one._replace(stamped=False)
            latest[one.id] = _said(one)
            known.add((one.id, _said(one)))
        told.append(one)
    return [one for one in stored if (one.id, _said(one)) not in again], told


def _match(
    alike: dict[int, Feedback], first_new: int, *, posted: bool, overruled: bool
) -> dict[int, Feedback | None]:
    """What becomes of dated pieces that say the same, by their rows. The stored ones come first."""
    rows = [row for row in alike if row < first_new]
    times, ids = [alike[row].time for row in rows], [alike[row].id for row in rows]
    stamped = [alike[row].time for row in rows if alike[row].stamped]
    matcher = Matcher(times, ids, stamped, posted=posted)
    for row, one in list(alike.items())[len(rows) :]:
        if not one.stamped:
            matcher.add(one.id, one.time)
        else:  # a change of mind is news, even if a log had the same verdict a minute ago
            matcher.add_stamped("" if overruled and one.id not in ids else one.id, one.time)
        if len(times) > len(rows):
            rows.append(row)
    if not posted:
        matcher.claim_stamps()
    # A repeat may still date its id later, or settle a tie in time.
    instants, repeats = set(times), set(matcher.repeats())
    result = {
        row: one if row >= first_new and not one.stamped and (one.id or one.time in instants) else None
        for row, one in alike.items()
    }
    for position, (row, id_, time) in enumerate(zip(rows, ids, times, strict=True)):
        if position not in repeats:
            result[row] = alike[row]._replace(id=id_ or alike[row].id, time=time, stamped=time in stamped)
    return result
