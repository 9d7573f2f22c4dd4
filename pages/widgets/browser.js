// Habits of the browser that Streamlit has no setting for.
if (!window.intergroupReady) {
  window.intergroupReady = true;

  // One action is one step of the history. Streamlit adds a step for every change of the address, also for those
  // that only follow from the last one, such as restoring a page's choices.
  let acted = false;
  for (const event of ["click", "keydown", "change"]) {
    addEventListener(event, () => { acted = true; }, true);
  }
  addEventListener("popstate", () => { acted = false; });
  const push = history.pushState.bind(history);
  history.pushState = (...state) => {
    (acted ? push : history.replaceState.bind(history))(...state);
    acted = false;
  };

  // The second half of a double click must not land on another button that has slid under the pointer.
  let last = null;
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button || !event.detail) return;
    const name = `${button.closest("[class*=st-key-]")?.className.match(/st-key-\S+/)} ${button.textContent}`;
    const twice = last && event.timeStamp - last.at < 500 && Math.hypot(event.x - last.x, event.y - last.y) < 5;
    if (twice && name !== last.name) event.stopPropagation();
    else last = { name, at: event.timeStamp, x: event.x, y: event.y };
  }, true);

  // A list of choices can shrink as it loses the focus, and pull a button from under the pointer in mid-click.
  addEventListener("mousedown", (event) => {
    if (document.activeElement?.closest(".stMultiSelect") && event.target.closest(".stButton")) event.preventDefault();
  }, true);

  // In the editors, what is typed is sent after a pause. Until then, and while a table's cell is open, leaving asks first.
  let sentBy = 0, pause = null;
  const cellIsOpen = () => Boolean(document.querySelector(".gdg-input"));
  addEventListener("input", ({ target }) => {
    if (!target.matches(".st-key-editor :is(textarea, .stTextInput input, .stNumberInput input)")) return;
    const waitsForEnter = target.type === "number";
    sentBy = waitsForEnter ? Infinity : Date.now() + 1000;
    clearTimeout(pause);
    if (target.matches("textarea")) { // it has no `live`, and is sent only on leaving it or on Ctrl+Enter
      const keys = { key: "Enter", ctrlKey: true, bubbles: true };
      pause = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", keys)), 500);
    }
  }, true);
  for (const name of ["focusout", "keydown"]) {
    addEventListener(name, (event) => {
      if (name === "keydown" && event.key !== "Enter") return;
      if (sentBy === Infinity || cellIsOpen()) sentBy = Date.now() + 500;
    }, true);
  }
  addEventListener("beforeunload", (event) => {
    if (document.querySelector(".st-key-editor") && (cellIsOpen() || Date.now() < sentBy)) event.preventDefault();
  });

  window.intergroupPress = (selector) => {
    const looking = setInterval(() => {
      const button = document.querySelector(selector);
      if (button) {
        clearInterval(looking);
        button.click();
      }
    }, 30);
  };

  // On a phone, the menu would stay open over the page that was chosen from it.
  addEventListener("click", (event) => {
    if (event.target.closest("[data-testid=stSidebarNavLink]")) {
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
    }
  }, true);
}
