"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

from pages.widgets import link, script, shell
from pages.widgets.lesson import lesson_steps
from pages.widgets.rounds import round_phone, round_projector, round_switch

visitor = shell.open_page("Lesson", beside_title=round_switch.show).visitor
room = visitor.classroom
playing = room.records.rounds.current if room else None

if room and round_switch.in_round(visitor):
    script.scroll_to_top(f"round {playing.stage if playing else ''}")
    if visitor.is_host:
        round_projector.show(visitor, room)
    else:
        round_phone.show(visitor, room, playing)
else:
    script.scroll_to_top(f"step {link.get('step')}")
    lesson_steps.show(visitor)

if visitor.guest_of:
    round_phone.follow(visitor.guest_of, playing)
