"""Any chatbot against a real poll, with no key: copy one message, and paste the reply."""

from pages.widgets import shell
from pages.widgets.chatbot import outcome, pasting

chosen = pasting.from_link(shell.open_page("Your chatbot"))
if chosen.pasted:
    outcome.show(chosen.pasted, chosen)
else:
    pasting.show(chosen)
pasting.earlier_pastes(chosen)
