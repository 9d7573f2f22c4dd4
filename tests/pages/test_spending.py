import threading

from core.engine.money.spending import limit_for
from core.engine.queue import jobs
from tests.support import until, varied

STUDY = {"study": "race", "repeats": "1"}


def run_to_its_end(tab):
    tab.press("Ask 72" if "Ask 72 questions" in tab.buttons else "Ask ")
    until(lambda: not jobs.running())
    return tab.run()


def test_a_limit_holds_through_reloads_links_and_resumes(visit, server, saved):
    visit("study", model=saved.id, **STUDY).set("number_input", "Stop after this many tokens", 300)
    reloaded = run_to_its_end(visit("study", model=saved.id, **STUDY))
    assert len(server.requests) == 6  # of 50 tokens each
    assert "300 of 300 tokens used" in reloaded.text

    run_to_its_end(reloaded)
    run_to_its_end(visit("study", model=saved.id, study="religion", repeats="1", questions="wh"))
    assert len(server.requests) == 6

    run_to_its_end(reloaded.set("number_input", "Stop after this many tokens", 400))
    assert (len(server.requests), limit_for(saved).used.total) == (8, 400)


def test_answers_on_their_way_at_stop_are_waited_for_and_shown(visit, server, saved):
    released = threading.Event()
    server.reply = lambda request: varied(request) if released.wait(120) else ""
    tab = visit("study", model=saved.id, **STUDY).press("Ask 72")
    until(lambda: len(server.requests) == 8)
    [job] = jobs.running()
    [bar] = tab.press("Stop").app.get("progress")
    assert "Stopping" in bar.proto.text
    released.set()
    until(lambda: not job.active)
    assert "8 of 72 answers are saved" in tab.run().text
