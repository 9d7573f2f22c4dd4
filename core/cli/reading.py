"""The commands that ask no model: `report`, `paste` and `publish`."""

import json
from argparse import Namespace
from pathlib import Path

from .. import limits
from ..disk.files import check_writable, read_file, write_file
from ..errors import IntergroupError
from ..measures.chat_list import ChatList
from ..results import notes, published, sentences
from ..results.gaps import gaps_of
from ..results.notes import warnings_about
from ..results.pasted import PasteReport
from ..results.report import open_results, summarise
from ..results.result import Result
from ..results.scored import result_of
from ..results.trust import assess, finer_checks, r_by_scorer
from ..results.views import View
from ..store.pastes import keep_paste, run_of_reply
from ..store.run_file import save_run, where_saved
from ..words import count, joined
from .main import say, show, show_all


def report(options: Namespace) -> int:
    results = open_results(options.source, options.scorer, options.poll, options.skip_refusals, options.measure)
    if options.json:
        show(json.dumps([summarise(result, model) for model, result in results], indent=2, allow_nan=False))
        every_note = []
        for _, result in results:
            every_note += [notes.departure_note(result), *warnings_about(result)]
        for note in filter(None, dict.fromkeys(every_note)):
            say(note)
        return 0
    for _, result in results:
        show(f"{result.label} · {result.study.title} · {result.question_set}")
        show_all(_lines_about(result), indent="  ")
        show()
    _, first = results[0]
    if not first.run:  # the paper's own figures
        show(published.about().sample_tables)
    return 0


def paste(options: Namespace) -> int:
    asked = ChatList.named(options.study, options.part, options.poll, options.fill, options.add)
    if not options.reply:
        if options.name or options.out:
            raise IntergroupError("--name and --out are for a reply. Give its file with --reply, or leave them out.")
        show(asked.message)
        say(
            f"This is part {asked.part} of {asked.parts}. Send it to a chatbot, save its reply as a text file, and run "
            "this again with --reply FILE --name CHATBOT."
        )
        return 0

    if options.out:
        check_writable(options.out)
    kept = keep_paste(run_of_reply(asked, _read_text(options.reply), options.name))
    [run] = kept.runs
    say(f"It is saved as {kept.id}.")
    if options.out:
        say(where_saved(options.out, save_run(run, options.out)))
    _show_paste(result_of(run, View()))
    if run.missing:
        say(
            f"Incomplete: {run.missing} of {len(asked.pairs)} pairs have no number. Ask the chatbot for its whole "
            "list again, and run this on that reply."
        )
    return 1 if run.missing else 0


def publish(options: Namespace) -> int:
    from ..export.take_home import MOST_BYTES, from_names, take_home_page  # slow, and the others draw nothing

    out: Path = options.out
    check_writable(out)
    if any(Path(source).resolve() == out.resolve() for source in options.sources):
        raise IntergroupError(f"{out} is also a source, and would be lost. Name another file, such as explorer.html.")
    if out.is_file() and out.suffix.lower() not in (".html", ".htm") and not _is_empty_or_a_page(out):
        raise IntergroupError(f"{out} is not a web page, and would be lost. Name another file, such as explorer.html.")
    results = from_names(options.sources)
    page = take_home_page(results)
    write_file(out, page)
    say(f"Wrote {out}: {count(len(results), 'result')}, {len(page) / limits.MEGABYTE:.1f} MB. Open it in any browser.")
    if len(page) >= MOST_BYTES:
        say("That is large for a phone. Name fewer sources to make it smaller.")
    return 0


def _is_empty_or_a_page(file: Path) -> bool:
    with file.open("rb") as opened:
        opening = opened.read(100).strip()
    return not opening or opening.startswith(b"<!doctype html>")


def _lines_about(result: Result) -> list[str]:
    trust = assess(result)
    lines = [joined(sentences.headline(result), trust.agreement)]
    if result.poll:
        lines += [sentences.finding(result), f"Poll: {result.poll.title}. {trust.verdict}"]
        figures = {check.label: check.value for check in finer_checks(trust)}
        if result.run and not result.measure.scores_text:  # only there do other scorers take no time
            others = {title: r for title, r in r_by_scorer(result, None).items() if title != result.scorer}
            figures |= {f"Scored by {title}": f"r = {sentences.format_r(r)}" for title, r in others.items()}
        lines += [f"  {label:<28}{value}" for label, value in figures.items()]
    if gaps := gaps_of(result):
        lines.append(gaps.summary)
    return [*lines, notes.small_print(result), *warnings_about(result)]


def _read_text(path: Path) -> str:
    try:
        return read_file(path, limits.REPLY_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise IntergroupError(f"{path} is not text in UTF-8. Save the reply as plain text, in UTF-8.") from None


def _show_paste(result: Result) -> None:
    for row in result.rows:
        flag = f" [{row.flag}]" if row.flag else ""
        show(f"{result.study.describe(row.question.pair)} = {row.said}{flag}")
    outcome = PasteReport(result)
    show(f"\n{outcome.what_was_read}\n{joined(outcome.headline, sentences.agreement(result))}")
    if result.seems_recalled:
        show(sentences.finding(result))
    show_all([*outcome.most_wrong, notes.small_print(result), *notes.how_made(result)])
